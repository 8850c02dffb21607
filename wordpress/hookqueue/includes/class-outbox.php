<?php

declare( strict_types = 1 );

namespace Hookqueue;

use Generator;
use Hookqueue\Database\Bulk_Insert;
use Hookqueue\Database\Lock;
use Hookqueue\Database\Sql;
use Hookqueue\Database\Table;

/**
 * What the engine has not confirmed yet. A row is waiting, or refused with the engine's reason.
 */
final class Outbox extends Table {

	protected const NAME    = 'hookqueue_outbox';
	protected const COLUMNS = 'id bigint(20) unsigned NOT NULL AUTO_INCREMENT,
		message longtext NOT NULL,
		created bigint(20) unsigned NOT NULL,
		refused tinyint(1) NOT NULL DEFAULT 0,
		reason text,
		PRIMARY KEY  (id),
		KEY refused (refused,id)';

	private const BATCH_ROWS  = 100;
	private const BATCH_BYTES = 512 * KB_IN_BYTES;

	/**
	 * @param Message[] $messages
	 */
	public function add( array $messages ): void {
		$rows = array_map( fn( Message $message ): string => $this->db->prepare( '(%s, %d)', $message->freeze(), time() ), $messages );
		Bulk_Insert::run( $this->db, "INSERT INTO {$this->table} (message, created)", $rows );
	}

	public function has_waiting(): bool {
		return null !== $this->db->get_var( "SELECT id FROM {$this->table} WHERE refused = 0 LIMIT 1" );
	}

	/**
	 * @return array<int, Message|null> The oldest waiting messages by id; null for a row that cannot be read.
	 */
	public function next_batch(): array {
		return $this->batch( 'refused = 0' );
	}

	/**
	 * @return Generator<int, Message> All that can be read, waiting or refused, by id. One batch is in memory at a time.
	 */
	public function messages(): Generator {
		for ( $batch = $this->batch( 'TRUE' ); $batch; $batch = $this->batch( 'id > ' . array_key_last( $batch ) ) ) {
			yield from array_filter( $batch );
		}
		Sql::check(); // A read that fails ends the loop too.
	}

	/**
	 * @return array<int, Message|null>
	 */
	private function batch( string $condition ): array {
		$ids   = array();
		$bytes = 0;
		$rows  = $this->db->get_results( "SELECT id, LENGTH(message) AS bytes FROM {$this->table} WHERE $condition ORDER BY id LIMIT " . self::BATCH_ROWS );
		foreach ( $rows as $row ) {
			$bytes += (int) $row->bytes;
			if ( $ids && $bytes > self::BATCH_BYTES ) {
				break;
			}
			$ids[] = (int) $row->id;
		}
		if ( ! $ids ) {
			return array();
		}
		$rows = $this->db->get_results( "SELECT id, message FROM {$this->table} WHERE id IN " . Sql::in( $ids ) . ' ORDER BY id' );
		return array_map( array( Message::class, 'thaw' ), array_column( $rows, 'message', 'id' ) );
	}

	/**
	 * Makes the events of one address of the site those of another, so that they keep their place in its order.
	 */
	public function readdress( string $from, string $to ): void {
		$frozen_site = fn( string $url ): string => substr( (string) wp_json_encode( '"site":' . wp_json_encode( $url, JSON_UNESCAPED_SLASHES ) ), 1, -1 );
		$this->change(
			$this->db->prepare(
				"UPDATE {$this->table} SET message = REPLACE(REPLACE(message, %s, %s), %s, %s)",
				array( $frozen_site( $from ), $frozen_site( $to ), ':' . Site::mark( $from ) . '"', ':' . Site::mark( $to ) . '"' )
			)
		);
	}

	public function refuse( int $id, string $reason ): void {
		$this->change( $this->db->prepare( "UPDATE {$this->table} SET refused = 1, reason = %s WHERE id = %d", wp_json_encode( mb_substr( $reason, 0, 2000 ) ), $id ) );
	}

	/**
	 * @return string Why the row was refused; empty if it was not.
	 */
	public function reason( int $id ): string {
		return (string) json_decode( (string) $this->db->get_var( $this->db->prepare( "SELECT reason FROM {$this->table} WHERE id = %d", $id ) ) );
	}

	public function retry_refused(): void {
		$this->change( "UPDATE {$this->table} SET refused = 0, reason = NULL WHERE refused = 1" );
	}

	/**
	 * @return array{waiting: int, refused: int, oldest: int} `oldest` is the Unix time of the oldest waiting row, or 0.
	 */
	public function summary(): array {
		$oldest = $this->db->get_var( "SELECT created FROM {$this->table} WHERE refused = 0 ORDER BY id LIMIT 1" );
		$counts = array_column( $this->db->get_results( "SELECT refused, COUNT(*) AS n FROM {$this->table} GROUP BY refused" ), 'n', 'refused' );
		return array(
			'waiting' => (int) ( $counts[0] ?? 0 ),
			'refused' => (int) ( $counts[1] ?? 0 ),
			'oldest'  => (int) $oldest,
		);
	}

	/**
	 * @return array<array{id: int, title: string, created: int, reason: string}> The first rows, one in memory at a time.
	 */
	public function refused( int $limit ): array {
		$rows = $this->db->get_results( $this->db->prepare( "SELECT id, created, reason FROM {$this->table} WHERE refused = 1 ORDER BY id LIMIT %d", $limit ) );
		return array_map(
			function ( object $row ): array {
				$message = Message::thaw( (string) $this->db->get_var( $this->db->prepare( "SELECT message FROM {$this->table} WHERE id = %d", $row->id ) ) );
				return array(
					'id'      => (int) $row->id,
					'title'   => $message ? $message->title() : '',
					'created' => (int) $row->created,
					'reason'  => (string) json_decode( (string) $row->reason ),
				);
			},
			$rows
		);
	}

	/**
	 * The lock belongs to the database connection, so it cannot outlive a process that dies.
	 * Where the database has no such locks, relays may overlap; idempotency keys make that harmless.
	 */
	public function lock( int $wait_seconds = 0 ): bool {
		return '0' !== $this->db->get_var( "SELECT GET_LOCK({$this->lock_name()}, $wait_seconds)" );
	}

	public function unlock(): void {
		$this->db->query( "SELECT RELEASE_LOCK({$this->lock_name()})" );
	}

	public function is_locked(): bool {
		return '0' === $this->db->get_var( "SELECT IS_FREE_LOCK({$this->lock_name()})" );
	}

	private function lock_name(): string {
		return Lock::name( $this->table );
	}
}
