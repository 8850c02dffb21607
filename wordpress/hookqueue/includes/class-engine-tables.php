<?php

declare( strict_types = 1 );

namespace Hookqueue;

use Hookqueue\Database\Bulk_Insert;
use Hookqueue\Database\Sql;
use wpdb;

/**
 * The engine's own tables in a shared database. The plugin inserts into them and never alters them.
 */
final class Engine_Tables {

	private const NARROW_URL    = 255;
	private const NO_SUCH_TABLE = 1146;

	/**
	 * Errors that pass by themselves: locks, a full disk, time limits, a lost connection.
	 */
	private const PASSING_ERRORS = array( 1020, 1021, 1114, 1205, 1213, 1317, 1969, 2006, 2013, 3024 );

	private wpdb $db;

	public function __construct( wpdb $db ) {
		$this->db = $db;
	}

	public function prefix(): string {
		return defined( 'HOOKQUEUE_TABLE_PREFIX' ) ? HOOKQUEUE_TABLE_PREFIX : $this->db->base_prefix;
	}

	public function exist(): bool {
		return null !== $this->db->get_var( $this->db->prepare( 'SHOW TABLES LIKE %s', $this->db->esc_like( $this->prefix() . 'webhook_events' ) ) );
	}

	/**
	 * True of an engine that is older than tenants, too. False when the tables cannot tell.
	 */
	public function have_no_tenants(): bool {
		$found = Sql::quietly( "SELECT 1 FROM `{$this->prefix()}webhook_tenants` LIMIT 1" );
		return 0 === $found || ( self::NO_SUCH_TABLE === Sql::error_number() && $this->exist() );
	}

	/**
	 * A message whose idempotency key is there already is left out. A Failure has the reason `refused` if a row is to blame.
	 *
	 * @param Message[] $messages All of one kind.
	 */
	public function insert( array $messages, string $tenant ): void {
		$rows    = array_map( fn( Message $message ): array => $this->row( $message, $tenant ), $messages );
		$table   = $this->prefix() . ( Message::EVENT === reset( $messages )->kind ? 'webhook_events' : 'webhook_queue' );
		$columns = array_keys( reset( $rows ) );
		$head    = "INSERT INTO `$table` (" . implode( ', ', $columns ) . ')';
		$tuples  = array_map( fn( array $row ): string => '(' . implode( ', ', $row ) . ')', $rows );
		$failure = $this->try_insert( $head, $tuples );
		if ( $failure && $this->takes_inserts( $head, count( $columns ) ) ) {
			// The table may have come back only just now. A row is to blame if it fails once more.
			$failure = $this->try_insert( $head, $tuples );
			if ( $failure ) {
				throw new Failure( 'refused', $failure->getMessage() );
			}
		}
		if ( $failure ) {
			throw $failure;
		}
	}

	/**
	 * @param string[] $tuples
	 * @return Failure|null One that the table or a row may be to blame for. One that passes by itself is thrown.
	 */
	private function try_insert( string $head, array $tuples ): ?Failure {
		try {
			Bulk_Insert::run( $this->db, $head, $tuples, 'ON DUPLICATE KEY UPDATE id = id' );
			return null;
		} catch ( Failure $failure ) {
			if ( in_array( $failure->getCode(), self::PASSING_ERRORS, true ) ) {
				throw $failure;
			}
			return $failure;
		}
	}

	/**
	 * Tries the statement with no rows. That fails too if the table, a column or a GRANT is missing, or the server is read-only.
	 */
	private function takes_inserts( string $head, int $columns ): bool {
		return false !== Sql::quietly( "$head SELECT " . implode( ', ', array_fill( 0, $columns, 'NULL' ) ) . ' FROM DUAL WHERE FALSE' );
	}

	/**
	 * @return array<string, string> SQL values by column.
	 */
	private function row( Message $message, string $tenant ): array {
		$fields = $message->fields;
		$row    = $this->payload( $message->payload ) + array(
			'ordering_key'    => $this->text( $fields['ordering_key'] ?? null ),
			'idempotency_key' => $this->text( $fields['idempotency_key'] ),
		);
		// An engine that is older than tenants lacks the column.
		if ( Tenant::NONE !== $tenant ) {
			$row['hookqueue_tenant'] = $this->text( $tenant );
		}
		if ( Message::EVENT === $message->kind ) {
			return $row + array( 'type' => $this->text( $fields['type'] ) );
		}
		$this->check_fit( $fields['url'] ?? '' );
		return $row + array(
			'url'             => $this->text( $fields['url'] ?? '' ),
			'endpoint_id'     => isset( $fields['endpoint_id'] ) ? (string) (int) $fields['endpoint_id'] : 'NULL',
			'headers'         => $this->text( isset( $fields['headers'] ) ? wp_json_encode( (object) $fields['headers'] ) : null ),
			'next_attempt_at' => isset( $fields['deliver_at'] ) ? sprintf( 'FROM_UNIXTIME(%d)', strtotime( $fields['deliver_at'] ) ) : 'NULL',
		);
	}

	/**
	 * MySQL rewrites JSON, so there the engine sends the bytes in `body`. Naming that column as a value saves sending them twice.
	 *
	 * @return array<string, string>
	 */
	private function payload( string $json ): array {
		if ( false !== stripos( (string) $this->db->db_server_info(), 'MariaDB' ) ) {
			return array( 'payload' => $this->text( $json ) );
		}
		return array(
			'body'    => $this->text( $json ),
			'payload' => 'body',
		);
	}

	/**
	 * Anything past ASCII goes in hex, since a latin1 connection would encode it twice.
	 */
	private function text( ?string $value ): string {
		if ( null === $value ) {
			return 'NULL';
		}
		return preg_match( '/[\x80-\xff]/', $value ) ? "CONVERT(X'" . bin2hex( $value ) . "' USING utf8mb4)" : $this->db->prepare( '%s', $value );
	}

	/**
	 * WordPress turns strict mode off, so an adopted table that is not widened yet would cut the URL silently.
	 */
	private function check_fit( string $url ): void {
		if ( strlen( $url ) <= self::NARROW_URL ) {
			return;
		}
		$width = $this->db->get_var(
			$this->db->prepare(
				"SELECT character_maximum_length FROM information_schema.columns WHERE table_schema = DATABASE() AND table_name = %s AND column_name = 'url'",
				$this->prefix() . 'webhook_queue'
			)
		);
		if ( null !== $width && strlen( $url ) > (int) $width ) {
			throw new Failure( 'refused', __( 'The URL does not fit the engine’s table. Run “hookqueue doctor” to see how to widen it.', 'hookqueue' ) );
		}
	}
}
