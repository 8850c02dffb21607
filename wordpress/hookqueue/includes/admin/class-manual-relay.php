<?php

declare( strict_types = 1 );

namespace Hookqueue\Admin;

use Hookqueue\Backoff;
use Hookqueue\Failure;
use Hookqueue\Outbox;
use Hookqueue\Relay;
use Hookqueue\Settings;
use Hookqueue\Site;
use Hookqueue\Sweeps\Backlog;
use Hookqueue\Waker;

/**
 * Runs the relay because somebody asked for it, and says truly what came of that.
 */
final class Manual_Relay {

	/**
	 * How long to wait for the batch of a relay that is running already.
	 */
	private const LOCK_SECONDS = 10;

	private Outbox $outbox;
	private Backlog $backlog;
	private Relay $relay;

	public function __construct( Outbox $outbox, Backlog $backlog, Relay $relay ) {
		$this->outbox  = $outbox;
		$this->backlog = $backlog;
		$this->relay   = $relay;
	}

	/**
	 * @param bool $with_refused Whether to offer the refused rows again.
	 * @param bool $to_the_end   Whether to go on for longer than a web request may take.
	 */
	public function run( bool $with_refused, bool $to_the_end ): Notice {
		if ( ! Settings::is_set_up() ) {
			throw new Failure( 'not_set_up', __( 'No engine is set up. Give its URL under Hookqueue, Settings.', 'hookqueue' ) );
		}
		if ( Site::is_copy() ) {
			throw new Failure( 'copy', __( 'This site looks like a copy, so it changes nothing in the engine.', 'hookqueue' ) );
		}
		// A connection may take its own lock again, so the relay runs, and no other one gets in between its batches.
		$locked = $this->outbox->lock( self::LOCK_SECONDS );
		try {
			if ( $with_refused ) {
				$this->outbox->retry_refused();
			}
			$refused_before = $this->outbox->summary()['refused'];
			Backoff::clear();
			do {
				$work_is_left = $this->relay->run( $to_the_end );
			} while ( $work_is_left && $to_the_end );
		} finally {
			if ( $locked ) {
				$this->outbox->unlock();
			}
		}
		return $this->outcome( $refused_before );
	}

	private function outcome( int $refused_before ): Notice {
		$outbox   = $this->outbox->summary();
		$refused  = $outbox['refused'] - $refused_before;
		$problems = array();
		if ( $refused > 0 ) {
			/* translators: %s: a number. */
			$problems[] = sprintf( _n( 'The engine refused %s event. The outbox shows why.', 'The engine refused %s events. The outbox shows why.', $refused, 'hookqueue' ), number_format_i18n( $refused ) );
		}
		if ( $outbox['waiting'] || $this->backlog->oldest() ) {
			$problems[] = __( 'Some events are still waiting.', 'hookqueue' );
			// A save that found the outbox locked counts on this request.
			do_action( Waker::WANTED );
		}
		return $problems ? Notice::warning( ...$problems ) : Notice::success( __( 'Nothing is waiting any more.', 'hookqueue' ) );
	}
}
