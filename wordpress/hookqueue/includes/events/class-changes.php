<?php

declare( strict_types = 1 );

namespace Hookqueue\Events;

use Hookqueue\Database\Transaction;
use Hookqueue\Own_Work;
use Hookqueue\Site;
use Hookqueue\Sweeps\Dependency;
use Hookqueue\Sweeps\Sweeper;

/**
 * Notes how each object was before this request touched it, and has it compared when the request ends.
 * One save is many statements, some before terms, meta or roles exist; only the end shows what happened.
 */
final class Changes {

	/**
	 * An import publishes as it goes, keeping only the objects touched last, which may still be getting their terms.
	 */
	private const KEPT = 100;

	private Announcer $announcer;
	private Sweeper $sweeper;
	private Transaction $transaction;
	private Overlap $overlap;
	private bool $publishing = false;

	/**
	 * @var array<string, Note> The one touched last comes last.
	 */
	private array $notes = array();

	public function __construct( Announcer $announcer, Sweeper $sweeper, Transaction $transaction, Overlap $overlap ) {
		$this->announcer   = $announcer;
		$this->sweeper     = $sweeper;
		$this->transaction = $transaction;
		$this->overlap     = $overlap;
	}

	/**
	 * Call it before the objects change.
	 *
	 * @param int[] $ids
	 */
	public function note( Watched $watched, array $ids ): void {
		$site_id = get_current_blog_id();
		$unread  = array();
		foreach ( $ids as $id ) {
			$note = $this->notes[ Note::key( $watched, $site_id, $id ) ] ?? null;
			if ( $note ) {
				$this->put_last( $note );
			} else {
				$unread[] = $id;
			}
		}
		if ( $unread ) {
			$this->read( $watched, $unread );
		}
	}

	public function note_new( Watched $watched, int $site_id, int $id ): void {
		$this->overlap->enter( self::class );
		$key = Note::key( $watched, $site_id, $id );
		// An importer may delete a post and insert it again under the same id.
		$this->put_last( $this->notes[ $key ] ?? new Note( $watched, $site_id, $id, null, microtime( true ) ) );
	}

	/**
	 * A rollback also undoes the events stored since. So the notes that were open at that point come back.
	 */
	public function follow_transaction( string $sql ): void {
		$undone = $this->transaction->follow( $sql, $this->notes );
		if ( $undone ) {
			$this->notes = $undone + $this->notes;
		}
	}

	public function make_room(): void {
		if ( count( $this->notes ) >= 2 * self::KEPT && ! $this->publishing ) {
			$this->publish( array_splice( $this->notes, 0, -self::KEPT ) );
		}
	}

	public function publish_all(): void {
		$this->publish( array_splice( $this->notes, 0 ) );
	}

	/**
	 * For a process that goes on to other work. One that ends frees its seat with its connection, which spares a query.
	 */
	public function leave_seat(): void {
		if ( ! $this->notes ) {
			$this->overlap->leave( self::class );
		}
	}

	/**
	 * A transaction that is open as the request ends will be rolled back. What came before it did happen.
	 */
	public function publish_despite_open_transaction(): void {
		$notes = $this->transaction->kept_at( Transaction::START );
		if ( $notes ) {
			Own_Work::attempt( fn() => $this->transaction->run_outside( fn() => $this->publish( $notes ) ) );
		}
	}

	/**
	 * @param int[] $ids
	 */
	private function read( Watched $watched, array $ids ): void {
		if ( $watched instanceof Subject ) {
			$this->overlap->enter( self::class );
		}
		$time = microtime( true );
		foreach ( $watched->former_states( $ids ) as $id => $before ) {
			$this->put_last( new Note( $watched, get_current_blog_id(), $id, $before, $time ) );
		}
	}

	private function put_last( Note $note ): void {
		$key = Note::key( $note->watched, $note->site_id, $note->id );
		unset( $this->notes[ $key ] );
		$this->notes[ $key ] = $note;
	}

	/**
	 * @param Note[] $notes
	 */
	private function publish( array $notes ): void {
		$groups = array();
		foreach ( $notes as $note ) {
			$groups[ Note::key( $note->watched, $note->site_id, 0 ) ][] = $note;
		}
		$this->publishing = true;
		foreach ( $groups as $group ) {
			Own_Work::attempt( fn() => Site::within( $group[0]->site_id, fn() => $this->compare( $group ) ) );
		}
		$this->publishing = false;
	}

	/**
	 * @param Note[] $notes All of one kind, and of this site.
	 */
	private function compare( array $notes ): void {
		$watched = $notes[0]->watched;
		$before  = array_column( $notes, 'before', 'id' );
		if ( $watched instanceof Dependency ) {
			$this->sweeper->plan( $watched, $before );
		} else {
			$this->sweeper->retry_later( $watched, $this->announcer->announce( $watched, $before, min( array_column( $notes, 'time' ) ) ) );
		}
	}
}
