<?php

declare( strict_types = 1 );

namespace Hookqueue\Admin;

use Hookqueue\Tenant;

/**
 * The engine's and the plugin's codes in the user's language. A code that is newer than the plugin is shown as it is.
 */
final class Labels {

	/**
	 * @param string $state Of a webhook's verdict, or of an endpoint.
	 */
	public static function state( string $state ): string {
		return array(
			'waiting'       => __( 'Waiting', 'hookqueue' ),
			'sending'       => __( 'Being sent', 'hookqueue' ),
			'delivered'     => __( 'Delivered', 'hookqueue' ),
			'not_sent'      => __( 'Not sent', 'hookqueue' ),
			'not_delivered' => __( 'Not delivered', 'hookqueue' ),
			'active'        => __( 'Active', 'hookqueue' ),
			'untried'       => __( 'Not tried yet', 'hookqueue' ),
			'up'            => __( 'Working', 'hookqueue' ),
			'failing'       => __( 'Failing', 'hookqueue' ),
			'down'          => __( 'Down', 'hookqueue' ),
			'paused'        => __( 'Paused', 'hookqueue' ),
			'disabled'      => __( 'Disabled', 'hookqueue' ),
		)[ $state ] ?? $state;
	}

	/**
	 * @return array<string, string> The statuses by which the engine filters, in the words of the verdicts that they hold.
	 */
	public static function statuses(): array {
		return array(
			'pending'    => self::state( 'waiting' ),
			'processing' => self::state( 'sending' ),
			'completed'  => __( 'Delivered or skipped', 'hookqueue' ),
			'failed'     => self::state( 'not_delivered' ),
		);
	}

	/**
	 * @param array<string, mixed> $endpoint
	 */
	public static function endpoint_state( array $endpoint ): string {
		return 'active' === $endpoint['status'] ? $endpoint['health']['state'] ?? 'active' : $endpoint['status'];
	}

	/**
	 * @return array<string, string>
	 */
	public static function formats(): array {
		return array(
			'json'    => 'JSON',
			'form'    => __( 'Form fields', 'hookqueue' ),
			'slack'   => 'Slack',
			'discord' => 'Discord',
			'teams'   => 'Teams',
		);
	}

	public static function reason( ?string $reason ): string {
		return array(
			'attempts_exhausted' => __( 'Every attempt failed.', 'hookqueue' ),
			'gone'               => __( 'The receiver answered 410 Gone.', 'hookqueue' ),
			'forbidden_address'  => __( 'The address is private. Add it to the engine’s HOOKQUEUE_ALLOW_NETWORKS.', 'hookqueue' ),
			'invalid_url'        => __( 'The URL is not valid.', 'hookqueue' ),
			'invalid_payload'    => __( 'The payload is not valid.', 'hookqueue' ),
			'invalid_headers'    => __( 'The headers are not valid.', 'hookqueue' ),
			'invalid_status'     => __( 'The row had no valid status.', 'hookqueue' ),
			'payload_too_large'  => __( 'The payload is too large.', 'hookqueue' ),
			'cancelled'          => __( 'It was cancelled.', 'hookqueue' ),
			'endpoint_deleted'   => __( 'Its endpoint was deleted.', 'hookqueue' ),
			'destination_down'   => __( 'The receiver was down for too long.', 'hookqueue' ),
			'too_old'            => __( 'It was skipped because it had waited too long.', 'hookqueue' ),
			'rejected'           => __( 'The receiver rejected it with one of the endpoint’s final statuses.', 'hookqueue' ),
			'script_failed'      => __( 'The endpoint’s script failed.', 'hookqueue' ),
			'skipped'            => __( 'The endpoint’s script skipped it.', 'hookqueue' ),
			'merged'             => __( 'A newer webhook took its place.', 'hookqueue' ),
			'invalid_type'       => __( 'The event’s type is not valid.', 'hookqueue' ),
			'unknown_tenant'     => __( 'The engine has no tenant with the id that the row names.', 'hookqueue' ),
			'wrong_tenant'       => __( 'Its endpoint belongs to another tenant.', 'hookqueue' ),
			'failing'            => __( 'The receiver kept failing.', 'hookqueue' ),
		)[ (string) $reason ] ?? (string) $reason;
	}

	/**
	 * Says who else shares the endpoints and deliveries that a key of this tenant sees.
	 */
	public static function sharing( string $tenant ): string {
		if ( Tenant::NONE === $tenant ) {
			$words = __( 'The key belongs to no tenant. All sites that use this engine without a tenant share their endpoints, which get the events of every one of them. To keep sites apart, give each the key of its own tenant.', 'hookqueue' );
		} else {
			/* translators: %s: a tenant's id. */
			$words = sprintf( __( 'The key belongs to the tenant “%s”. Only sites with a key of that tenant share these endpoints and deliveries.', 'hookqueue' ), $tenant );
		}
		return is_multisite() ? $words . ' ' . __( 'All the sites of this network use the same key.', 'hookqueue' ) : $words;
	}

	/**
	 * @return array<string, string>
	 */
	public static function objects(): array {
		return array(
			'post'     => __( 'Post', 'hookqueue' ),
			'user'     => __( 'User', 'hookqueue' ),
			'comment'  => __( 'Comment', 'hookqueue' ),
			'media'    => __( 'Media', 'hookqueue' ),
			'order'    => __( 'Order', 'hookqueue' ),
			'product'  => __( 'Product', 'hookqueue' ),
			'customer' => __( 'Customer', 'hookqueue' ),
			'form'     => __( 'Form', 'hookqueue' ),
		);
	}

	/**
	 * Names what a built-in event is about, such as "Post 12: Hello" or "Order 1042: Ana Lima".
	 *
	 * @param mixed $payload
	 */
	public static function subject( $payload ): string {
		// One of WooCommerce's own webhooks has an order as its whole payload.
		if ( is_array( $payload ) && isset( $payload['order_key'] ) ) {
			$payload = array( 'data' => array( 'object' => 'order' ) + $payload );
		}
		$data = self::data( $payload );
		$kind = self::objects()[ (string) ( $data['object'] ?? '' ) ] ?? null;
		if ( null === $kind || ! isset( $data['id'] ) ) {
			return '';
		}
		$person = self::scalars( $payload['data']['billing'] ?? null ) + $data;
		$name   = $data['title'] ?? $data['name'] ?? $data['login'] ?? $data['author_name'] ?? ( $person['first_name'] ?? '' ) . ' ' . ( $person['last_name'] ?? '' );
		$name   = self::short_line( (string) $name );
		return "$kind " . self::short_line( (string) ( $data['number'] ?? $data['id'] ) ) . ( '' === $name ? '' : ": $name" );
	}

	/**
	 * @param mixed $payload Anybody's, so of any shape.
	 * @return array<string, scalar> The plain fields of its `data`.
	 */
	public static function data( $payload ): array {
		return self::scalars( is_array( $payload ) ? $payload['data'] ?? null : null );
	}

	/**
	 * @param mixed $fields
	 * @return array<string, scalar>
	 */
	private static function scalars( $fields ): array {
		return is_array( $fields ) ? array_filter( $fields, 'is_scalar' ) : array();
	}

	/**
	 * It may be printed in a terminal, so it keeps no control character.
	 */
	private static function short_line( string $text ): string {
		$line = trim( (string) preg_replace( '/[\s\p{Cc}]+/u', ' ', $text ) );
		return mb_strlen( $line ) > 80 ? mb_substr( $line, 0, 80 ) . '…' : $line;
	}
}
