<?php

declare( strict_types = 1 );

namespace Hookqueue;

use Hookqueue\Sweeps\Sweeper;

/**
 * The work that follows a request: it empties the outbox, and fills it again from the sweeps. One relay runs at a time.
 */
final class Relay {

	/**
	 * The action that fires as a run starts.
	 */
	public const STARTING = 'hookqueue_relay_starting';

	private const RUN_SECONDS = 20;

	private Outbox $outbox;
	private Handover $handover;
	private Sweeper $sweeper;

	public function __construct( Outbox $outbox, Handover $handover, Sweeper $sweeper ) {
		$this->outbox   = $outbox;
		$this->handover = $handover;
		$this->sweeper  = $sweeper;
	}

	/**
	 * Whether a new run would get anywhere.
	 */
	public function is_wanted(): bool {
		return ! Site::is_copy() && $this->has_work() && $this->is_free();
	}

	/**
	 * Whether it is neither running nor backing off: all that a save, which has just added a row, has to ask.
	 */
	public function is_free(): bool {
		return ! Backoff::is_waiting() && ! $this->outbox->is_locked();
	}

	/**
	 * @param bool $may_pause Whether nobody waits for this process, so that it can sit out a short pause that the engine asks for.
	 * @return bool Whether time ran out with work left.
	 */
	public function run( bool $may_pause = false ): bool {
		return Own_Work::run( fn(): bool => Settings::is_set_up() && ! Site::is_copy() && ! Backoff::is_asked() && $this->work( $may_pause ) );
	}

	private function work( bool $may_pause ): bool {
		do_action( self::STARTING );
		$deadline = time() + self::RUN_SECONDS;
		// The outbox is looked at again after each unlock: a request that found it locked counts on this one.
		while ( $this->has_work() ) {
			if ( time() >= $deadline ) {
				return true;
			}
			if ( ! $this->outbox->lock() ) {
				break;
			}
			try {
				$this->step();
				Backoff::clear();
			} catch ( Failure $failure ) {
				Backoff::extend( $failure );
				if ( ! $may_pause || ! $failure->retry_after || $failure->retry_after > self::RUN_SECONDS ) {
					break;
				}
				sleep( $failure->retry_after );
			} finally {
				$this->outbox->unlock();
			}
		}
		return false;
	}

	private function has_work(): bool {
		return $this->outbox->has_waiting() || $this->sweeper->has_work();
	}

	/**
	 * A sweep adds to an empty outbox only, so the event of a save never waits behind more than one batch of it.
	 */
	private function step(): void {
		if ( $this->outbox->has_waiting() ) {
			$this->handover->send_batch();
		} else {
			$this->sweeper->sweep_batch();
		}
	}
}
