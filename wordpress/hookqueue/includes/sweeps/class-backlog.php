<?php

declare( strict_types = 1 );

namespace Hookqueue\Sweeps;

use Hookqueue\Database\Bulk_Insert;
use Hookqueue\Database\Table;

/**
 * The sweeps that are still to do. Each has the former states of some dependencies, and the last post that it has done.
 */
final class Backlog extends Table {

	protected const NAME    = 'hookqueue_sweeps';
	protected const COLUMNS = 'id bigint(20) unsigned NOT NULL AUTO_INCREMENT,
		site_id bigint(20) unsigned NOT NULL,
		dependency varchar(32) NOT NULL,
		states longtext NOT NULL,
		last_post bigint(20) unsigned NOT NULL DEFAULT 0,
		created bigint(20) unsigned NOT NULL,
		PRIMARY KEY  (id)';

	/**
	 * In a network only a site's own requests have its post types and permalinks. The others step in when it has none.
	 */
	private const OWN_SITE_SECONDS = 5 * MINUTE_IN_SECONDS;

	/**
	 * @param array<array<int, array<string, mixed>>> $sweeps The states of each.
	 */
	public function add( Dependency $dependency, array $sweeps ): void {
		$row = fn( array $states ): string => $this->db->prepare( '(%d, %s, %s, %d)', get_current_blog_id(), $dependency::NAME, wp_json_encode( $states ), time() );
		Bulk_Insert::run( $this->db, "INSERT INTO {$this->table} (site_id, dependency, states, created)", array_map( $row, $sweeps ) );
	}

	/**
	 * @return object|null The oldest that this site may do.
	 */
	public function next(): ?object {
		return $this->db->get_row(
			$this->db->prepare( "SELECT * FROM {$this->table} WHERE site_id = %d OR created < %d ORDER BY id LIMIT 1", get_current_blog_id(), time() - self::OWN_SITE_SECONDS )
		);
	}

	public function advance( int $id, int $last_post ): void {
		$this->change( "UPDATE {$this->table} SET last_post = $last_post WHERE id = $id" );
	}

	/**
	 * @return int The Unix time of the oldest sweep, or 0.
	 */
	public function oldest(): int {
		return (int) $this->db->get_var( "SELECT created FROM {$this->table} ORDER BY id LIMIT 1" );
	}
}
