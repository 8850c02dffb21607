<?php

declare( strict_types = 1 );

namespace Hookqueue\Admin;

use Hookqueue\Client;
use Hookqueue\Failure;
use Hookqueue\Settings;
use Hookqueue\Triggers\Trigger;

/**
 * The event types that an endpoint can ask for: this site's own, and those that the engine has seen or was told of.
 */
final class Catalogue {

	private Client $client;

	public function __construct( Client $client ) {
		$this->client = $client;
	}

	/**
	 * @return array<string, string> Descriptions by type. Without the engine, the site's own.
	 */
	public function types(): array {
		$sent  = array_filter( Settings::OPTIONAL_EVENT_TYPES, array( Settings::class, 'sends' ) );
		$own   = array_merge( Settings::EVENT_TYPES, $sent, array_column( Trigger::all(), 'type' ) );
		$types = array_merge( array_fill_keys( $own, '' ), array_intersect_key( Event_Labels::all(), array_flip( $own ) ) );
		try {
			foreach ( $this->client->all( '/v1/event-types' ) as $seen ) {
				$types[ $seen['type'] ] = $seen['description'] ?: $types[ $seen['type'] ] ?? '';
			}
		} catch ( Failure $failure ) {
			return $types;
		}
		return $types;
	}

	/**
	 * @return array<string, mixed> The fields of a preview that give it the example of a type.
	 */
	public function example( string $type ): array {
		foreach ( $this->client->all( '/v1/event-types' ) as $seen ) {
			if ( $type === $seen['type'] && isset( $seen['example_event_id'] ) ) {
				return array( 'event_id' => $seen['example_event_id'] );
			}
			if ( $type === $seen['type'] && isset( $seen['example'] ) ) {
				return compact( 'type' ) + array( 'payload' => $seen['example'] );
			}
		}
		/* translators: %s: an event type. */
		throw Failure::in_field( 'payload', sprintf( __( 'The engine has no event of the type %s yet. Choose another type, or paste a payload.', 'hookqueue' ), $type ) );
	}

	/**
	 * @param string[] $types
	 * @return string[] Those that the site could publish, but does not.
	 */
	public static function turned_off( array $types ): array {
		return array_filter( $types, fn( string $type ): bool => ! Settings::sends( $type ) );
	}
}
