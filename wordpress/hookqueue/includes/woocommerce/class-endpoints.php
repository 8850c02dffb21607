<?php

declare( strict_types = 1 );

namespace Hookqueue\WooCommerce;

use Hookqueue\Backoff;
use Hookqueue\Client;
use Hookqueue\Database\Sql;
use Hookqueue\Failure;
use Hookqueue\Own_Work;
use Hookqueue\Settings;
use Hookqueue\Site;
use Hookqueue\Waker;
use WC_Webhook;

/**
 * Gives each webhook of WooCommerce an endpoint in the engine, and keeps the two alike.
 *
 * An endpoint is known by its name, which holds a mark of the site. So a copy of the site never changes the
 * endpoints of the original, and an id that now belongs to another endpoint is noticed.
 */
final class Endpoints {

	/**
	 * By webhook: the endpoint's `id`, the `digest` of its settings and whether it is `active`; or the last `error`.
	 */
	public const OPTION = 'hookqueue_woocommerce_endpoints';

	private const AS_WOOCOMMERCE = array(
		'direct_only'      => true,
		'timeout_seconds'  => 60,
		'success_statuses' => array( 300, 301, 302 ),
	);

	private Client $client;

	/**
	 * @var array<string, true> The digests that this process has checked with the engine.
	 */
	private array $checked = array();

	public function __construct( Client $client ) {
		$this->client = $client;
	}

	public function register(): void {
		foreach ( array( 'woocommerce_new_webhook', 'woocommerce_webhook_updated', 'woocommerce_webhook_deleted', Waker::HOOK ) as $action ) {
			add_action( $action, array( $this, 'on_change' ) );
		}
	}

	/**
	 * WooCommerce also saves a webhook after each delivery. What fails here is tried again from WP-Cron.
	 * With the switch off no endpoint is added, but those that exist may still have webhooks to finish.
	 */
	public function on_change(): void {
		if ( Own_Work::is_running() || ! Settings::is_set_up() || Site::is_copy() ) {
			return;
		}
		if ( Settings::delivers_for_woocommerce() || $this->known() ) {
			Own_Work::attempt( fn() => $this->follow_all() );
		}
	}

	/**
	 * Asks the engine only about webhooks that have changed, and stops if it cannot be used.
	 */
	public function follow_all(): void {
		$webhooks = self::webhooks();
		foreach ( array_diff_key( $this->known(), $webhooks ) as $webhook_id => $known ) {
			if ( ! $this->try_for( $webhook_id, fn() => $this->delete( $webhook_id ) ) ) {
				return;
			}
		}
		foreach ( $webhooks as $webhook_id => $webhook ) {
			if ( $this->is_behind( $webhook ) && ! $this->try_for( $webhook_id, fn() => $this->put( $webhook ) ) ) {
				return;
			}
		}
	}

	/**
	 * Makes sure that the endpoint is still there. While the engine is away, the one that it last confirmed will do.
	 */
	public function id_of( WC_Webhook $webhook ): ?int {
		$digest = $this->digest( $webhook );
		if ( ! isset( $this->checked[ $digest ] ) && ! ( Backoff::is_waiting() && $this->known_id( $webhook ) ) ) {
			$this->checked[ $digest ] = true;
			$this->try_for( $webhook->get_id(), fn() => $this->put( $webhook ) );
		}
		return $this->known_id( $webhook );
	}

	/**
	 * @return int|null Null unless the endpoint has the webhook's present settings.
	 */
	public function known_id( WC_Webhook $webhook ): ?int {
		$known = $this->known()[ $webhook->get_id() ] ?? array();
		return ( $known['digest'] ?? '' ) === $this->digest( $webhook ) ? $known['id'] : null;
	}

	public function last_error( WC_Webhook $webhook ): string {
		return $this->known()[ $webhook->get_id() ]['error'] ?? '';
	}

	/**
	 * WooCommerce's own list would be empty after a database error, which would pass for deleted webhooks.
	 *
	 * @return array<int, WC_Webhook> By id.
	 */
	public static function webhooks(): array {
		$ids = Sql::ids( "SELECT webhook_id FROM {$GLOBALS['wpdb']->prefix}wc_webhooks ORDER BY webhook_id" );
		return array_combine( $ids, array_map( fn( int $id ): WC_Webhook => new WC_Webhook( $id ), $ids ) );
	}

	private function is_behind( WC_Webhook $webhook ): bool {
		$known = $this->known()[ $webhook->get_id() ] ?? array();
		if ( ! isset( $known['id'] ) ) {
			return $this->is_active( $webhook ) && Settings::delivers_for_woocommerce();
		}
		return ! $this->known_id( $webhook ) || $this->is_active( $webhook ) !== $known['active'];
	}

