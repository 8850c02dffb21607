<?php

declare( strict_types = 1 );

namespace Hookqueue\Database;

/**
 * A named lock of this site. It belongs to the database connection, so it cannot outlive a process that dies.
 */
final class Lock {

	/**
	 * @return bool False if another process has the lock, and so the work was not done.
	 */
	public static function run_if_free( string $name, callable $work ): bool {
		global $wpdb;

		$lock = "'hookqueue_" . md5( DB_NAME . ".$wpdb->prefix$name" ) . "'";
		if ( '0' === $wpdb->get_var( "SELECT GET_LOCK($lock, 0)" ) ) {
			return false;
		}
		try {
			$work();
			return true;
		} finally {
			$wpdb->query( "SELECT RELEASE_LOCK($lock)" );
		}
	}
}
