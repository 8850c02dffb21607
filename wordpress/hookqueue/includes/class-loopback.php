<?php

declare( strict_types = 1 );

namespace Hookqueue;

/**
 * The request by which the site asks another of its PHP workers to relay.
 */
final class Loopback {

	public const ACTION = 'hookqueue_relay';
	public const OPTION = 'hookqueue_no_loopback_until';

	private const ACCEPTED = 'relaying';

	/**
	 * Waits until a worker has accepted, which it does before it turns to the engine.
	 *
	 * @return bool False if the site cannot reach itself.
	 */
	public static function ask(): bool {
		return self::is_accepted( self::post( array( 'timeout' => 2 ) + self::login() ) );
	}

	/**
	 * Asks as WP-Cron and commands do, which have no visitor's password to pass on.
	 *
	 * @return string Why the site cannot reach itself; empty if it can.
	 */
	public static function obstacle(): string {
		$response = self::post( array( 'timeout' => 5 ) );
		if ( self::is_accepted( $response ) ) {
			return '';
		}
		if ( is_wp_error( $response ) ) {
			/* translators: %s: a network error. */
			return sprintf( __( 'The site cannot reach its own address: %s', 'hookqueue' ), $response->get_error_message() );
		}
		$status = (int) wp_remote_retrieve_response_code( $response );
		if ( 401 === $status ) {
			return __( 'The web server asks for a password (basic authentication). Let requests from the server itself pass without one.', 'hookqueue' );
		}
		/* translators: %d: an HTTP status code. */
		return sprintf( __( 'The site’s request to its own wp-admin/admin-ajax.php got HTTP %d. Check any firewall or security plugin.', 'hookqueue' ), $status );
	}

	/**
	 * An action in the body wins, as it does in admin-ajax.php.
	 */
	public static function is_this_request(): bool {
		return wp_doing_ajax() && self::ACTION === ( $_POST['action'] ?? $_GET['action'] ?? '' );
	}

	/**
	 * For when an editor waits. With cURL a "non-blocking" request still waits for the answer; only the socket transport hangs up.
	 */
	public static function ask_and_hang_up(): void {
		if ( time() < (int) get_site_option( self::OPTION ) ) {
			return;
		}
		$use_socket = static function ( $url, $headers, $data, $method, array &$options ): void {
			$options['transport'] = class_exists( 'WpOrg\Requests\Transport\Fsockopen' ) ? 'WpOrg\Requests\Transport\Fsockopen' : 'Requests_Transport_fsockopen';

			$options['connect_timeout'] = 1;
			// An nginx in front drops a request whose client left before it could be passed on.
			$options['hooks']->register( 'fsockopen.after_send', fn() => usleep( 1000 ) );
		};
		add_action( 'requests-requests.before_request', $use_socket, 10, 5 );
		$response = self::post(
			array(
				'blocking' => false,
				'timeout'  => 1,
			) + self::login()
		);
		remove_action( 'requests-requests.before_request', $use_socket );
		if ( is_wp_error( $response ) ) {
			Network_Option::save( self::OPTION, time() + 10 * MINUTE_IN_SECONDS );
		}
	}

	/**
	 * Ends the request unless the site itself sent it, and gives the caller its whole answer.
	 */
	public static function accept(): void {
		$key = $_POST['key'] ?? '';
		if ( ! is_string( $key ) || ! hash_equals( wp_hash( self::ACTION ), $key ) ) {
			wp_die( '', '', 403 );
		}
		ignore_user_abort( true );
		header( 'Content-Length: ' . strlen( self::ACCEPTED ) );
		header( 'X-Accel-Buffering: no' );
		echo esc_html( self::ACCEPTED );
		wp_ob_end_flush_all();
		flush();
	}

	/**
	 * @param array<string, mixed>|\WP_Error $response
	 */
	private static function is_accepted( $response ): bool {
		return self::ACCEPTED === wp_remote_retrieve_body( $response );
	}

	/**
	 * A site behind basic authentication wants the password that this request came with.
	 *
	 * @return array<string, mixed> Arguments for the request.
	 */
	private static function login(): array {
		if ( ! isset( $_SERVER['PHP_AUTH_USER'], $_SERVER['PHP_AUTH_PW'] ) ) {
			return array();
		}
		$login = wp_unslash( $_SERVER['PHP_AUTH_USER'] . ':' . $_SERVER['PHP_AUTH_PW'] );
		return array( 'headers' => array( 'Authorization' => 'Basic ' . base64_encode( $login ) ) );
	}

	/**
	 * @param array<string, mixed> $args
	 * @return array<string, mixed>|\WP_Error
	 */
	private static function post( array $args ) {
		$url   = admin_url( 'admin-ajax.php?action=' . self::ACTION );
		$args += array(
			'body'        => array( 'key' => wp_hash( self::ACTION ) ),
			'redirection' => 0,
			'sslverify'   => apply_filters( 'https_local_ssl_verify', false, $url ),
		);
		return Own_Work::run( fn() => wp_remote_post( $url, $args ) );
	}
}
