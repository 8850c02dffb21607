<?php

declare( strict_types = 1 );

namespace Hookqueue\Database;

/**
 * A named lock of this site. It belongs to the database connection, so it cannot outlive a process that dies.
 */
final class Lock {

	/**
	 * All databases of a server share one set of names, and a name has at most 64 characters.
	 *
	 * @param string $subject What is locked. It starts with the prefix of the tables.
	 * @return string An SQL literal.
	 */
	public static function name( string $subject ): string {
		return "'hookqueue_" . md5( DB_NAME . ".$subject" ) . "'";
	}

	/**
	 * @return bool False if another process has the lock, and so the work was not done.
	 */
	public static function run_if_free( string $name, callable $work ): bool {
		global $wpdb;

		$lock = self::name( $wpdb->prefix . $name );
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
