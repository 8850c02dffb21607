<?php

declare( strict_types = 1 );

namespace Hookqueue\Events;

use Hookqueue\Database\Fresh_Cache;
use Hookqueue\Dispatcher;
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
	 * @return array<int, array<string, mixed>|null> Those for which the database or a filter failed.
	 */
	public function announce( Subject $subject, array $before, ?float $since = null ): array {
		$left = array();
		$this->overlap->enter( self::class );
		foreach ( array_chunk( $before, self::BATCH, true ) as $batch ) {
			$left += $this->announce_batch( $subject, $batch, $since );
		}
		$this->overlap->leave( self::class );
		return $left;
	}

	/**
	 * @param array<int, array<string, mixed>|null> $before
	 * @return array<int, array<string, mixed>|null>
	 */
	private function announce_batch( Subject $subject, array $before, ?float $since ): array {
		$left = array();
		for ( $round = 1; $before && $round <= self::ROUNDS; ++$round ) {
			$read  = fn(): array => $this->events( $subject, $before, 1 === $round ? $since : null );
			$done  = Own_Work::attempt( fn(): array => $this->store( $subject, Fresh_Cache::read( $read ) ) ) ?? array();
			$left += array_diff_key( $before, $done );
			if ( ! $this->overlap->has_happened() ) {
				break;
			}
			$before = array_column( array_filter( $done ), 'after', 'id' );
			Own_Work::attempt( fn() => $this->announcements->add( $subject, $before ) );
		}
		return $left;
	}

	/**
	 * @param array<int, array<string, mixed>|null> $before
	 * @return array<int, array{id: int, type: string, data: array<string, mixed>, after: array<string, mixed>|null}|null>
	 *         By id, for each object that could be read; null if it has no event.
	 */
	private function events( Subject $subject, array $before, ?float $since ): array {
		$states = $subject->states( array_keys( $before ) );
		if ( null !== $since ) {
			$unchanged = array_filter( $states, fn( ?array $after, int $id ): bool => null === $subject->verb( $before[ $id ], $after ), ARRAY_FILTER_USE_BOTH );
			$before    = $this->announcements->since( $since, $subject, $unchanged ) + $before;
		}
		$events = array_fill_keys( array_keys( $states ), null );
		foreach ( $states as $id => $after ) {
			$verb = $subject->verb( $before[ $id ], $after );
			if ( null !== $verb ) {
				$type = $subject::NAME . ".$verb";
				$data = $subject->identity( $id ) + $subject->data( $before[ $id ], $after );
				if ( in_array( $verb, array( 'updated', 'status_changed' ), true ) ) {
					$data['changed'] = $subject->changed( $before[ $id ], $after );
				}
				$events[ $id ] = compact( 'id', 'type', 'data', 'after' );
			}
		}
		return $events;
	}

	/**
	 * @param array<int, array{type: string, data: array<string, mixed>}|null> $events By id.
	 * @return array<int, array<string, mixed>|null> The same, without those on which a filter threw.
	 */
	private function store( Subject $subject, array $events ): array {
		$messages = array();
		foreach ( array_filter( $events ) as $id => $event ) {
			if ( Settings::sends( $event['type'] ) ) {
				$fields  = array( 'ordering_key' => Site::ordering_key( $subject::NAME, $id ) );
				$wrapped = Own_Work::attempt( fn(): array => array( Envelope::wrap( $event['type'], $event['data'], $fields ) ) );
				if ( null === $wrapped ) {
					unset( $events[ $id ] );
				} elseif ( $wrapped[0] ) {
					$messages[] = $wrapped[0];
				}
			}
		}
		if ( $messages ) {
			$this->dispatcher->store( $messages );
		}
		return $events;
	}
}
