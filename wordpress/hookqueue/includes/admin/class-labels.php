<?php

declare( strict_types = 1 );

namespace Hookqueue\Admin;

use Hookqueue\Tenant;

/**
 * The engine's and the plugin's codes in the user's language. A code that is newer than the plugin is shown as it is.
 */
final class Labels {

	public static function status( string $status ): string {
		return array(
			'pending'    => __( 'Pending', 'hookqueue' ),
			'processing' => __( 'Processing', 'hookqueue' ),
			'completed'  => __( 'Completed', 'hookqueue' ),
			'failed'     => __( 'Failed', 'hookqueue' ),
			'active'     => __( 'Active', 'hookqueue' ),
			'paused'     => __( 'Paused', 'hookqueue' ),
			'disabled'   => __( 'Disabled', 'hookqueue' ),
		)[ $status ] ?? $status;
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
			'skipped'            => __( 'Not sent: the endpoint’s script skipped it.', 'hookqueue' ),
			'merged'             => __( 'Not sent: a newer webhook took its place.', 'hookqueue' ),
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
			'post'    => __( 'Post', 'hookqueue' ),
			'user'    => __( 'User', 'hookqueue' ),
			'comment' => __( 'Comment', 'hookqueue' ),
			'media'   => __( 'Media', 'hookqueue' ),
		);
	}

	/**
	 * Names what a built-in event is about, such as "Post 12: Hello".
	 *
	 * @param mixed $payload
	 */
	public static function subject( $payload ): string {
		$data = is_array( $payload ) && is_array( $payload['data'] ?? null ) ? array_filter( $payload['data'], 'is_scalar' ) : array();
		$kind = self::objects()[ (string) ( $data['object'] ?? '' ) ] ?? null;
		if ( null === $kind || ! isset( $data['id'] ) ) {
			return '';
		}
		$name = (string) ( $data['title'] ?? $data['login'] ?? $data['author_name'] ?? '' );
		return "$kind {$data['id']}" . ( '' === $name ? '' : ': ' . wp_html_excerpt( $name, 80, '…' ) );
	}
}
