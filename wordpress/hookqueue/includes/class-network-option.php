<?php

declare( strict_types = 1 );

namespace Hookqueue;

use Hookqueue\Database\Sql;

/**
 * Writes an option that a whole network shares; get_site_option() reads it.
 * On a single site update_site_option() would turn autoloading off, which costs every save a query for each option.
 */
final class Network_Option {

	/**
	 * @param mixed $value
	 */
	public static function save( string $name, $value ): void {
		if ( is_multisite() ) {
			update_site_option( $name, $value );
		} else {
			update_option( $name, $value, true );
		}
	}

	/**
	 * @param array<string, mixed> $defaults The values, by name, of those that do not exist yet.
	 */
	public static function autoload( array $defaults ): void {
		global $wpdb;

		if ( is_multisite() ) {
			return;
		}
		foreach ( $defaults as $name => $value ) {
			add_option( $name, $value );
		}
		$wpdb->query( "UPDATE $wpdb->options SET autoload = 'yes' WHERE option_name IN " . Sql::in( array_keys( $defaults ) ) );
		wp_cache_delete_multiple( array_merge( array( 'alloptions' ), array_keys( $defaults ) ), 'options' );
	}
}
