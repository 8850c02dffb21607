<?php

declare( strict_types = 1 );

namespace Hookqueue\Admin;

use Hookqueue\Failure;
use Hookqueue\Settings;

use const Hookqueue\FILE;

/**
 * Announcements in Slack or Discord, set up from one URL.
 */
final class Chat {

	public const POSTS  = 'post.published';
	public const ORDERS = 'woocommerce.order.created';

	/**
	 * A URL is known by its path, since each service has several hosts. Discord also takes Slack's format, at a path of its own.
	 */
	private const PATHS = array(
		'slack'   => '#^/(services/T\w+/B\w+/[\w-]+|api/(v\d+/)?webhooks/\d+/[\w-]+/slack)/?$#D',
		'discord' => '#^/api/(v\d+/)?webhooks/\d+/[\w-]+/?$#D',
	);

	private const MESSAGES_A_SECOND = array(
		'slack'   => 1,
		'discord' => 0.5,
	);

	/**
	 * @return string "slack" or "discord"; empty if the URL is not an incoming webhook of either.
	 */
	public static function format_of( string $url ): string {
		$path = preg_match( '#^https?://#i', $url ) ? (string) wp_parse_url( $url, PHP_URL_PATH ) : '';
		return (string) key( array_filter( self::PATHS, fn( string $pattern ): bool => (bool) preg_match( $pattern, $path ) ) );
	}

	/**
	 * @return array<string, string> What this site can announce, by event type.
	 */
	public static function choices(): array {
		$choices = array( self::POSTS => __( 'New posts', 'hookqueue' ) );
		return defined( 'WC_VERSION' ) ? $choices + array( self::ORDERS => __( 'New orders', 'hookqueue' ) ) : $choices;
	}

	/**
	 * @return array<string, mixed> A new endpoint, as the engine's API takes it.
	 */
	public static function endpoint( string $url, string $event_type ): array {
		$format = self::format_of( $url );
		if ( '' === $format ) {
			throw Failure::in_field( 'url', __( 'This is not the webhook URL of a Slack or Discord channel. Slack’s starts with https://hooks.slack.com/services/, and Discord’s with https://discord.com/api/webhooks/. Copy it whole.', 'hookqueue' ) );
		}
		if ( ! isset( self::choices()[ $event_type ] ) ) {
			throw new Failure( 'invalid_type', __( 'Choose what to announce. Orders need WooCommerce.', 'hookqueue' ) );
		}
		if ( self::POSTS === $event_type && ! in_array( 'post', Settings::post_types(), true ) ) {
			throw new Failure( 'invalid_type', __( 'This site publishes no events for posts. Choose that post type under Hookqueue, Events first.', 'hookqueue' ) );
		}
		return array(
			'url'         => $url,
			'description' => self::choices()[ $event_type ],
			'format'      => $format,
			'event_types' => array( $event_type ),
			'filter'      => self::POSTS === $event_type ? array( 'data' => array( 'post_type' => 'post' ) ) : null,
			'rate_limit'  => self::MESSAGES_A_SECOND[ $format ],
			'script'      => self::script( $format ),
		);
	}

	/**
	 * The engine's own messages are in English, and it has none for an order.
	 */
	private static function script( string $service ): string {
		$words = array(
			'post'     => __( 'New post', 'hookqueue' ),
			'order'    => __( 'New order', 'hookqueue' ),
			'total'    => __( 'Total', 'hookqueue' ),
			'customer' => __( 'Customer', 'hookqueue' ),
		);
		return sprintf(
			"const service = %s;\nconst words = %s;\n\n%s",
			wp_json_encode( $service ),
			wp_json_encode( $words, JSON_UNESCAPED_UNICODE ),
			file_get_contents( dirname( FILE ) . '/assets/chat-message.js' )
		);
	}
}
