<?php

declare( strict_types = 1 );

namespace Hookqueue\Admin;

/**
 * Hides the secrets in what the engine shows. The site's key may have the scope `admin`, from which the engine hides no URL.
 */
final class Mask {

	private const HIDDEN = '…';

	/**
	 * A shorter part of a URL, such as 1 or json, would be masked all over an answer.
	 */
	private const SHORTEST_ECHO = 6;

	/**
	 * For administrators: without a password, or the path with which anybody could post to a chat.
	 */
	public static function url( string $url ): string {
		return '' === Chat::format_of( $url ) ? (string) preg_replace( '#//[^/?\#]*@#', '//' . self::HIDDEN . '@', $url, 1 ) : self::origin( $url );
	}

	/**
	 * For everybody else: the scheme, host and port. Any other part may be a key.
	 */
	public static function origin( string $url ): string {
		if ( ! preg_match( '#^(https?://)(?:[^/?\#]*@)?([\w.:\[\]-]+)([/?\#].*)?$#isD', $url, $parts ) ) {
			return self::HIDDEN;
		}
		list( , $scheme, $host, $rest ) = $parts + array( 3 => '' );
		// In https://user:12/34@example.com, what looks like the host is a piece of the password.
		if ( false !== strpos( $rest, '@' ) && false !== strpos( substr( $url, strlen( $scheme ), -strlen( $rest ) ), ':' ) ) {
			return self::HIDDEN;
		}
		return $scheme . $host . ( strlen( $rest ) > 1 ? '/' . self::HIDDEN : '' );
	}

	/**
	 * @param array<string, mixed> $webhook
	 * @return array<string, mixed> The webhook as support staff see it.
	 */
	public static function webhook( array $webhook ): array {
		$url = (string) $webhook['url'];
		return array(
			'url'         => self::origin( $url ),
			'attempt_log' => array_map( fn( array $attempt ): array => self::attempt( $attempt, $url ), $webhook['attempt_log'] ?? array() ),
		) + $webhook;
	}

	/**
	 * @param array<string, mixed> $attempt
	 * @return array<string, mixed>
	 */
	private static function attempt( array $attempt, string $url ): array {
		$echoes = self::echoes( $url ) + self::echoes( (string) ( $attempt['url'] ?? '' ) );
		$error  = (string) ( $attempt['error'] ?? '' );
		if ( 0 === strpos( $error, 'the script failed' ) ) {
			$error = __( 'The endpoint’s script failed. An administrator can read its error.', 'hookqueue' );
		}
		$error = (string) preg_replace_callback( '#https?://[^\s"]+#i', fn( array $found ): string => self::origin( $found[0] ), $error );
		return array(
			'error'    => strtr( $error, $echoes ),
			'response' => strtr( (string) ( $attempt['response'] ?? '' ), $echoes ),
		) + wp_array_slice_assoc( $attempt, array( 'started_at', 'status_code', 'counted', 'duration_ms' ) );
	}

	/**
	 * @return array<string, string> Replacements for the hidden parts of a URL, which error pages often repeat.
	 */
	private static function echoes( string $url ): array {
		$shown = self::origin( $url );
		$parts = preg_split( '#[/?&=:@\#]#', $url );
		$parts = array_filter( $parts, fn( string $part ): bool => strlen( $part ) >= self::SHORTEST_ECHO && false === strpos( $shown, $part ) );
		return array_fill_keys( array_merge( $parts, array_map( 'urldecode', $parts ) ), self::HIDDEN );
	}
}
