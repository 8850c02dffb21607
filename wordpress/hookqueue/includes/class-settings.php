<?php

declare( strict_types = 1 );

namespace Hookqueue;

/**
 * What an administrator chose. A network has one connection; each of its sites chooses its own events.
 */
final class Settings {

	public const CONNECTION_OPTION = 'hookqueue_connection';
	public const EVENTS_OPTION     = 'hookqueue_events';
	public const SHOP_OPTION       = 'hookqueue_woocommerce';

	/**
	 * On until they are turned off.
	 */
	public const EVENT_TYPES = array(
		'post.published',
		'post.updated',
		'post.unpublished',
		'post.trashed',
		'post.deleted',
		'user.created',
		'user.updated',
		'user.deleted',
		'comment.created',
		'comment.updated',
		'comment.deleted',
		'media.uploaded',
		'media.deleted',
	);

	/**
	 * Off until they are chosen: they carry what customers and visitors have typed.
	 */
	public const OPTIONAL_EVENT_TYPES = array(
		'woocommerce.order.created',
		'woocommerce.order.updated',
		'woocommerce.order.status_changed',
		'woocommerce.order.deleted',
		'woocommerce.product.created',
		'woocommerce.product.updated',
		'woocommerce.product.deleted',
		'woocommerce.customer.created',
		'woocommerce.customer.updated',
		'woocommerce.customer.deleted',
		'form.submitted',
	);

	public static function url(): string {
		return self::tidy_url( (string) self::connection( 'url' ) );
	}

	public static function token(): string {
		return (string) preg_replace( '/^Bearer\s+/i', '', trim( (string) self::connection( 'token' ) ) );
	}

	public static function shares_database(): bool {
		return filter_var( self::connection( 'shared_database' ), FILTER_VALIDATE_BOOLEAN );
	}

	public static function is_set_up(): bool {
		return '' !== trim( (string) self::connection( 'url' ) ) || self::shares_database();
	}

	/**
	 * Whether what happens right now becomes events by itself.
	 */
	public static function records_events(): bool {
		/**
		 * Filters whether what happens right now is kept from the built-in events and the triggers, as during an import.
		 *
		 * @param bool $silence False by default.
		 */
		return ! apply_filters( 'hookqueue_silence', false ) && self::is_set_up();
	}

	/**
	 * Whether a constant in wp-config.php decides `url`, `token` or `shared_database`.
	 */
	public static function is_fixed( string $name ): bool {
		return defined( self::constant( $name ) );
	}

	public static function constant( string $name ): string {
		return 'HOOKQUEUE_' . strtoupper( $name );
	}

	/**
	 * Reduces what people paste, such as the address of an API route, to the engine's base URL.
	 */
	public static function tidy_url( string $url ): string {
		return (string) preg_replace( '#(/v1(/(webhooks|events))?)?/*$#', '', trim( $url ), 1 );
	}

	/**
	 * @param array<string, string|bool> $changes The values to replace; the others stay.
	 */
	public static function save_connection( array $changes ): void {
		Network_Option::save( self::CONNECTION_OPTION, $changes + (array) get_site_option( self::CONNECTION_OPTION, array() ) );
	}

	public static function sends( string $event_type ): bool {
		if ( in_array( $event_type, self::OPTIONAL_EVENT_TYPES, true ) ) {
			return in_array( $event_type, self::events()['chosen'] ?? array(), true );
		}
		return ! in_array( $event_type, self::events()['muted'] ?? array(), true );
	}

	/**
	 * @param string $kind The start of some types, such as `post` or `woocommerce.order`.
	 */
	public static function sends_any( string $kind ): bool {
		$events = self::events();
		$sent   = array_merge( array_diff( self::EVENT_TYPES, $events['muted'] ?? array() ), $events['chosen'] ?? array() );
		return false !== strpos( implode( ' ', $sent ), "$kind." );
	}

	public static function turn_on( string $event_type ): void {
		$sent = array_filter( array_merge( self::EVENT_TYPES, self::OPTIONAL_EVENT_TYPES ), array( self::class, 'sends' ) );
		self::save_events( array_merge( $sent, array( $event_type ) ), self::post_types(), self::typed_meta_keys() );
	}

	/**
	 * Whether WooCommerce's own webhooks go through the engine.
	 */
	public static function delivers_for_woocommerce(): bool {
		return get_option( self::SHOP_OPTION ) && self::is_set_up();
	}

	public static function deliver_for_woocommerce( bool $on ): void {
		update_option( self::SHOP_OPTION, (int) $on, true );
	}

	/**
	 * @return string[]
	 */
	public static function post_types(): array {
		return self::events()['post_types'] ?? array( 'post', 'page' );
	}

	/**
	 * @return string[] The custom fields that a post's payload may carry.
	 */
	public static function meta_keys(): array {
		return (array) apply_filters( 'hookqueue_post_meta_keys', self::typed_meta_keys() );
	}

	/**
	 * @return string[]
	 */
	public static function typed_meta_keys(): array {
		return self::events()['meta_keys'] ?? array();
	}

	/**
	 * @param string[] $event_types
	 * @param string[] $post_types
	 * @param string[] $meta_keys
	 */
	public static function save_events( array $event_types, array $post_types, array $meta_keys ): void {
		$muted  = array_values( array_diff( self::EVENT_TYPES, $event_types ) );
		$chosen = array_values( array_intersect( self::OPTIONAL_EVENT_TYPES, $event_types ) );
		update_option( self::EVENTS_OPTION, compact( 'muted', 'chosen', 'post_types', 'meta_keys' ) );
	}

	/**
	 * @return mixed
	 */
	private static function connection( string $name ) {
		if ( self::is_fixed( $name ) ) {
			return constant( self::constant( $name ) );
		}
		return get_site_option( self::CONNECTION_OPTION, array() )[ $name ] ?? '';
	}

	/**
	 * @return array<string, string[]>
	 */
	private static function events(): array {
		return (array) get_option( self::EVENTS_OPTION, array() );
	}
}
