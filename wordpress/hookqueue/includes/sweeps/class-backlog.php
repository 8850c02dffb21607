<?php

declare( strict_types = 1 );

namespace Hookqueue\Sweeps;

use Hookqueue\Database\Bulk_Insert;
use Hookqueue\Database\Table;

/**
 * The work that requests have left for later. A row is one of these, as its column `dependency` says:
 *
 * - a sweep, with the former states of some dependencies and the last post that it has done;
 * - the former states of objects whose events could not be made;
 * - a webhook of WooCommerce whose payload is still to be built.
 */
final class Backlog extends Table {

	public const WEBHOOK = 'woocommerce.webhook';

	protected const NAME    = 'hookqueue_sweeps';
	protected const COLUMNS = 'id bigint(20) unsigned NOT NULL AUTO_INCREMENT,
		site_id bigint(20) unsigned NOT NULL,
		dependency varchar(32) NOT NULL,
		states longtext NOT NULL,
		last_post bigint(20) unsigned NOT NULL DEFAULT 0,
		created bigint(20) unsigned NOT NULL,
		due bigint(20) unsigned NOT NULL DEFAULT 0,
		PRIMARY KEY  (id)';

	/**
	 * In a network only a site's own requests have its post types and permalinks. The others step in when it has none.
	 */
	private const OWN_SITE_SECONDS = 5 * MINUTE_IN_SECONDS;

	/**
	 * @param array<array<mixed>> $rows The states of each.
	 */
	public function add( string $kind, array $rows ): void {
		$tuple = fn( array $states ): string => $this->db->prepare( '(%d, %s, %s, %d)', get_current_blog_id(), $kind, $this->encode( $states ), time() );
		Bulk_Insert::run( $this->db, "INSERT INTO {$this->table} (site_id, dependency, states, created)", array_map( $tuple, $rows ) );
	}

	/**
	 * @return object|null The oldest row that this site's relay may do now.
	 */
	public function next(): ?object {
		return $this->db->get_row(
			$this->db->prepare(
				"SELECT * FROM {$this->table} WHERE dependency <> %s AND due <= %d AND (site_id = %d OR created < %d) ORDER BY id LIMIT 1",
				array( self::WEBHOOK, time(), get_current_blog_id(), time() - self::OWN_SITE_SECONDS )
			)
		);
	}

	/**
	 * @return object[] The oldest of this site that are due.
	 */
	public function next_webhooks( int $limit ): array {
		return (array) $this->db->get_results(
			$this->db->prepare(
				"SELECT * FROM {$this->table} WHERE dependency = %s AND due <= %d AND site_id = %d ORDER BY id LIMIT %d",
				array( self::WEBHOOK, time(), get_current_blog_id(), $limit )
			)
		);
	}

	public function advance( int $id, int $last_post ): void {
		$this->change( "UPDATE {$this->table} SET last_post = $last_post WHERE id = $id" );
	}

	/**
	 * The row waits for as long as it is old, from a minute to an hour. After a week it gets no more tries.
	 *
	 * @param array<mixed> $states What is left of it.
	 */
	public function postpone( object $row, array $states ): void {
		$age = time() - (int) $row->created;
		if ( $age > WEEK_IN_SECONDS ) {
			error_log( "Hookqueue no longer retries a $row->dependency that has waited for a week." );
			$this->remove( array( (int) $row->id ) );
			return;
		}
		$due = time() + max( MINUTE_IN_SECONDS, min( $age, HOUR_IN_SECONDS ) );
		$this->change( $this->db->prepare( "UPDATE {$this->table} SET due = %d, states = %s WHERE id = %d", $due, $this->encode( $states ), $row->id ) );
	}

	/**
	 * @return int The Unix time of the oldest row, or 0.
	 */
	public function oldest(): int {
		return (int) $this->db->get_var( "SELECT created FROM {$this->table} ORDER BY id LIMIT 1" );
	}

	/**
	 * @param array<mixed> $states
	 */
	private function encode( array $states ): string {
		return (string) wp_json_encode( $states, JSON_PRESERVE_ZERO_FRACTION );
	}
}
