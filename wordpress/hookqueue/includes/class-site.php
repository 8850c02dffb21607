<?php

declare( strict_types = 1 );

namespace Hookqueue;

/**
 * Tells the site on which the plugin was activated from a copy of it. A site may have several addresses.
 */
final class Site {

	public const OPTION = 'hookqueue_trusted_address';

	public static function is_copy(): bool {
		$trusted = self::trusted_addresses();
		return $trusted && ! in_array( self::address(), $trusted, true );
	}

	/**
	 * Makes the address of this request the only one.
	 */
	public static function trust(): void {
		self::save( array( self::address() ) );
	}

	public static function trust_also(): void {
		self::save( array_unique( array_merge( self::trusted_addresses(), array( self::address() ) ) ) );
	}

	public static function trust_if_new(): void {
		if ( ! self::trusted_addresses() ) {
			self::trust();
		}
	}

	/**
	 * @return string The main one, which events name.
	 */
	public static function trusted_address(): string {
		return self::trusted_addresses()[0] ?? '';
	}

	/**
	 * The URL of the site or network in this request, without its scheme, since a move to https makes no copy.
	 */
	public static function address(): string {
		$url = is_multisite() ? network_home_url() : self::home();
		return strtolower( untrailingslashit( (string) preg_replace( '#^https?://#i', '', $url ) ) );
	}

	/**
	 * Unlike home_url(), this does not vary with the scheme, the language or the trusted address of the request.
	 */
	public static function url(): string {
		if ( ! self::has_several_addresses() ) {
			return self::home();
		}
		// get_option() would give WP_HOME, whose scheme may differ between the addresses.
		$scheme = wp_parse_url( wp_load_alloptions()['home'] ?? self::home(), PHP_URL_SCHEME );
		return "$scheme://" . self::trusted_address();
	}

	/**
	 * @param mixed $url One that WordPress has made in this request, or false.
	 */
	public static function on_main_address( $url ): ?string {
		if ( ! is_string( $url ) || '' === $url ) {
			return null;
		}
		if ( ! self::has_several_addresses() ) {
			return $url;
		}
		$home = '#^https?://' . preg_quote( self::address(), '#' ) . '(?=[/?]|$)#i';
		return preg_replace_callback( $home, fn(): string => self::url(), $url );
	}

	public static function ordering_key( string $kind, int $id ): string {
		return "$kind:$id:" . self::mark( self::url() );
	}

	/**
	 * Keeps the ordering keys of two sites apart.
	 */
	public static function mark( string $url ): string {
		return substr( md5( $url ), 0, 12 );
	}

	/**
	 * Runs the work on one site of a network, if that site still exists.
	 *
	 * @return mixed What the work returned.
	 */
	public static function within( int $site_id, callable $work ) {
		if ( ! is_multisite() || get_current_blog_id() === $site_id ) {
			return $work();
		}
		if ( null === get_site( $site_id ) ) {
			return null;
		}
		switch_to_blog( $site_id );
		try {
			return $work();
		} finally {
			restore_current_blog();
		}
	}

	private static function home(): string {
		return untrailingslashit( (string) get_option( 'home' ) );
	}

	private static function has_several_addresses(): bool {
		return ! is_multisite() && count( self::trusted_addresses() ) > 1;
	}

	/**
	 * @return string[]
	 */
	private static function trusted_addresses(): array {
		return array_filter( explode( "\n", (string) base64_decode( (string) get_site_option( self::OPTION, '' ), true ) ) );
	}

	/**
	 * They are stored in base64, or the search-and-replace that makes a copy would also make it trusted.
	 *
	 * @param string[] $addresses
	 */
	private static function save( array $addresses ): void {
		Network_Option::save( self::OPTION, base64_encode( implode( "\n", $addresses ) ) );
	}
}
