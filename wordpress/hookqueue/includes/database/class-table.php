<?php

declare( strict_types = 1 );

namespace Hookqueue\Database;

use Hookqueue\Failure;
use wpdb;

/**
 * A table of the plugin's own. A network has one of each.
 */
abstract class Table {

	protected const NAME = '';

	/**
	 * As dbDelta() reads them.
	 */
	protected const COLUMNS = '';

	protected wpdb $db;
	protected string $table;

	public function __construct( wpdb $db ) {
		$this->db    = $db;
		$this->table = $db->base_prefix . static::NAME;
	}

	public function create(): void {
		require_once ABSPATH . 'wp-admin/includes/upgrade.php';
		dbDelta( "CREATE TABLE {$this->table} (\n" . static::COLUMNS . "\n) {$this->db->get_charset_collate()}" );
	}

	public function drop(): void {
		$this->db->query( "DROP TABLE IF EXISTS {$this->table}" );
	}

	public function clear(): void {
		$this->change( "DELETE FROM {$this->table}" );
	}

	/**
	 * @param int[] $ids
	 */
	public function remove( array $ids ): void {
		if ( $ids ) {
			// Without the hint a small table is scanned, and so locked against the INSERT of a save.
			$this->change( "DELETE t FROM {$this->table} t FORCE INDEX (PRIMARY) WHERE id IN " . Sql::in( $ids ) );
		}
	}

	protected function change( string $sql ): void {
		if ( false === $this->db->query( $sql ) ) {
			/* translators: %s: the database's error message. */
			throw new Failure( 'database', sprintf( __( 'The outbox could not be changed: %s', 'hookqueue' ), $this->db->last_error ) );
		}
	}
}
