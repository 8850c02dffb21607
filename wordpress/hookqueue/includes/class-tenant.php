<?php

declare( strict_types = 1 );

namespace Hookqueue;

/**
 * The tenant to which the site's key belongs. Over HTTP the key implies it; a row in a shared database must name it.
 */
final class Tenant {

	public const OPTION = 'hookqueue_tenant';

	/**
	 * For a key of the whole installation, and for a site with no key.
	 */
	public const NONE = '';

	private Engine_Tables $tables;
	private Client $client;

	public function __construct( Engine_Tables $tables, Client $client ) {
		$this->tables = $tables;
		$this->client = $client;
	}

	/**
	 * Never talks HTTP.
	 *
	 * @return string|null Null while only the engine can tell.
	 */
	public function known(): ?string {
		if ( '' === Settings::token() ) {
			return self::NONE;
		}
		$learnt = (array) get_site_option( self::OPTION, array() );
		if ( ( $learnt['key'] ?? null ) === $this->key_digest() ) {
			return $learnt['id'];
		}
		return $this->tables->have_no_tenants() ? $this->remember( self::NONE ) : null;
	}

	/**
	 * Asks the engine if it must, and throws a Failure if that does not work.
	 */
	public function learn(): string {
		try {
			return $this->known() ?? $this->remember( $this->client->whoami()['tenant'] );
		} catch ( Failure $failure ) {
			throw new Failure( 'tenant', __( 'Events wait until the engine has said which tenant the API key belongs to.', 'hookqueue' ) . ' ' . $failure->getMessage() );
		}
	}

	private function remember( string $id ): string {
		$key = $this->key_digest();
		Network_Option::save( self::OPTION, compact( 'key', 'id' ) );
		return $id;
	}

	private function key_digest(): string {
		return hash( 'sha256', Settings::token() );
	}
}
