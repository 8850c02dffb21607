<?php

declare( strict_types = 1 );

namespace Hookqueue\Sweeps;

use Hookqueue\Database\Fresh_Cache;
use Hookqueue\Database\Sql;
use Hookqueue\Events\Announcer;
use Hookqueue\Events\Posts;
use Hookqueue\Settings;
use Hookqueue\Site;
use Hookqueue\Waker;

/**
 * Announces the posts that changed because something that they depend on did.
 * The request that renames a term only stores a sweep. The relay then goes through its posts, a batch at a time.
 */
final class Sweeper {

	private Backlog $backlog;
	private Announcer $announcer;

	/**
	 * @var array<string, Dependency> By name.
	 */
	private array $dependencies = array();

	public function __construct( Backlog $backlog, Announcer $announcer ) {
		$this->backlog   = $backlog;
		$this->announcer = $announcer;
		foreach ( array( new Terms(), new Parents(), new Authors(), new Many_Posts() ) as $dependency ) {
			$this->dependencies[ $dependency::NAME ] = $dependency;
		}
	}

	/**
	 * @return Dependency[]
	 */
	public function dependencies(): array {
		return array_values( $this->dependencies );
	}

	/**
	 * @param array<int, array<string, mixed>> $before The former states, by id.
	 */
	public function plan( Dependency $dependency, array $before ): void {
		$after   = $dependency->states( array_keys( $before ) );
		$changed = array_filter( $before, fn( array $state, int $id ): bool => ( $after[ $id ] ?? null ) !== $state, ARRAY_FILTER_USE_BOTH );
		if ( $changed && Settings::sends( 'post.updated' ) ) {
			$this->backlog->add( $dependency, array_chunk( $changed, Announcer::BATCH, true ) );
			do_action( Waker::WANTED );
		}
	}

	public function has_work(): bool {
		return null !== $this->backlog->next();
	}

	public function sweep_batch(): void {
		$sweep = $this->backlog->next();
		if ( null === $sweep ) {
			return;
		}
		$ids = (array) Site::within( (int) $sweep->site_id, fn(): array => $this->announce_next( $sweep ) );
		if ( count( $ids ) < Announcer::BATCH ) {
			$this->backlog->remove( array( (int) $sweep->id ) );
		} else {
			$this->backlog->advance( (int) $sweep->id, max( $ids ) );
		}
	}

	/**
	 * @return int[] The posts that it has done.
	 */
	private function announce_next( object $sweep ): array {
		$dependency = $this->dependencies[ $sweep->dependency ] ?? null;
		$states     = json_decode( $sweep->states, true );
		if ( ! $dependency || ! is_array( $states ) ) {
			return array();
		}
		$ids   = Sql::ids( $dependency->posts_query( $states ) . sprintf( ' AND ID > %d ORDER BY ID LIMIT %d', $sweep->last_post, Announcer::BATCH ) );
		$posts = new Posts();
		$read  = function ( Fresh_Cache $cache ) use ( $states, $posts, $ids ): array {
			Past::restore( $states, $cache );
			return $posts->states( $ids );
		};
		if ( $ids ) {
			$this->announcer->announce( $posts, array_filter( Fresh_Cache::read( $read ) ) );
		}
		return $ids;
	}
}
