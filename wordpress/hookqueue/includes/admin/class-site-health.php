<?php

declare( strict_types = 1 );

namespace Hookqueue\Admin;

use Hookqueue\Backoff;
use Hookqueue\Client;
use Hookqueue\Engine_Tables;
use Hookqueue\Failure;
use Hookqueue\Loopback;
use Hookqueue\Outbox;
use Hookqueue\Settings;
use Hookqueue\Site;
use Hookqueue\Sweeps\Backlog;
use Hookqueue\Waker;

/**
 * The plugin's checks under Tools, Site Health. WP-CLI's status runs the same.
 */
final class Site_Health {

	private const STALE_SECONDS = 10 * MINUTE_IN_SECONDS;

	private Outbox $outbox;
	private Backlog $backlog;
	private Client $client;
	private Connection_Test $test;

	public function __construct( Outbox $outbox, Backlog $backlog, Engine_Tables $tables ) {
		$this->outbox  = $outbox;
		$this->backlog = $backlog;
		$this->client  = new Client();
		$this->test    = new Connection_Test( $this->client, $tables );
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
		if ( Settings::is_set_up() ) {
			$names[] = 'endpoints';
		}
		if ( ! Waker::can_work_after_response() ) {
			$names[] = 'loopback';
		}
		foreach ( $names as $name ) {
			$tests['direct'][ "hookqueue_$name" ] = array(
				'label' => 'Hookqueue',
				'test'  => fn(): array => $this->for_wordpress( $name, $this->{"check_$name"}() ),
			);
		}
		return $tests;
	}

	/**
	 * @return array<string, string>
	 */
	public function check_engine(): array {
		try {
			return $this->result( 'good', __( 'The webhook engine is reachable', 'hookqueue' ), $this->test->run()->text );
		} catch ( Failure $failure ) {
			$status = 'not_set_up' === $failure->reason ? 'recommended' : 'critical';
			return $this->result( $status, __( 'The webhook engine cannot be used', 'hookqueue' ), $failure->getMessage(), Settings_Screen::url() );
		}
	}

	/**
	 * @return array<string, string>
	 */
	public function check_endpoints(): array {
		$by_state = array();
		try {
			foreach ( $this->client->all( '/v1/endpoints', array( 'limit' => 200 ) ) as $endpoint ) {
				// One that delivers for WooCommerce is paused whenever its webhook is turned off there.
				if ( 'paused' !== $endpoint['status'] || empty( $endpoint['direct_only'] ) ) {
					$by_state[ Labels::endpoint_state( $endpoint ) ][] = ( $endpoint['name'] ?? '' ) ?: Mask::origin( $endpoint['url'] );
				}
			}
		} catch ( Failure $failure ) {
			$need = __( 'To see whether an endpoint is disabled, the site needs the engine’s URL, and a key that may read.', 'hookqueue' );
			return $this->result( 'recommended', __( 'The webhook endpoints could not be checked', 'hookqueue' ), $need, Settings_Screen::url() );
		}
		$troubles = array(
			'disabled' => array( 'critical', __( 'A webhook endpoint is disabled', 'hookqueue' ) ),
			'down'     => array( 'recommended', __( 'A receiver of webhooks is down', 'hookqueue' ) ),
			'paused'   => array( 'recommended', __( 'A webhook endpoint is paused', 'hookqueue' ) ),
			'failing'  => array( 'recommended', __( 'A receiver of webhooks is failing', 'hookqueue' ) ),
		);
		foreach ( array_intersect_key( $troubles, $by_state ) as $state => list( $status, $label ) ) {
			/* translators: %s: a list of endpoints. */
			$which = sprintf( __( 'Webhooks do not reach: %s.', 'hookqueue' ), implode( ', ', $by_state[ $state ] ) );
			return $this->result( $status, $label, $which, Endpoints_Screen::url() );
		}
		return $this->result( 'good', __( 'No webhook endpoint is in trouble', 'hookqueue' ), __( 'None is disabled, paused or failing.', 'hookqueue' ) );
	}

	/**
	 * @return array<string, string>
	 */
	public function check_outbox(): array {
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
	 * @return array<string, string>
	 */
	public function check_cron(): array {
		if ( time() - (int) wp_next_scheduled( Waker::HOOK ) > self::STALE_SECONDS ) {
			return $this->result( 'recommended', __( 'WP-Cron has stalled, so webhooks may be late', 'hookqueue' ), __( 'After an outage of the engine, WP-Cron sends what is left in the outbox. Have the server’s cron request wp-cron.php every minute.', 'hookqueue' ) );
		}
		return $this->result( 'good', __( 'WP-Cron watches over the webhook outbox', 'hookqueue' ), __( 'Its task is not overdue.', 'hookqueue' ) );
	}

	/**
	 * @return array<string, string>
	 */
	private function check_loopback(): array {
		$obstacle = Loopback::obstacle();
		if ( '' !== $obstacle ) {
			return $this->result( 'recommended', __( 'The site cannot call itself, so webhooks may be late', 'hookqueue' ), $obstacle );
		}
		return $this->result( 'good', __( 'The site can call itself to send webhooks', 'hookqueue' ), __( 'The outbox is sent in a request of its own, for which nobody waits.', 'hookqueue' ) );
	}

	/**
	 * @return array{status: string, label: string, description: string, url: string}
	 */
	private function result( string $status, string $label, string $description, string $url = '' ): array {
		return compact( 'status', 'label', 'description', 'url' );
	}

	/**
	 * @param array<string, string> $result
	 * @return array<string, mixed>
	 */
	private function for_wordpress( string $name, array $result ): array {
		return array(
			'test'        => "hookqueue_$name",
			'status'      => $result['status'],
			'label'       => $result['label'],
			'description' => '<p>' . esc_html( $result['description'] ) . '</p>',
			'actions'     => $result['url'] ? sprintf( '<p><a href="%s">%s</a></p>', esc_url( $result['url'] ), esc_html__( 'Open Hookqueue', 'hookqueue' ) ) : '',
			'badge'       => array(
				'label' => __( 'Webhooks', 'hookqueue' ),
				'color' => 'blue',
			),
		);
	}
}
