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
	 * @return Notice What works; a warning if the screens do not. If events cannot reach the engine, it throws a Failure.
	 */
	public function run(): Notice {
		if ( Settings::shares_database() ) {
			if ( ! $this->tables->exist() ) {
				/* translators: %s: a table prefix. */
				throw new Failure( 'tables', sprintf( __( 'The engine’s tables are not in this database. Start the engine on it, with HOOKQUEUE_TABLE_PREFIX=%s.', 'hookqueue' ), $this->tables->prefix() ) );
			}
			// This throws for as long as events wait for the tenant.
			( new Tenant( $this->tables, $this->client ) )->learn();
			if ( '' === Settings::url() ) {
				return Notice::warning( __( 'The engine’s tables are in this database. To see deliveries and endpoints here, give its URL and an API key too.', 'hookqueue' ) );
			}
		}
		$key = $this->client->whoami();
		if ( ! in_array( $key['scope'], array( 'publish', 'admin' ), true ) && ! Settings::shares_database() ) {
			/* translators: %s: read or support. */
			throw new Failure( 'scope', sprintf( __( 'The API key has the scope “%s”, which cannot publish. Use one with the scope “admin”.', 'hookqueue' ), $key['scope'] ) );
		}
		/* translators: 1: the engine's version, 2: publish, read, support or admin. */
		$connected = sprintf( __( 'Connected to Hookqueue %1$s, with a key of scope “%2$s”.', 'hookqueue' ), $key['version'], $key['scope'] );
		if ( 'admin' === $key['scope'] ) {
			return Notice::success( $connected, Labels::sharing( $key['tenant'] ) );
		}
		return Notice::warning( $connected, $this->limits( $key['scope'] ), Labels::sharing( $key['tenant'] ) );
	}

	private function limits( string $scope ): string {
		if ( 'publish' === $scope ) {
			return __( 'Events reach the engine, but Deliveries, Endpoints and the privacy tools do not work with this key. They need the scope “admin”.', 'hookqueue' );
		}
		return __( 'Events reach the engine, but this key cannot change endpoints or erase personal data. That needs the scope “admin”.', 'hookqueue' );
	}
}
