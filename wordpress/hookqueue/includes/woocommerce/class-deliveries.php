<?php

declare( strict_types = 1 );

namespace Hookqueue\WooCommerce;

use Hookqueue\Database\Fresh_Cache;
use Hookqueue\Database\Lock;
use Hookqueue\Events\Watcher;
use Hookqueue\Loopback;
use Hookqueue\Own_Work;
use Hookqueue\Relay;
use Hookqueue\Settings;
use Hookqueue\Site;
use Hookqueue\Sweeps\Backlog;
use Hookqueue\Waker;

/**
 * Takes the place of Action Scheduler for WooCommerce's webhooks. The shopper's request only stores which are due.
 *
 * Another request then has WooCommerce deliver them, and Capture stores what it sends. The shopper's own request could
 * not, even after its response: it has that shopper's session, and in the Store API it lacks the routes that make the payloads.
 */
final class Deliveries {

	private const BATCH       = 20;
	private const RUN_SECONDS = 20;

	private Backlog $backlog;
	private Watcher $watcher;
	private Relay $relay;

	public function __construct( Backlog $backlog, Watcher $watcher, Relay $relay ) {
		$this->backlog = $backlog;
		$this->watcher = $watcher;
		$this->relay   = $relay;
	}

	public function register(): void {
		// WooCommerce schedules what is still in its queue at priority 10.
		add_action( 'shutdown', fn() => Own_Work::attempt( array( $this, 'take_queue' ) ), 9 );
		add_action( Waker::APART, fn() => Own_Work::attempt( array( $this, 'deliver_all' ) ) );
		// Other plugins save here, to mark an order as sent. That must reach the real cache, and give events.
		add_action( 'woocommerce_webhook_delivery', array( Fresh_Cache::class, 'leave' ), PHP_INT_MIN );
	}

	/**
	 * If this throws, the queue is still WooCommerce's.
	 */
	public function take_queue(): void {
		global $wc_queued_webhooks;

		if ( $wc_queued_webhooks && Settings::delivers_for_woocommerce() ) {
			$this->backlog->add( Backlog::WEBHOOK, array_map( fn( array $due ): array => array( $due['webhook']->get_id(), $due['arg'] ), $wc_queued_webhooks ) );
			$wc_queued_webhooks = array();
			do_action( Waker::WANTED_APART );
		}
	}

	/**
	 * One process delivers at a time, or an older payload could be stored after a newer one.
	 * It looks again after each unlock: a request that found the lock taken counts on this one.
	 */
	public function deliver_all(): void {
		$deadline = time() + self::RUN_SECONDS;
		while ( ! Site::is_copy() && $this->backlog->next_webhooks( 1 ) ) {
			if ( time() >= $deadline ) {
				Loopback::ask();
				return;
			}
			if ( ! Lock::run_if_free( Backlog::WEBHOOK, fn() => $this->deliver_batch() ) ) {
				return;
			}
			$this->watcher->flush();
			if ( $this->relay->is_wanted() ) {
				$this->relay->run();
			}
		}
	}

	/**
	 * Equal rows become one delivery, as in Action Scheduler: its payload is newer than all their changes.
	 */
	private function deliver_batch(): void {
		$groups = array();
		foreach ( $this->backlog->next_webhooks( self::BATCH ) as $row ) {
			$groups[ $row->states ][] = $row;
		}
		foreach ( $groups as $rows ) {
			$due = (array) json_decode( $rows[0]->states, true );
			// Beforehand, so that a payload which kills PHP does not stay first in line.
			foreach ( $rows as $row ) {
				$this->backlog->postpone( $row, $due );
			}
			if ( Own_Work::attempt( fn(): bool => $this->deliver( ...$due ) ) ) {
				$this->backlog->remove( array_map( 'intval', array_column( $rows, 'id' ) ) );
			}
		}
	}

	/**
	 * @param mixed $arg What the webhook's action was given, such as the id of an order.
	 * @return true
	 */
	private function deliver( int $webhook_id, $arg ): bool {
		$user_id = get_current_user_id();
		try {
			Fresh_Cache::read( fn() => do_action( 'woocommerce_deliver_webhook_async', $webhook_id, $arg ) );
			return true;
		} finally {
			// WooCommerce builds the payload as the webhook's author, and stays that user if it throws.
			wp_set_current_user( $user_id );
		}
	}
}
