<?php

declare( strict_types = 1 );

namespace Hookqueue\Privacy;

use Hookqueue\Plugin;

/**
 * Joins WordPress's tools for personal data: the exporter, the eraser and the guide to a privacy policy.
 */
final class Privacy {

	private Plugin $plugin;

	public function __construct( Plugin $plugin ) {
		$this->plugin = $plugin;
	}

	public function register(): void {
		add_filter( 'wp_privacy_personal_data_exporters', array( $this, 'add_exporter' ) );
		add_filter( 'wp_privacy_personal_data_erasers', array( $this, 'add_eraser' ), PHP_INT_MAX );
		add_action( 'admin_init', array( $this, 'suggest_policy' ) );
	}

	/**
	 * @param mixed $exporters
	 * @return array<string, array<string, mixed>>
	 */
	public function add_exporter( $exporters ): array {
		$exporter = array(
			'exporter_friendly_name' => __( 'Webhooks', 'hookqueue' ),
			'callback'               => array( new Exporter( new Site_Data( $this->plugin ) ), 'export' ),
		);
		return (array) $exporters + array( 'hookqueue' => $exporter );
	}

	/**
	 * Ours comes first: once WordPress has made the person's comments anonymous, nothing tells which were theirs.
	 *
	 * @param mixed $erasers
	 * @return array<string, array<string, mixed>>
	 */
	public function add_eraser( $erasers ): array {
		$eraser = array(
			'eraser_friendly_name' => __( 'Webhooks', 'hookqueue' ),
			'callback'             => array( new Eraser( new Site_Data( $this->plugin ) ), 'erase' ),
		);
		return array( 'hookqueue' => $eraser ) + (array) $erasers;
	}

	public function suggest_policy(): void {
		$advice = __( 'Name the services that your endpoints belong to, and say how long your Hookqueue engine keeps its log. Erasing a person’s data here does not erase what those services have received.', 'hookqueue' );
		$policy = __( 'When you register, comment, place an order or send a form, we may pass what you entered, such as your name, email and address, to other services that we use. We keep a log of these messages for a limited time, so that we can send them again if they fail. You can ask us for a copy of your data in that log, or ask us to erase it.', 'hookqueue' );
		wp_add_privacy_policy_content( 'Hookqueue', sprintf( '<p class="privacy-policy-tutorial">%s</p><p>%s</p>', esc_html( $advice ), esc_html( $policy ) ) );
	}
}
