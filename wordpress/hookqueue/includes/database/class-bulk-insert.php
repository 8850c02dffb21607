<?php

declare( strict_types = 1 );

namespace Hookqueue\Database;

use Hookqueue\Failure;
use wpdb;

/**
 * Inserts many rows in few statements, none of them much larger than its largest row.
 */
final class Bulk_Insert {

	private const STATEMENT_BYTES = 256 * KB_IN_BYTES;

	/**
	 * A Failure has the reason `database`, and the server's number for the error as its code.
	 *
	 * @param string   $head The statement up to VALUES.
	 * @param string[] $rows Escaped SQL tuples.
	 * @param string   $tail What follows the rows.
	 */
	public static function run( wpdb $db, string $head, array $rows, string $tail = '' ): void {
		$values = '';
		foreach ( $rows as $row ) {
			if ( '' !== $values && strlen( $values ) + strlen( $row ) > self::STATEMENT_BYTES ) {
				self::query( $db, "$head VALUES $values $tail" );
				$values = '';
			}
			$values .= '' === $values ? $row : ", $row";
		}
		if ( '' !== $values ) {
			self::query( $db, "$head VALUES $values $tail" );
		}
	}

	private static function query( wpdb $db, string $sql ): void {
		if ( ! self::fits( $db, $sql ) ) {
			throw self::failure( __( 'It is larger than the server’s max_allowed_packet.', 'hookqueue' ), 0 );
		}
		if ( false === Sql::quietly( $sql ) ) {
			throw self::failure( $db->last_error, Sql::error_number() );
		}
	}

	/**
	 * The server answers a statement that is too large by closing the connection, which is WordPress's too.
	 */
	private static function fits( wpdb $db, string $sql ): bool {
		if ( strlen( $sql ) <= 2 * self::STATEMENT_BYTES ) {
			return true;
		}
		$limit = (int) $db->get_var( 'SELECT @@max_allowed_packet' );
		return 0 === $limit || strlen( $sql ) + KB_IN_BYTES < $limit;
	}

	private static function failure( string $cause, int $number ): Failure {
		/* translators: %s: the database's error message. */
		return new Failure( 'database', sprintf( __( 'The database refused the row: %s', 'hookqueue' ), $cause ), $number );
	}
}
