<?php

declare( strict_types = 1 );

namespace Hookqueue\Admin;

use Hookqueue\Client;
use Hookqueue\Failure;
use Hookqueue\Settings;
use Hookqueue\Site;
use Hookqueue\WooCommerce\Endpoints;
use WC_Webhook;

/**
 * The part of the Events screen that hands WooCommerce's own webhooks to the engine, and back.
 */
final class Shop_Switch {

	private Client $client;
	private Endpoints $endpoints;

	public function __construct() {
		$this->client    = new Client();
		$this->endpoints = new Endpoints( $this->client );
	}

	public function show(): void {
		$is_on = Settings::delivers_for_woocommerce();
		$rows  = array_map( fn( WC_Webhook $webhook ): array => array( $webhook->get_name(), $webhook->get_topic(), $this->carrier( $webhook ) ), Endpoints::webhooks() );
		View::show( 'woocommerce', compact( 'is_on', 'rows' ) );
	}

	/**
	 * @return string What to tell the user.
	 */
	public function turn_on(): string {
		if ( Site::is_copy() ) {
			throw new Failure( 'copy', __( 'This site looks like a copy, so it changes nothing in the engine.', 'hookqueue' ) );
		}
		if ( 'admin' !== $this->client->whoami()['scope'] ) {
			throw new Failure( 'scope', __( 'Each webhook needs an endpoint, and only an API key with the scope “admin” can add one.', 'hookqueue' ) );
		}
		Settings::deliver_for_woocommerce( true );
		$this->endpoints->follow_all();
		return __( 'The switch is on. The list below shows who delivers each webhook.', 'hookqueue' );
	}

	public function turn_off(): string {
		Settings::deliver_for_woocommerce( false );
		return __( 'WooCommerce delivers its webhooks again. Hookqueue finishes those that it already has.', 'hookqueue' );
	}

	private function carrier( WC_Webhook $webhook ): string {
		if ( 'active' !== $webhook->get_status() ) {
			return __( 'Nobody: it is not active in WooCommerce', 'hookqueue' );
		}
		if ( ! Settings::delivers_for_woocommerce() ) {
			return 'WooCommerce';
		}
		$error = $this->endpoints->last_error( $webhook );
		/* translators: %s: the reason, if one is known. */
		return $this->endpoints->known_id( $webhook ) ? 'Hookqueue' : sprintf( __( 'WooCommerce, until the webhook has an endpoint. %s', 'hookqueue' ), $error );
	}
}
