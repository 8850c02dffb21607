<?php

declare( strict_types = 1 );

namespace Hookqueue\Events;

use Hookqueue\Database\Bulk_Insert;
use Hookqueue\Database\Sql;
use Hookqueue\Database\Table;

/**
 * What events said of each object, while requests overlapped in the last hour.
 *
 * A request may undo a change that another one has just announced. It then finds the object as it was at its own
 * start, and only this table shows that receivers know it otherwise. Rows are never updated, so nobody waits for a lock.
 */
final class Announcements extends Table {

	protected const NAME    = 'hookqueue_announcements';
	protected const COLUMNS = 'id bigint(20) unsigned NOT NULL AUTO_INCREMENT,
		object varchar(64) NOT NULL,
		fields text NOT NULL,
		created double NOT NULL,
		PRIMARY KEY  (id),
		KEY object (object)';

	/**
	 * Of a longer field only a digest is kept, which tells whether it has changed.
	 */
	private const SHORT_BYTES = 1000;

	private const FORGOTTEN_AT_ONCE = 20000;

	/**
	 * With no states it adds a row for no object, which still tells the others that this request was there.
	 *
	 * @param array<int, array<string, mixed>|null> $states By id.
	 */
	public function add( Subject $subject, array $states ): void {
		$rows = array();
		foreach ( $states ?: array( 0 => null ) as $id => $state ) {
			$fields = wp_json_encode( array_map( array( $this, 'summary' ), $state ?? array() ) );
			$rows[] = $this->db->prepare( '(%s, %s, %F)', $this->key( $subject, $id ), $fields, microtime( true ) );
		}
		Bulk_Insert::run( $this->db, "INSERT INTO {$this->table} (object, fields, created)", $rows );
	}

	/**
	 * @param array<int, array<string, mixed>|null> $states The present ones, by id.
	 * @return array<int, array<string, mixed>|null> The states last announced, for those announced since that time.
	 */
	public function since( float $time, Subject $subject, array $states ): array {
		if ( ! $states ) {
			return array();
		}
		$ids  = array_combine( array_map( fn( int $id ): string => $this->key( $subject, $id ), array_keys( $states ) ), array_keys( $states ) );
		$rows = $this->db->get_results(
			"SELECT object, fields FROM {$this->table} WHERE object IN " . Sql::in( array_keys( $ids ) ) . sprintf( ' AND created >= %F ORDER BY id', $time )
		);

		$announced = array();
		foreach ( $rows as $row ) {
			$id               = $ids[ $row->object ];
			$announced[ $id ] = $this->restore( (array) json_decode( $row->fields, true ), $states[ $id ] ?? array() );
		}
		return $announced;
	}

	/**
	 * @return string An SQL condition.
	 */
	public function none_since( float $time ): string {
		return sprintf( "COALESCE((SELECT created FROM {$this->table} ORDER BY id DESC LIMIT 1), 0) < %F", $time );
	}

	public function forget_old(): void {
		$last = (int) $this->db->get_var( "SELECT MAX(id) FROM {$this->table} WHERE created < " . ( time() - HOUR_IN_SECONDS ) );
		if ( $last ) {
			$this->db->query( "DELETE FROM {$this->table} WHERE id <= $last ORDER BY id LIMIT " . self::FORGOTTEN_AT_ONCE );
		}
	}

	private function key( Subject $subject, int $id ): string {
		return Note::key( $subject, get_current_blog_id(), $id );
	}

	/**
	 * @param mixed $value
	 * @return array{string, mixed} A digest, and the value if it is short.
	 */
	private function summary( $value ): array {
		$text = serialize( $value );
		return array( hash( 'crc32b', $text ), strlen( $text ) > self::SHORT_BYTES ? null : $value );
	}

	/**
	 * @param array<string, array{string, mixed}> $summaries
	 * @param array<string, mixed>                $present
	 * @return array<string, mixed>|null
	 */
	private function restore( array $summaries, array $present ): ?array {
		$state = array();
		foreach ( $summaries as $name => list( $digest, $value ) ) {
			$now = $present[ $name ] ?? null;
			if ( $this->summary( $now )[0] === $digest ) {
				$state[ $name ] = $now;
			} else {
				// A long field was not kept. Anything that differs from the present value stands for it.
				$state[ $name ] = $value ?? ( null === $now ? array() : null );
			}
		}
		return $state ?: null;
	}
}
