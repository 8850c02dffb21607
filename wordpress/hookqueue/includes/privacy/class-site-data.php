<?php

declare( strict_types = 1 );

namespace Hookqueue\Privacy;

use Generator;
use Hookqueue\Database\Sql;
use Hookqueue\Failure;
use Hookqueue\Plugin;
use Hookqueue\Site;
use Hookqueue\Sweeps\Backlog;
use Hookqueue\Triggers\Log;

/**
 * The places on the site itself where the plugin keeps payloads, or parts of them.
 */
final class Site_Data {

	private const ROWS_AT_ONCE = 100;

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
			__( 'The site’s unfinished events', 'hookqueue' )      => $this->in_backlog( $person ),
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
		if ( ! $this->plugin->outbox->lock( self::LOCK_SECONDS ) ) {
			throw new Failure( 'busy', __( 'The site is sending its outbox. Erase again in a minute.', 'hookqueue' ) );
		}
		try {
			$in_backlog = $this->erase_in_backlog( $person );
			$rows       = $this->keys( $this->in_outbox( $person ) );
			$this->plugin->outbox->remove( $rows );
		} finally {
			$this->plugin->outbox->unlock();
		}
		$notes = $this->keys( $this->in_announcements( $person ) );
		$this->plugin->announcements->remove( $notes );

		$triggers = $this->keys( $this->in_trigger_log( $person ) );
		array_map( array( Log::class, 'forget' ), array_map( 'strval', $triggers ) );

		return $in_backlog + count( $rows ) + count( $notes ) + count( $triggers );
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
	 * @return Generator<int, array<string, mixed>> Payloads by row.
	 */
	private function in_announcements( Person $person ): Generator {
		foreach ( $this->rows( 'hookqueue_announcements' ) as $row ) {
			list( $kind, $site_id, $id ) = explode( ':', "$row->object::" );

			$payload = $this->as_payload( $kind, (int) $site_id, (int) $id, wp_list_pluck( (array) json_decode( $row->fields, true ), 1 ) );
			if ( $person->owns( $payload ) ) {
				yield (int) $row->id => $payload;
			}
		}
	}

	/**
	 * @return Generator<array<string, mixed>> Payloads.
	 */
	private function in_backlog( Person $person ): Generator {
		foreach ( $this->rows( 'hookqueue_sweeps' ) as $row ) {
			yield from $this->in_backlog_row( $person, $row );
		}
	}

	/**
	 * @return array<int, array<string, mixed>> Payloads, under the keys that the row's states have.
	 */
	private function in_backlog_row( Person $person, object $row ): array {
		$payloads = array();
		foreach ( (array) json_decode( $row->states, true ) as $id => $state ) {
			$payloads[ $id ] = $this->as_payload( $row->dependency, (int) $row->site_id, (int) $id, (array) $state );
		}
		return array_filter( $payloads, array( $person, 'owns' ) );
	}

	/**
	 * A row may also hold other people's objects, and those stay. A webhook of WooCommerce is one whole.
	 */
	private function erase_in_backlog( Person $person ): int {
		$erased = 0;
		foreach ( $this->rows( 'hookqueue_sweeps' ) as $row ) {
			$theirs = $this->in_backlog_row( $person, $row );
			if ( ! $theirs ) {
				continue;
			}
			$others = array_diff_key( json_decode( $row->states, true ), $theirs );
			if ( $others && Backlog::WEBHOOK !== $row->dependency ) {
				$this->plugin->backlog->postpone( $row, $others );
			} else {
				$this->plugin->backlog->remove( array( (int) $row->id ) );
			}
			$erased += count( $theirs );
		}
		return $erased;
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
	 * @param string       $kind   Such as "user" or "woocommerce.order".
	 * @param array<mixed> $fields
	 * @return array<string, mixed> What the site has noted of an object, in the shape of its event.
	 */
	private function as_payload( string $kind, int $site_id, int $id, array $fields ): array {
		$object = str_replace( 'woocommerce.', '', $kind );
		return array(
			'site' => get_current_blog_id() === $site_id ? Site::url() : '',
			'data' => compact( 'object', 'id' ) + $fields,
		);
	}

	/**
	 * @return Generator<object> All the rows of one of the plugin's tables, a few in memory at a time.
	 */
	private function rows( string $table ): Generator {
		global $wpdb;

		$last = 0;
		do {
			$rows = Sql::rows( "SELECT * FROM {$wpdb->base_prefix}$table WHERE id > $last ORDER BY id LIMIT " . self::ROWS_AT_ONCE );
			foreach ( $rows as $row ) {
				$last = (int) $row->id;
				yield $row;
			}
		} while ( $rows );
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
