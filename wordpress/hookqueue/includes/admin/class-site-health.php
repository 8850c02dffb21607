<?php

declare( strict_types = 1 );

namespace Hookqueue\Admin;

use Hookqueue\Backoff;
use Hookqueue\Failure;
use Hookqueue\Loopback;
use Hookqueue\Outbox;
use Hookqueue\Site;
use Hookqueue\Sweeps\Backlog;
use Hookqueue\Waker;

/**
 * The plugin's checks under Tools, Site Health.
 */
final class Site_Health {

	private const STALE_SECONDS = 10 * MINUTE_IN_SECONDS;

	private Outbox $outbox;
	private Backlog $backlog;
	private Connection_Test $test;

	public function __construct( Outbox $outbox, Backlog $backlog, Connection_Test $test ) {
		$this->outbox  = $outbox;
		$this->backlog = $backlog;
		$this->test    = $test;
	}

	public function register(): void {
		add_filter( 'site_status_tests', array( $this, 'add_checks' ) );
	}

	/**
	 * @param array<string, array<string, mixed>> $tests
	 * @return array<string, array<string, mixed>>
	 */
	public function add_checks( array $tests ): array {
		$names = array( 'engine', 'outbox', 'cron' );
		if ( ! Waker::can_work_after_response() ) {
			$names[] = 'loopback';
		}
		foreach ( $names as $name ) {
			$tests['direct'][ "hookqueue_$name" ] = array(
				'label' => 'Hookqueue',
				'test'  => fn(): array => array( 'test' => "hookqueue_$name" ) + $this->{"check_$name"}(),
			);
		}
		return $tests;
	}

	/**
	 * @return array<string, mixed>
	 */
	private function check_engine(): array {
		try {
			return $this->result( 'good', __( 'The webhook engine is reachable', 'hookqueue' ), $this->test->run() );
		} catch ( Failure $failure ) {
			$status = 'not_set_up' === $failure->reason ? 'recommended' : 'critical';
			return $this->result( $status, __( 'The webhook engine cannot be used', 'hookqueue' ), $failure->getMessage(), Settings_Screen::url() );
		}
	}

	/**
	 * @return array<string, mixed>
	 */
	private function check_outbox(): array {
		$outbox = $this->outbox->summary();
		if ( Site::is_copy() ) {
			return $this->result( 'recommended', __( 'Webhooks are on hold', 'hookqueue' ), __( 'This site looks like a copy, so it changes nothing in the engine.', 'hookqueue' ), Outbox_Screen::url() );
		}
		$oldest = min( $outbox['oldest'] ?: time(), $this->backlog->oldest() ?: time() );
		if ( time() - $oldest > self::STALE_SECONDS ) {
			/* translators: %s: a length of time, such as "2 hours". */
			$age = sprintf( __( 'The oldest has waited for %s.', 'hookqueue' ), human_time_diff( $oldest ) );
			return $this->result( 'critical', __( 'Webhooks are stuck in the outbox', 'hookqueue' ), $age . ' ' . Backoff::last_error(), Outbox_Screen::url() );
		}
		if ( $outbox['refused'] ) {
			return $this->result( 'recommended', __( 'The engine refused some webhooks', 'hookqueue' ), __( 'They stay in the outbox, each with its reason, and hold nothing else up.', 'hookqueue' ), Outbox_Screen::url() );
		}
		return $this->result( 'good', __( 'Webhooks leave the outbox in time', 'hookqueue' ), __( 'None has waited for more than ten minutes.', 'hookqueue' ) );
	}

	/**
	 * @return array<string, mixed>
	 */
	private function check_cron(): array {
		if ( time() - (int) wp_next_scheduled( Waker::HOOK ) > self::STALE_SECONDS ) {
			return $this->result( 'recommended', __( 'WP-Cron has stalled, so webhooks may be late', 'hookqueue' ), __( 'After an outage of the engine, WP-Cron sends what is left in the outbox. Have the server’s cron request wp-cron.php every minute.', 'hookqueue' ) );
		}
		return $this->result( 'good', __( 'WP-Cron watches over the webhook outbox', 'hookqueue' ), __( 'Its task is not overdue.', 'hookqueue' ) );
	}

	/**
	 * @return array<string, mixed>
	 */
	private function check_loopback(): array {
		$obstacle = Loopback::obstacle();
		if ( '' !== $obstacle ) {
			return $this->result( 'recommended', __( 'The site cannot call itself, so webhooks may be late', 'hookqueue' ), $obstacle );
		}
		return $this->result( 'good', __( 'The site can call itself to send webhooks', 'hookqueue' ), __( 'The outbox is sent in a request of its own, for which nobody waits.', 'hookqueue' ) );
	}

	/**
	 * @return array<string, mixed>
	 */
	private function result( string $status, string $label, string $description, string $url = '' ): array {
		return array(
			'status'      => $status,
			'label'       => $label,
			'description' => '<p>' . esc_html( $description ) . '</p>',
			'actions'     => $url ? sprintf( '<p><a href="%s">%s</a></p>', esc_url( $url ), esc_html__( 'Open Hookqueue', 'hookqueue' ) ) : '',
			'badge'       => array(
				'label' => __( 'Webhooks', 'hookqueue' ),
				'color' => 'blue',
			),
		);
	}
}
