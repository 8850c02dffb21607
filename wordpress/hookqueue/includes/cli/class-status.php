<?php

declare( strict_types = 1 );

namespace Hookqueue\Cli;

use Hookqueue\Admin\Site_Health;
use Hookqueue\Plugin;
use Hookqueue\Settings;
use WP_CLI;
use WP_CLI\Formatter;

/**
 * The command `status`: the checks of Site Health, and the outbox in numbers.
 */
final class Status {

	private Plugin $plugin;

	public function __construct( Plugin $plugin ) {
		$this->plugin = $plugin;
	}

	/**
	 * @param array<string, string> $options
	 */
	public function show( array $options ): void {
		$health = new Site_Health( $this->plugin->outbox, $this->plugin->backlog, $this->plugin->tables );
		$checks = array( $health->check_engine(), $health->check_outbox() );
		$usable = 'good' === $checks[0]['status'];
		if ( $usable ) {
			$checks[] = $health->check_endpoints();
		}
		$problems = wp_list_filter( $checks, array( 'status' => 'good' ), 'NOT' );
		$critical = ! $usable || wp_list_filter( $checks, array( 'status' => 'critical' ) );

		$outbox = $this->plugin->outbox->summary();
		$status = array(
			'health'         => $critical ? 'critical' : ( $problems ? 'warning' : 'good' ),
			'engine'         => Settings::url(),
			'mode'           => Settings::shares_database() ? 'database' : 'url',
			'waiting'        => $outbox['waiting'],
			'refused'        => $outbox['refused'],
			'oldest_seconds' => $outbox['oldest'] ? time() - $outbox['oldest'] : 0,
		);
		( new Formatter( $options, array_keys( $status ) ) )->display_item( $status );

		foreach ( $problems as $problem ) {
			WP_CLI::warning( "{$problem['label']}. {$problem['description']}" );
		}
		if ( $critical ) {
			WP_CLI::halt( 1 );
		}
	}
}