	/**
	 * @return bool False if the engine cannot be used now.
	 */
	private function try_for( int $webhook_id, callable $work ): bool {
		try {
			$work();
			return true;
		} catch ( Failure $failure ) {
			$this->remember( $webhook_id, array( 'error' => $failure->getMessage() ) + ( $this->known()[ $webhook_id ] ?? array() ) );
			return 'refused' === $failure->reason;
		}
	}

	/**
	 * What somebody changed in the engine, such as a pause or the retry delays, stays.
	 */
	private function put( WC_Webhook $webhook ): void {
		$id = $this->find( $webhook->get_id() );
		// Null for an endpoint that was found by its name alone, as after the plugin was installed again.
		$was_active = $this->known()[ $webhook->get_id() ]['active'] ?? null;
		if ( null === $id ) {
			// An endpoint that is gone must get no more webhooks, even if the new one is refused.
			$this->remember( $webhook->get_id(), null );
			if ( ! Settings::delivers_for_woocommerce() ) {
				return;
			}
			$id         = $this->client->post( '/v1/endpoints', $this->settings( $webhook ) + self::AS_WOOCOMMERCE )['id'];
			$was_active = true;
		} elseif ( $this->known_id( $webhook ) !== $id ) {
			$this->client->patch( "/v1/endpoints/$id", $this->settings( $webhook ) );
		}
		$active = $this->is_active( $webhook );
		if ( $was_active !== $active ) {
			$this->client->post( "/v1/endpoints/$id/" . ( $active ? 'resume' : 'pause' ) );
		}
		$digest = $this->digest( $webhook );
		$this->remember( $webhook->get_id(), compact( 'id', 'digest', 'active' ) );
	}

	private function delete( int $webhook_id ): void {
		$id = $this->find( $webhook_id );
		if ( null !== $id ) {
			$this->client->delete( "/v1/endpoints/$id" );
		}
		$this->remember( $webhook_id, null );
	}

	private function find( int $webhook_id ): ?int {
		$name = $this->name( $webhook_id );
		$id   = $this->known()[ $webhook_id ]['id'] ?? null;
		try {
			if ( $id && ( $this->client->get( "/v1/endpoints/$id" )['name'] ?? '' ) === $name ) {
				return $id;
			}
		} catch ( Failure $failure ) {
			if ( 404 !== $failure->getCode() ) {
				throw $failure;
			}
		}
		foreach ( $this->client->all( '/v1/endpoints' ) as $endpoint ) {
			if ( ( $endpoint['name'] ?? '' ) === $name ) {
				return $endpoint['id'];
			}
		}
		return null;
	}

	/**
	 * @return array<string, mixed>
	 */
	private function settings( WC_Webhook $webhook ): array {
		return array(
			'name'        => $this->name( $webhook->get_id() ),
			'url'         => $webhook->get_delivery_url(),
			'description' => mb_substr( "{$webhook->get_name()} ({$webhook->get_topic()})", 0, 200 ),
			'signature'   => $this->signature( $webhook ),
		);
	}

	/**
	 * The engine signs each attempt anew, so that a new secret also mends the webhooks that wait.
	 *
	 * @return array{scheme: string, secret: string}|null Null if only WooCommerce can sign, as with another algorithm.
	 */
	private function signature( WC_Webhook $webhook ): ?array {
		$scheme   = 'woocommerce';
		$secret   = wp_specialchars_decode( (string) $webhook->get_secret(), ENT_QUOTES );
		$is_usual = $webhook->generate_signature( '{}' ) === base64_encode( hash_hmac( 'sha256', '{}', $secret, true ) );
		return $is_usual && '' !== $secret ? compact( 'scheme', 'secret' ) : null;
	}

	private function name( int $webhook_id ): string {
		return "woocommerce-$webhook_id-" . Site::mark( Site::trusted_address() . '/' . get_current_blog_id() );
	}

	private function digest( WC_Webhook $webhook ): string {
		return hash( 'sha256', Settings::url() . wp_json_encode( $this->settings( $webhook ) ) );
	}

	private function is_active( WC_Webhook $webhook ): bool {
		return 'active' === $webhook->get_status() && $webhook->get_delivery_url();
	}

	/**
	 * @return array<int, array{id?: int, digest?: string, active?: bool, error?: string}>
	 */
	private function known(): array {
		return (array) get_option( self::OPTION, array() );
	}

	/**
	 * @param array<string, mixed>|null $entry
	 */
	private function remember( int $webhook_id, ?array $entry ): void {
		update_option( self::OPTION, array_filter( array_replace( $this->known(), array( $webhook_id => $entry ) ) ), false );
	}
}
