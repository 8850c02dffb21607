<?php

declare( strict_types = 1 );

namespace Hookqueue;

use Closure;
use Throwable;
use wpdb;

/**
 * What the plugin does in the middle of somebody else's work. It fires no triggers, and leaves $wpdb as it was.
 */
final class Own_Work {

	/**
	 * Without the first, which is protected, wpdb would check the waiting statement's text again, and might refuse it.
	 */
	private const WPDB_STATE = array( 'check_current_query', 'insert_id', 'rows_affected', 'last_error' );

	private static int $depth = 0;

	public static function is_running(): bool {
		return self::$depth > 0;
	}

	/**
	 * @return mixed What the work returned.
	 */
	public static function run( callable $work ) {
		global $wpdb;

		$state = array();
		foreach ( self::WPDB_STATE as $name ) {
			$state[ $name ] = $wpdb->$name;
		}
		++self::$depth;
		try {
			return $work();
		} finally {
			--self::$depth;
			$restore = static function ( wpdb $db ) use ( $state ): void {
				foreach ( $state as $name => $value ) {
					$db->$name = $value;
				}
			};
			Closure::bind( $restore, null, wpdb::class )( $wpdb );
		}
	}

	/**
	 * A broken filter or a full disk must cost neither the save nor the other events.
	 *
	 * @return mixed What the work returned, or null.
	 */
	public static function attempt( callable $work ) {
		try {
			return self::run( $work );
		} catch ( Throwable $error ) {
			self::log( $error );
			return null;
		}
	}

	public static function log( Throwable $error ): void {
		error_log( 'Hookqueue could not publish an event: ' . $error->getMessage() );
	}
}
