<?php

declare( strict_types = 1 );

namespace Hookqueue;

/**
 * Runs the relay where nobody waits for it: after the response, in a request of its own, or from WP-Cron.
 */
final class Waker {

	public const HOOK = 'hookqueue_relay';

	private const RECURRENCE  = 'hookqueue_minute';
	private const NO_LOOPBACK = 'hookqueue_no_loopback';

	private Relay $relay;
	private bool $armed = false;

	public function __construct( Relay $relay ) {
		$this->relay = $relay;
	}

	public function register(): void {
		add_filter( 'cron_schedules', array( $this, 'add_recurrence' ) );
		add_action( self::HOOK, array( $this, 'run' ) );
		// A site that cannot reach itself has no WP-Cron either, but its editors' browsers call in the background.
		add_action( 'heartbeat_tick', array( $this, 'run_unless_backing_off' ) );
		add_action( 'wp_ajax_nopriv_' . self::HOOK, array( $this, 'answer_loopback' ) );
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

	public function run(): void {
		if ( $this->relay->run() ) {
			$this->wake_elsewhere();
		}
	}

	public function run_unless_backing_off(): void {
		if ( ! Backoff::is_waiting() ) {
			$this->run();
		}
	}

	public function wake_after_response(): void {
		if ( $this->armed ) {
			return;
		}
		$this->armed = true;
		// Registering again from within moves the work behind every other shutdown function, which may still print.
		register_shutdown_function( 'register_shutdown_function', fn() => $this->wake_at_end() );
	}

	/**
	 * Asks another PHP worker to relay, without waiting for its answer.
	 *
	 * @return bool False if the site cannot reach itself.
	 */
	public function wake_elsewhere(): bool {
		if ( ! $this->relay->is_wanted() ) {
			return true;
		}
		if ( get_site_transient( self::NO_LOOPBACK ) ) {
			return false;
		}
		$sent = $this->post_and_hang_up( admin_url( 'admin-ajax.php?action=' . self::HOOK ), array( 'key' => wp_hash( self::HOOK ) ) );
		// A command may run where the site's address means nothing; that says nothing about the web server.
		if ( ! $sent && 'cli' !== PHP_SAPI ) {
			set_site_transient( self::NO_LOOPBACK, true, 10 * MINUTE_IN_SECONDS );
		}
		return $sent;
	}

	public function answer_loopback(): void {
		$key = $_POST['key'] ?? '';
		if ( ! is_string( $key ) || ! hash_equals( wp_hash( self::HOOK ), $key ) ) {
			wp_die( '', '', 403 );
		}
		ignore_user_abort( true );
		$this->run_unless_backing_off();
		wp_die();
	}

	private function wake_at_end(): void {
		$finish = current( array_filter( array( 'fastcgi_finish_request', 'litespeed_finish_request' ), 'function_exists' ) );
		if ( ! $finish ) {
			if ( ! $this->wake_elsewhere() && 'cli' === PHP_SAPI ) {
				$this->relay->run();
			}
			return;
		}
		ignore_user_abort( true );
		if ( function_exists( 'session_write_close' ) ) {
			session_write_close();
		}
		$finish();
		$this->run_unless_backing_off();
	}

	/**
	 * With cURL a "non-blocking" request still waits for the answer; only the socket transport hangs up.
	 *
	 * @param array<string, string> $body
	 */
	private function post_and_hang_up( string $url, array $body ): bool {
		$use_socket = static function ( $url, $headers, $data, $method, array &$options ): void {
			$options['transport'] = class_exists( 'WpOrg\Requests\Transport\Fsockopen' ) ? 'WpOrg\Requests\Transport\Fsockopen' : 'Requests_Transport_fsockopen';

			$options['connect_timeout'] = 1;
		};
		add_action( 'requests-requests.before_request', $use_socket, 10, 5 );
		$response = wp_remote_post(
			$url,
			array(
				'body'      => $body,
				'blocking'  => false,
				'timeout'   => 1,
				'sslverify' => apply_filters( 'https_local_ssl_verify', false, $url ),
			)
		);
		remove_action( 'requests-requests.before_request', $use_socket );
		return ! is_wp_error( $response );
	}
}
