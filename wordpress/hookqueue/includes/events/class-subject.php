<?php

declare( strict_types = 1 );

namespace Hookqueue\Events;

use Hookqueue\Database\Fresh_Cache;
use Hookqueue\Own_Work;

/**
 * A kind of object whose changes become events. Its NAME is the first word of their types.
 */
abstract class Subject extends Watched {

	/**
	 * Loads the objects into the cache in few queries, and throws if one fails.
	 *
	 * @param int[] $ids
	 * @return int[] Those that exist, and are of this kind.
	 */
	abstract protected function load( array $ids ): array;

	/**
	 * @return array<string, mixed>|null The object's fields, each listed by name; null if it is gone or of no interest.
	 */
	abstract protected function state( int $id ): ?array;

	/**
	 * An object on which a filter throws is left out.
	 */
	public function states( array $ids ): array {
		$states = array_fill_keys( $ids, null );
		foreach ( $this->load( $ids ) as $id ) {
			$read = Own_Work::attempt( fn(): array => array( $this->state( $id ) ) );
			if ( $read ) {
				$states[ $id ] = $read[0];
			} else {
				unset( $states[ $id ] );
			}
		}
		return $states;
	}

	/**
	 * @return array<string, mixed> What an event would say of the object now, whether or not its kind is chosen.
	 */
	public function describe( int $id ): array {
		$read = function () use ( $id ): array {
			$state = $id > 0 ? $this->state( $id ) : null;
			return null === $state ? array() : $this->data( $state, $state );
		};
		return $this->identity( $id ) + Fresh_Cache::read( $read );
	}

	/**
	 * @return array{object: string, id: int}
	 */
	public function identity( int $id ): array {
		return array(
			'object' => static::NAME,
			'id'     => $id,
		);
	}

	/**
	 * @param array<string, mixed>|null $before
	 * @param array<string, mixed>|null $after
	 * @return string|null The second word of the event type; null for no event.
	 */
	public function verb( ?array $before, ?array $after ): ?string {
		if ( null === $before ) {
			return null === $after ? null : 'created';
		}
		if ( null === $after ) {
			return 'deleted';
		}
		return $this->changed( $before, $after ) ? 'updated' : null;
	}

	/**
	 * @param array<string, mixed>|null $before
	 * @param array<string, mixed>|null $after
	 * @return array<string, mixed> What receivers may know.
	 */
	public function data( ?array $before, ?array $after ): array {
		return $after ?? $before;
	}

	/**
	 * @param array<string, mixed> $before
	 * @param array<string, mixed> $after
	 * @return string[] The names of the fields that differ.
	 */
	public function changed( array $before, array $after ): array {
		unset( $after['modified_at'] );
		return array_keys( array_diff_assoc( array_map( 'serialize', $after ), array_map( 'serialize', $before ) ) );
	}
}
