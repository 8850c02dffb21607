<?php

declare( strict_types = 1 );

namespace Hookqueue\Events;

use Hookqueue\Database\Fresh_Cache;
use Hookqueue\Dispatcher;
use Hookqueue\Message;
use Hookqueue\Own_Work;
use Hookqueue\Settings;
use Hookqueue\Site;

/**
 * Compares objects with the database, and stores an event for each that differs.
 *
 * Requests overlap, and none may wait for another. When they do, two checks keep an object's last event true:
 * after storing an event we read the object again, and before staying silent we see what the others have announced.
 */
final class Announcer {

	/**
	 * How many objects are in memory at once, with all their meta.
	 */
	public const BATCH = 50;

	/**
	 * An object that is still changing after these is announced by the request that changes it.
	 */
	private const ROUNDS = 3;

	private Dispatcher $dispatcher;
	private Announcements $announcements;
	private Overlap $overlap;

	public function __construct( Dispatcher $dispatcher, Announcements $announcements, Overlap $overlap ) {
		$this->dispatcher    = $dispatcher;
		$this->announcements = $announcements;
		$this->overlap       = $overlap;
	}

	/**
	 * @param array<int, array<string, mixed>|null> $before The former states, by id.
	 * @param float|null                            $since  When they were read, if this request changed them.
	 */
	public function announce( Subject $subject, array $before, ?float $since = null ): void {
		$this->overlap->enter( self::class );
		try {
			foreach ( array_chunk( $before, self::BATCH, true ) as $batch ) {
				$this->announce_batch( $subject, $batch, $since );
			}
		} finally {
			$this->overlap->leave( self::class );
		}
	}

	/**
	 * @param array<int, array<string, mixed>|null> $before
	 */
	private function announce_batch( Subject $subject, array $before, ?float $since ): void {
		for ( $round = 1; $before && $round <= self::ROUNDS; ++$round ) {
			$events = Fresh_Cache::read( fn(): array => $this->events( $subject, $before, 1 === $round ? $since : null ) );
			$this->store( $subject, $events );
			if ( ! $this->overlap->has_happened() ) {
				return;
			}
			$before = array_column( $events, 'after', 'id' );
			Own_Work::attempt( fn() => $this->announcements->add( $subject, $before ) );
		}
	}

	/**
	 * @param array<int, array<string, mixed>|null> $before
	 * @return array<array{id: int, type: string, data: array<string, mixed>, after: array<string, mixed>|null}>
	 */
	private function events( Subject $subject, array $before, ?float $since ): array {
		$states = $subject->states( array_keys( $before ) );
		if ( null !== $since ) {
			$unchanged = array_filter( $states, fn( ?array $after, int $id ): bool => null === $subject->verb( $before[ $id ], $after ), ARRAY_FILTER_USE_BOTH );
			$before    = $this->announcements->since( $since, $subject, $unchanged ) + $before;
		}
		$events = array();
		foreach ( $states as $id => $after ) {
			$verb = $subject->verb( $before[ $id ], $after );
			if ( null !== $verb ) {
				$type = $subject::NAME . ".$verb";
				$data = $subject->identity( $id ) + $subject->data( $before[ $id ], $after );
				if ( 'updated' === $verb ) {
					$data['changed'] = $subject->changed( $before[ $id ], $after );
				}
				$events[] = compact( 'id', 'type', 'data', 'after' );
			}
		}
		return $events;
	}

	/**
	 * @param array<array{id: int, type: string, data: array<string, mixed>}> $events
	 */
	private function store( Subject $subject, array $events ): void {
		$messages = array();
		foreach ( $events as $event ) {
			if ( Settings::sends( $event['type'] ) ) {
				$fields     = array( 'ordering_key' => $subject::NAME . ":{$event['id']}:" . Site::mark( Site::url() ) );
				$messages[] = Own_Work::attempt( fn(): ?Message => Envelope::wrap( $event['type'], $event['data'], $fields ) );
			}
		}
		$messages = array_filter( $messages );
		if ( $messages ) {
			$this->dispatcher->store( $messages );
		}
	}
}
