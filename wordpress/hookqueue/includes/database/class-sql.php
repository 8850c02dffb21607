<?php

declare( strict_types = 1 );

namespace Hookqueue\Database;

use Hookqueue\Failure;
use mysqli;

/**
 * Helpers around $wpdb. Its reads give no rows when they fail, which would pass for a deleted post; these throw.
 */
final class Sql {

	/**
	 * @return object[]
	 */
	public static function rows( string $sql ): array {
		$rows = $GLOBALS['wpdb']->get_results( $sql );
		self::check();
		return (array) $rows;
	}

	/**
	 * @return int[] The first column.
	 */
	public static function ids( string $sql ): array {
		$ids = $GLOBALS['wpdb']->get_col( $sql );
		self::check();
		return array_map( 'intval', $ids );
	}

	/**
	 * Throws if the last statement failed.
	 */
	public static function check(): void {
		global $wpdb;

		if ( $wpdb->last_error ) {
			throw self::failure( $wpdb->last_error );
		}
	}

	/**
	 * For another plugin's read, which finds nothing when the database fails.
	 *
	 * @return object|null What it found.
	 */
	public static function found( callable $read ): ?object {
		$errors = count( $GLOBALS['EZSQL_ERROR'] ?? array() );
		$found  = $read();
		if ( ! $found && count( $GLOBALS['EZSQL_ERROR'] ?? array() ) > $errors ) {
			throw self::failure( end( $GLOBALS['EZSQL_ERROR'] )['error_str'] );
		}
		return $found ?: null;
	}

	/**
	 * For a statement that may well fail. wpdb would write it, with its payloads and headers, to the log.
	 *
	 * @return int|bool What wpdb::query() gives.
	 */
	public static function quietly( string $sql ) {
		global $wpdb;

		$suppressed = $wpdb->suppress_errors();
		$result     = $wpdb->query( $sql );
		$wpdb->suppress_errors( $suppressed );
		return $result;
	}

	/**
	 * @param array<int|string> $values
	 * @return string The list for an IN, with its brackets. An empty one matches nothing.
	 */
	public static function in( array $values ): string {
		$literal = fn( $value ): string => is_int( $value ) ? (string) $value : $GLOBALS['wpdb']->prepare( '%s', $value );
		return $values ? '(' . implode( ',', array_map( $literal, $values ) ) . ')' : '(NULL)';
	}

	/**
	 * @return int The server's number for the last error; 0 if it cannot be known.
	 */
	public static function error_number(): int {
		$connection = $GLOBALS['wpdb']->dbh;
		return $connection instanceof mysqli ? $connection->errno : 0;
	}

	/**
	 * Asks the connection, because wpdb forgets the id as soon as it starts to prepare another INSERT.
	 *
	 * @return int The id of the row that the last statement inserted, or 0.
	 */
	public static function inserted_id(): int {
		global $wpdb;

		if ( $wpdb->last_error ) {
			return 0;
		}
		return (int) ( $wpdb->dbh instanceof mysqli ? $wpdb->dbh->insert_id : $wpdb->insert_id );
	}

	private static function failure( string $error ): Failure {
		/* translators: %s: the database's error message. */
		return new Failure( 'database', sprintf( __( 'The database gave an error: %s', 'hookqueue' ), $error ) );
	}
}
