<?php

declare( strict_types = 1 );

namespace Hookqueue\Privacy;

use Generator;
use Hookqueue\Plugin;
use Hookqueue\Site;
use Hookqueue\Triggers\Log;

/**
 * The three places on the site itself where the plugin keeps payloads, or parts of them.
 */
final class Site_Data {

	private const ROWS_AT_ONCE = 500;

	/**
	 * How long to wait for a relay that has rows in hand, and would give them to the engine after they were erased there.
	 */
	private const LOCK_SECONDS = 10;

	private Plugin $plugin;

	public function __construct( Plugin $plugin ) {
		$this->plugin = $plugin;
	}

	/**
	 * @return array<array{place: string, payload: mixed}>
	 */
	public function of( Person $person ): array {
		$places = array(
			__( 'The site’s outbox', 'hookqueue' )                 => $this->in_outbox( $person ),
			__( 'The site’s notes of recent events', 'hookqueue' ) => $this->in_announcements( $person ),
			__( 'The last payload of a trigger', 'hookqueue' )     => $this->in_trigger_log( $person ),
		);
		$found  = array();
		foreach ( $places as $place => $payloads ) {
			foreach ( $payloads as $payload ) {
				$found[] = compact( 'place', 'payload' );
			}
		}
		return $found;
	}

	/**
	 * @return int How many were erased.
	 */
	public function erase( Person $person ): int {
		$locked = $this->plugin->outbox->lock( self::LOCK_SECONDS );
		try {
			$rows = $this->keys( $this->in_outbox( $person ) );
			$this->plugin->outbox->remove( $rows );
		} finally {
			if ( $locked ) {
				$this->plugin->outbox->unlock();
			}
		}
		$notes = $this->keys( $this->in_announcements( $person ) );
		$this->plugin->announcements->remove( $notes );

		$triggers = $this->keys( $this->in_trigger_log( $person ) );
		array_map( array( Log::class, 'forget' ), array_map( 'strval', $triggers ) );

		return count( $rows ) + count( $notes ) + count( $triggers );
	}

	/**
	 * @return Generator<int, mixed> Payloads by row.
	 */
	private function in_outbox( Person $person ): Generator {
		foreach ( $this->plugin->outbox->messages() as $id => $message ) {
			$payload = json_decode( $message->payload, true );
			if ( $person->owns( $payload ) ) {
				yield $id => $payload;
			}
		}
	}

	/**
	 * A row names its object as "user:1:7", with the site in the middle, and has a digest and a value for each field.
	 *
	 * @return Generator<int, array<string, mixed>> Each row in the shape of a payload.
	 */
	private function in_announcements( Person $person ): Generator {
		global $wpdb;

		$last = 0;
		do {
			$rows = $wpdb->get_results(
				$wpdb->prepare( "SELECT id, object, fields FROM {$wpdb->base_prefix}hookqueue_announcements WHERE id > %d ORDER BY id LIMIT %d", $last, self::ROWS_AT_ONCE )
			);
			foreach ( $rows as $row ) {
				list( $object, $site_id, $id ) = explode( ':', "$row->object::" );

				$last    = (int) $row->id;
				$payload = array(
					'site' => get_current_blog_id() === (int) $site_id ? Site::url() : '',
					'data' => compact( 'object', 'id' ) + wp_list_pluck( (array) json_decode( $row->fields, true ), 1 ),
				);
				if ( $person->owns( $payload ) ) {
					yield $last => $payload;
				}
			}
		} while ( $rows );
	}

	/**
	 * @return Generator<string, mixed> Payloads by trigger.
	 */
	private function in_trigger_log( Person $person ): Generator {
		foreach ( (array) get_option( Log::OPTION, array() ) as $trigger_id => $entry ) {
			$payload = json_decode( $entry['payload'] ?? '', true );
			if ( $person->owns( $payload ) ) {
				yield $trigger_id => $payload;
			}
		}
	}

	/**
	 * @return array<int|string> Without holding the payloads.
	 */
	private function keys( Generator $payloads ): array {
		for ( $keys = array(); $payloads->valid(); $payloads->next() ) {
			$keys[] = $payloads->key();
		}
		return $keys;
	}
}
