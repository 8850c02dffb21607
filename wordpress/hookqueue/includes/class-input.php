<?php

declare( strict_types = 1 );

namespace Hookqueue;

use DateTimeInterface;

/**
 * Turns what a developer passed into a Message, or throws a Failure that says what to mend.
 * The limits are the engine's: with a shared database nothing else could report them to the caller.
 */
final class Input {

	private const MAX_URL          = 2048;
	private const MAX_NAME         = 255;
	private const MAX_HEADERS      = 32;
	private const MAX_HEADER_BYTES = 8192;
	private const LAST_SECOND      = 2147483647;

	private const HEADER_NAME     = '/^[!#$%&\'*+.^_`|~0-9A-Za-z-]+$/D';
	private const RESERVED_HEADER = '/^(host|(proxy-)?connection|keep-alive|upgrade|te|trailer|expect|content-length|transfer-encoding|webhook-(id|timestamp|signature)|hookqueue-(attempt|event-type))$/i';

	/**
	 * @param mixed $url
	 * @param mixed $payload
	 * @param mixed $args
	 */
	public static function webhook( $url, $payload, $args ): Message {
		$fields = array( 'url' => self::url( $url ) ) + self::args( $args, array( 'headers', 'deliver_at', 'ordering_key', 'idempotency_key' ) );
		return new Message( Message::WEBHOOK, Payload::within_limit( Payload::encode( $payload ) ), $fields );
	}

	/**
	 * @param mixed                $payload
	 * @param array<string, mixed> $args
	 */
	public static function webhook_for_endpoint( int $endpoint_id, $payload, array $args ): Message {
		$fields = compact( 'endpoint_id' ) + self::args( $args, array( 'headers', 'ordering_key' ) );
		return new Message( Message::WEBHOOK, Payload::within_limit( Payload::encode( $payload ) ), $fields );
	}

	/**
	 * @param mixed $type
	 * @param mixed $payload
	 * @param mixed $args
	 * @return Message|null Null if a filter dropped the event.
	 */
	public static function event( $type, $payload, $args ): ?Message {
		$fields = array( 'type' => self::type( $type ) ) + self::args( $args, array( 'ordering_key', 'idempotency_key' ) );
		$json   = Payload::of_event( $fields['type'], $payload );
		return null === $json ? null : new Message( Message::EVENT, Payload::within_limit( $json ), $fields );
	}

	/**
	 * @param mixed $type
	 */
	public static function type( $type ): string {
		if ( ! self::is_type( $type ) ) {
			throw new Failure( 'invalid_type', __( 'An event type is words of letters, digits, underscores and hyphens, joined by dots, such as order.paid.', 'hookqueue' ) );
		}
		return trim( $type );
	}

	/**
	 * @param mixed $type
	 */
	public static function is_type( $type ): bool {
		return is_string( $type ) && strlen( $type ) <= self::MAX_NAME && preg_match( '/^[\w-]+(\.[\w-]+)*$/D', trim( $type ) );
	}

	/**
	 * @param mixed $url
	 */
	public static function url( $url ): string {
		$url = is_string( $url ) ? trim( $url ) : '';
		if ( strlen( $url ) > self::MAX_URL || ! preg_match( '#^https?://[^\s/?\#:][^\s/?\#]*([/?\#]\P{Cc}*)?$#iuD', $url ) || ! wp_parse_url( $url ) ) {
			throw new Failure( 'invalid_url', __( 'The URL must start with http:// or https://, name a host, and have at most 2,048 bytes.', 'hookqueue' ) );
		}
		return $url;
	}

	/**
	 * @param mixed    $args
	 * @param string[] $known
	 * @return array<string, mixed>
	 */
	private static function args( $args, array $known ): array {
		if ( ! is_array( $args ) || array_diff( array_keys( $args ), $known ) ) {
			/* translators: %s: a list of array keys. */
			throw new Failure( 'invalid_args', sprintf( __( 'The arguments must be an array with no keys but these: %s.', 'hookqueue' ), implode( ', ', $known ) ) );
		}
		$fields = array();
		foreach ( $args as $name => $value ) {
			if ( in_array( $value, array( null, '', array() ), true ) ) {
				continue;
			}
			if ( 'headers' === $name ) {
				$fields[ $name ] = self::headers( $value );
			} elseif ( 'deliver_at' === $name ) {
				$fields[ $name ] = self::time( $value );
			} else {
				$fields[ $name ] = self::key( $name, $value );
			}
		}
		return $fields;
	}

	/**
	 * @param mixed $key
	 */
	private static function key( string $name, $key ): string {
		if ( ! self::is_text( $key ) || strlen( (string) $key ) > self::MAX_NAME ) {
			/* translators: %s: ordering_key or idempotency_key. */
			throw new Failure( 'invalid_args', sprintf( __( '%s must be one line of text of at most 255 bytes.', 'hookqueue' ), $name ) );
		}
		return (string) $key;
	}

	/**
	 * @param mixed $time
	 */
	private static function time( $time ): string {
		if ( is_string( $time ) && ! ctype_digit( $time ) ) {
			$time = date_create( $time, wp_timezone() );
		}
		if ( $time instanceof DateTimeInterface ) {
			$time = $time->getTimestamp();
		}
		if ( ! is_numeric( $time ) || $time < 0 || $time > self::LAST_SECOND ) {
			throw new Failure( 'invalid_args', __( 'deliver_at must be a Unix time in seconds, a DateTime or a date as text, before 2038.', 'hookqueue' ) );
		}
		return gmdate( DATE_RFC3339, (int) $time );
	}

	/**
	 * @param mixed $headers
	 * @return array<string, string>
	 */
	private static function headers( $headers ): array {
		if ( ! is_array( $headers ) || count( $headers ) > self::MAX_HEADERS ) {
			throw new Failure( 'invalid_headers', __( 'The headers must be an array of at most 32 names and values.', 'hookqueue' ) );
		}
		foreach ( $headers as $name => $value ) {
			if ( ! is_string( $name ) || ! preg_match( self::HEADER_NAME, $name ) || ! self::is_text( $value ) ) {
				/* translators: %s: the name of an HTTP header. */
				throw new Failure( 'invalid_headers', sprintf( __( 'The header “%s” needs a name without spaces as its key, and one line of text as its value.', 'hookqueue' ), $name ) );
			}
			if ( preg_match( self::RESERVED_HEADER, $name ) ) {
				/* translators: %s: the name of an HTTP header. */
				throw new Failure( 'invalid_headers', sprintf( __( 'The engine sets the header “%s” itself.', 'hookqueue' ), $name ) );
			}
		}
		if ( count( array_change_key_case( $headers ) ) < count( $headers ) ) {
			throw new Failure( 'invalid_headers', __( 'Two headers have the same name. Keep one.', 'hookqueue' ) );
		}
		if ( strlen( implode( '', array_keys( $headers ) ) . implode( '', $headers ) ) > self::MAX_HEADER_BYTES ) {
			throw new Failure( 'invalid_headers', __( 'The headers may have at most 8 KiB together.', 'hookqueue' ) );
		}
		return array_map( 'strval', $headers );
	}

	/**
	 * @param mixed $value
	 */
	private static function is_text( $value ): bool {
		return is_int( $value ) || ( is_string( $value ) && preg_match( '/^\P{Cc}*$/uD', $value ) );
	}
}
