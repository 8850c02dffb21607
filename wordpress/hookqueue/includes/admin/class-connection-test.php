<?php

declare( strict_types = 1 );

namespace Hookqueue\Admin;

use Hookqueue\Client;
use Hookqueue\Engine_Tables;
use Hookqueue\Failure;
use Hookqueue\Settings;
use Hookqueue\Tenant;

/**
 * Finds the first thing that keeps events from reaching the engine.
 */
final class Connection_Test {

	private Client $client;
	private Engine_Tables $tables;

	public function __construct( Client $client, Engine_Tables $tables ) {
		$this->client = $client;
		$this->tables = $tables;
	}

	/**
	 * @return string What works. If something does not, a Failure names it.
	 */
	public function run(): string {
		if ( Settings::shares_database() ) {
			if ( ! $this->tables->exist() ) {
				/* translators: %s: a table prefix. */
				throw new Failure( 'tables', sprintf( __( 'The engine’s tables are not in this database. Start the engine on it, with HOOKQUEUE_TABLE_PREFIX=%s.', 'hookqueue' ), $this->tables->prefix() ) );
			}
			// This throws for as long as events wait for the tenant.
			( new Tenant( $this->tables, $this->client ) )->learn();
			if ( '' === Settings::url() ) {
				return __( 'The engine’s tables are in this database. To see deliveries and endpoints here, give its URL and an API key too.', 'hookqueue' );
			}
		}
		$key = $this->client->whoami();
		if ( 'read' === $key['scope'] && ! Settings::shares_database() ) {
			throw new Failure( 'scope', __( 'The API key has the scope “read”, which cannot publish. Use one with the scope “publish” or “admin”.', 'hookqueue' ) );
		}
		/* translators: 1: the engine's version, 2: publish, read or admin. */
		$connected = sprintf( __( 'Connected to Hookqueue %1$s, with a key of scope “%2$s”.', 'hookqueue' ), $key['version'], $key['scope'] );
		return $connected . ' ' . Labels::sharing( $key['tenant'] );
	}
}
