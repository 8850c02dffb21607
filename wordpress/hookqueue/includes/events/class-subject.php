<?php

declare( strict_types = 1 );

namespace Hookqueue\Events;

use Hookqueue\Database\Fresh_Cache;
use Hookqueue\Own_Work;
use Hookqueue\Settings;

/**
 * A kind of object whose changes become events. Their types start with its NAME, whose last word is their `object`.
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

	public function is_wanted(): bool {
		return Settings::sends_any( static::NAME );
	}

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

	public function former_states( array $ids ): array {
		return $this->with_guesses( $ids, Own_Work::attempt( fn(): array => parent::former_states( $ids ) ) ?? array() );
	}

	/**
	 * A former state cannot be read again later, and without one the change would give no event.
	 *
	 * @param int[]                                 $ids
	 * @param array<int, array<string, mixed>|null> $states Of those that could be read.
	 * @return array<int, array<string, mixed>|null>
	 */
	public function with_guesses( array $ids, array $states ): array {
		foreach ( array_diff( $ids, array_keys( $states ) ) as $id ) {
			$states += Own_Work::attempt( fn(): array => array( $id => $this->guess( $id ) ) ) ?? array();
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
			'object' => basename( strtr( static::NAME, '.', '/' ) ),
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
		// As JSON, since a former state may have been stored as that.
		$json    = fn( $value ) => wp_json_encode( $value, JSON_PRESERVE_ZERO_FRACTION );
		$differs = fn( $value, string $name ): bool => ( $before[ $name ] ?? null ) !== $value && $json( $before[ $name ] ?? null ) !== $json( $value );
		return array_keys( array_filter( $after, $differs, ARRAY_FILTER_USE_BOTH ) );
	}

	/**
	 * @return array<string, mixed>|null As much of the state as the request's own cache can tell.
	 */
	protected function guess( int $id ): ?array {
		return $this->state( $id );
	}
}
