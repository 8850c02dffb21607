<?php

declare( strict_types = 1 );

namespace Hookqueue;

use JsonSerializable;

/**
 * Makes JSON text that the engine and every database accept.
 */
final class Payload {

	private const MAX_DEPTH = 31;

	public const SECRET_FIELDS = array( 'user_pass', 'user_activation_key', 'post_password' );

	/**
	 * @param mixed $payload
	 * @return string|null Null if a filter dropped the event.
	 */
	public static function of_event( string $type, $payload ): ?string {
		/**
		 * Filters whether an event is published.
		 *
		 * @param bool   $publish False drops the event.
		 * @param string $type    The event's type.
		 * @param mixed  $payload Its payload.
		 */
		if ( ! apply_filters( 'hookqueue_should_publish', true, $type, $payload ) ) {
			return null;
		}

		/**
		 * Filters an event's payload.
		 *
		 * @param mixed  $payload An array for the built-in events; else what hookqueue_publish() was given.
		 * @param string $type    The event's type.
		 */
		return self::encode( apply_filters( 'hookqueue_payload', $payload, $type ) );
	}

	/**
	 * @param mixed $payload An array, an object, or JSON text.
	 */
	public static function encode( $payload ): string {
		if ( is_string( $payload ) ) {
			$json = 0 === strpos( $payload, "\u{FEFF}" ) ? substr( $payload, 3 ) : $payload;
			json_decode( $json, true, self::MAX_DEPTH + 1 );
			$json = JSON_ERROR_NONE === json_last_error() ? trim( $json ) : false;
		} elseif ( is_array( $payload ) || is_object( $payload ) ) {
			self::inspect( $payload, 1 );
			$json = wp_json_encode( $payload, JSON_UNESCAPED_SLASHES | JSON_PRESERVE_ZERO_FRACTION, self::MAX_DEPTH );
		} else {
			$json = 'null';
		}
		if ( 'null' === $json ) {
			throw new Failure( 'invalid_payload', __( 'The payload must be an array, an object or JSON text.', 'hookqueue' ) );
		}
		if ( false === $json ) {
			/* translators: %s: PHP's description of a JSON error. */
			throw new Failure( 'invalid_payload', sprintf( __( 'The payload is not valid JSON: %s.', 'hookqueue' ), json_last_error_msg() ) );
		}
		return $json;
	}

	public static function within_limit( string $json ): string {
		/**
		 * Filters the size past which hookqueue_send() and hookqueue_publish() refuse a payload.
		 *
		 * @param int $bytes Keep it equal to the engine's HOOKQUEUE_MAX_PAYLOAD.
		 */
		$limit = (int) apply_filters( 'hookqueue_max_payload', 4 * MB_IN_BYTES );
		if ( strlen( $json ) > $limit ) {
			/* translators: %s: a size, such as 4 MB. */
			throw new Failure( 'payload_too_large', sprintf( __( 'The payload is larger than %s.', 'hookqueue' ), size_format( $limit ) ) );
		}
		return $json;
	}

	/**
	 * @param array<mixed>|object $value
	 */
	private static function inspect( $value, int $depth ): void {
		if ( $depth > self::MAX_DEPTH ) {
			throw new Failure( 'invalid_payload', __( 'The payload is nested more than 31 levels deep.', 'hookqueue' ) );
		}
		if ( $value instanceof JsonSerializable ) {
			return;
		}
		$fields = is_array( $value ) ? $value : get_object_vars( $value );
		if ( array_intersect_key( $fields, array_flip( self::SECRET_FIELDS ) ) ) {
			throw new Failure( 'invalid_payload', __( 'A whole WP_User or WP_Post would give away its password. List the fields to send.', 'hookqueue' ) );
		}
		foreach ( $fields as $child ) {
			if ( is_array( $child ) || is_object( $child ) ) {
				self::inspect( $child, $depth + 1 );
			}
		}
	}
}
