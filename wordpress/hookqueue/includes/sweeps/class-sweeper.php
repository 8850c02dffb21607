<?php

declare( strict_types = 1 );

namespace Hookqueue\Sweeps;

use Hookqueue\Database\Fresh_Cache;
use Hookqueue\Database\Sql;
use Hookqueue\Events\Announcer;
use Hookqueue\Events\Posts;
use Hookqueue\Events\Subject;
use Hookqueue\Events\Watched;
use Hookqueue\Own_Work;
use Hookqueue\Site;
use Hookqueue\Waker;

/**
 * Makes the events that a request left for later: those of the posts that show a changed dependency, and those that failed.
 * The request that renames a term only stores a sweep. The relay then goes through its posts, a batch at a time.
 */
final class Sweeper {

	private Backlog $backlog;
	private Announcer $announcer;

	/**
	 * @var array<string, Watched> By name.
	 */
	private array $kinds = array();

	public function __construct( Backlog $backlog, Announcer $announcer ) {
		$this->backlog   = $backlog;
		$this->announcer = $announcer;
	}

	public function learn( Watched $watched ): void {
		$this->kinds[ $watched::NAME ] = $watched;
	}

	/**
	 * @param array<int, array<string, mixed>> $before The former states, by id.
	 */
	public function plan( Dependency $dependency, array $before ): void {
		// If they cannot be read, they count as changed. The sweep compares each post anyway.
		$after   = Own_Work::attempt( fn(): array => $dependency->states( array_keys( $before ) ) );
		$changed = array_filter( $before, fn( array $state, int $id ): bool => ( $after[ $id ] ?? null ) !== $state, ARRAY_FILTER_USE_BOTH );
		if ( $changed ) {
			$this->add( $dependency, $dependency->sweeps( $changed ) );
		}
	}

	/**
	 * @param array<int, array<string, mixed>|null> $before The former states of objects whose events could not be made.
	 */
	public function retry_later( Subject $subject, array $before ): void {
		if ( $before ) {
			$this->add( $subject, array_chunk( $before, Announcer::BATCH, true ) );
		}
	}

	public function has_work(): bool {
		return null !== $this->backlog->next();
	}

	public function sweep_batch(): void {
		$row = $this->backlog->next();
		if ( null === $row ) {
			return;
		}
		$kind   = $this->kinds[ $row->dependency ] ?? null;
		$states = (array) json_decode( $row->states, true );
		$work   = fn(): bool => $kind instanceof Dependency ? $this->sweep( $row, $kind, $states ) : $this->retry( $row, $kind, $states );
		if ( ! $states || ! Site::within( (int) $row->site_id, $work ) ) {
			$this->backlog->remove( array( (int) $row->id ) );
		}
	}

	/**
	 * @param array<array<int, array<string, mixed>|null>> $rows
	 */
	private function add( Watched $watched, array $rows ): void {
		$this->backlog->add( $watched::NAME, $rows );
		do_action( Waker::WANTED );
	}

	/**
	 * @param array<int, array<string, mixed>> $states
	 * @return bool Whether the row has work left.
	 */
	private function sweep( object $row, Dependency $dependency, array $states ): bool {
		$ids = Sql::ids( $dependency->posts_query( $states ) . sprintf( ' AND ID > %d ORDER BY ID LIMIT %d', $row->last_post, Announcer::BATCH ) );
		if ( ! $ids ) {
			return false;
		}
		$posts = new Posts();
		$read  = function ( Fresh_Cache $cache ) use ( $states, $posts, $ids ): array {
			Past::restore( $states, $cache );
			return $posts->with_guesses( $ids, $posts->states( $ids ) );
		};
		$this->retry_later( $posts, $this->announcer->announce( $posts, array_filter( Fresh_Cache::read( $read ) ) ) );
		if ( count( $ids ) < Announcer::BATCH ) {
			return false;
		}
		$this->backlog->advance( (int) $row->id, max( $ids ) );
		return true;
	}

	/**
	 * @param Subject|null                          $subject Null while its plugin is not active.
	 * @param array<int, array<string, mixed>|null> $before
	 * @return bool Whether the row has work left.
	 */
	private function retry( object $row, ?Subject $subject, array $before ): bool {
		$left = $subject ? $this->announcer->announce( $subject, $before ) : $before;
		if ( $left ) {
			$this->backlog->postpone( $row, $left );
		}
		return (bool) $left;
	}
}
