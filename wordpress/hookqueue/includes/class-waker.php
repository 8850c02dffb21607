<?php

declare( strict_types = 1 );

namespace Hookqueue;

use Hookqueue\Database\Transaction;

/**
 * Runs the relay where nobody waits for it: after the response, in a request of its own, or from WP-Cron.
 */
final class Waker {

	public const HOOK = 'hookqueue_relay';

	/**
	 * The action that says that the relay has new work.
	 */
	public const WANTED = 'hookqueue_relay_wanted';

	/**
	 * The action that asks for APART as soon as this request ends.
	 */
	public const WANTED_APART = 'hookqueue_apart_wanted';

	/**
	 * The action for work that must be apart from any visitor's request. It fires even while the engine is away.
	 */
	public const APART = 'hookqueue_apart';

	private const RECURRENCE = 'hookqueue_minute';

	private const FINISHERS = array( 'fastcgi_finish_request', 'litespeed_finish_request' );

	private Relay $relay;
	private Transaction $transaction;
	private bool $armed       = false;
	private bool $wants_apart = false;

	public function __construct( Relay $relay, Transaction $transaction ) {
		$this->relay       = $relay;
		$this->transaction = $transaction;
	}

	public function register(): void {
		add_filter( 'cron_schedules', array( $this, 'add_recurrence' ) );
		add_action( self::WANTED, array( $this, 'wake_after_response' ) );
		add_action( self::WANTED_APART, array( $this, 'wake_apart' ) );
		add_action( self::HOOK, fn() => $this->work_apart() );
		add_action( self::HOOK, fn() => $this->run( true ) );
		// A site that cannot reach itself has no WP-Cron either, but its editors' browsers call in the background.
		add_action( 'heartbeat_tick', fn() => $this->work_apart() );
		add_action( 'heartbeat_tick', fn() => $this->run_unless_backing_off( false ) );
		add_action( 'wp_ajax_nopriv_' . Loopback::ACTION, array( $this, 'answer_loopback' ) );
	}

	public static function schedule(): void {
		if ( ! wp_next_scheduled( self::HOOK ) ) {
			wp_schedule_event( time(), self::RECURRENCE, self::HOOK );
		}
	}

	public static function unschedule(): void {
		wp_clear_scheduled_hook( self::HOOK );
	}

	/**
	 * @param mixed $schedules
	 * @return array<string, array{interval: int, display: string}>
	 */
	public function add_recurrence( $schedules ): array {
		return (array) $schedules + array(
			self::RECURRENCE => array(
				'interval' => MINUTE_IN_SECONDS,
				'display'  => did_action( 'init' ) ? __( 'Every minute', 'hookqueue' ) : 'Every minute',
			),
		);
	}

	/**
	 * False under mod_php.
	 */
	public static function can_work_after_response(): bool {
		return (bool) array_filter( self::FINISHERS, 'function_exists' );
	}

	public function wake_after_response(): void {
		if ( $this->armed ) {
			return;
		}
		$this->armed = true;
		// Registering again from within moves the work behind every other shutdown function, which may still print.
		register_shutdown_function( 'register_shutdown_function', fn() => Own_Work::run( fn() => $this->wake_at_end() ) );
	}

	public function wake_apart(): void {
		$this->wants_apart = true;
		$this->wake_after_response();
	}

	/**
	 * For when no editor waits: has another worker relay, or relays here if the site cannot reach itself.
	 */
	public function wake_now(): void {
		if ( $this->relay->is_wanted() && ! Loopback::ask() && $this->sees_only_committed_rows() ) {
			$this->relay->run();
		}
	}

	public function answer_loopback(): void {
		Loopback::accept();
		$this->finish_response();
		$this->work_apart();
		$this->run_unless_backing_off( true );
		wp_die();
	}

	private function wake_at_end(): void {
		$is_command = 'cli' === PHP_SAPI;
		if ( ! $is_command && ! self::can_work_after_response() ) {
			if ( $this->wants_apart || $this->relay->is_free() ) {
				Loopback::ask_and_hang_up();
			}
			return;
		}
		$this->finish_response();
		// The worker that accepts also relays.
		if ( $this->wants_apart && Loopback::ask() ) {
			return;
		}
		if ( ! $is_command ) {
			$this->run_unless_backing_off( true );
			return;
		}
		if ( $this->wants_apart ) {
			$this->work_apart();
		}
		$this->wake_now();
	}

	private function work_apart(): void {
		if ( $this->sees_only_committed_rows() ) {
			do_action( self::APART );
		}
	}

	private function run_unless_backing_off( bool $may_pause ): void {
		if ( ! Backoff::is_waiting() ) {
			$this->run( $may_pause );
		}
	}

	private function run( bool $may_pause ): void {
		if ( $this->sees_only_committed_rows() ) {
			$wants_another = $this->relay->run( $may_pause );
		} else {
			// On a site where every request is in a transaction, each would only ask for the next.
			$wants_another = ! Loopback::is_this_request();
		}
		if ( $wants_another ) {
			Loopback::ask();
		}
	}

	/**
	 * Within a transaction the relay would send rows that may yet be rolled back.
	 */
	private function sees_only_committed_rows(): bool {
		return ! $this->transaction->is_open();
	}

	private function finish_response(): void {
		$finish = current( array_filter( self::FINISHERS, 'function_exists' ) );
		if ( ! $finish ) {
			return;
		}
		ignore_user_abort( true );
		if ( function_exists( 'session_write_close' ) ) {
			session_write_close();
		}
		$finish();
	}
}
