<?php

declare( strict_types = 1 );

namespace Hookqueue\Admin;

use Hookqueue\Failure;

/**
 * Reads text as people paste it from an e-mail, a chat or a word processor. Where its meaning is not plain, it throws a Failure.
 */
final class Pasted {

	private const BLANK  = '[\s\p{Z}\p{Cf}]';
	private const QUOTES = '"\'`“”‘’';

	/**
	 * Also takes no-break and invisible spaces off the ends, and the CR out of each line end.
	 */
	public static function trim( string $text ): string {
		$ends = sprintf( '/^%1$s++|(?<!%1$s)%1$s++$/uD', self::BLANK );
		return (string) preg_replace( $ends, '', str_replace( "\r\n", "\n", $text ) );
	}

	/**
	 * Takes off the quotes or angle brackets around it. The engine names any other slip.
	 */
	public static function url( string $text ): string {
		return self::trim( (string) preg_replace( sprintf( '/^[<%1$s](.*)[>%1$s]$/usD', self::QUOTES ), '$1', $text ) );
	}

	/**
	 * @return string[]
	 */
	public static function event_types( string $text ): array {
		return preg_split( sprintf( '/(?:[,;%s]|%s)+/u', self::QUOTES, self::BLANK ), $text, -1, PREG_SPLIT_NO_EMPTY ) ?: array();
	}

	/**
	 * @param string $text A name, a colon and a value on each line.
	 */
	public static function headers( string $text ): object {
		$headers = array();
		$seen    = array();
		foreach ( array_filter( array_map( array( self::class, 'trim' ), explode( "\n", $text ) ), 'strlen' ) as $index => $line ) {
			if ( false === strpos( $line, ':' ) ) {
				/* translators: %d: the number of a line. */
				throw Failure::in_field( 'headers', sprintf( __( 'Line %d of the headers has no colon. Write each header as Name: value.', 'hookqueue' ), $index + 1 ) );
			}
			list( $name, $value ) = array_map( array( self::class, 'trim' ), explode( ':', $line, 2 ) );
			if ( self::has_curly_quotes( $line ) ) {
				/* translators: %d: the number of a line. */
				throw Failure::in_field( 'headers', sprintf( __( 'Line %d of the headers has curly quotes. Remove them, or type straight ones.', 'hookqueue' ), $index + 1 ) );
			}
			if ( isset( $seen[ strtolower( $name ) ] ) ) {
				throw Failure::in_field( 'headers', __( 'Two headers have the same name. Keep one.', 'hookqueue' ) );
			}
			$seen[ strtolower( $name ) ] = true;
			$headers[ $name ]            = $value;
		}
		return (object) $headers;
	}

	/**
	 * @param string $field "filter" or "payload".
	 * @return object|null Null for no text.
	 */
	public static function json_object( string $field, string $text ): ?object {
		$value = json_decode( $text ) ?? json_decode( (string) preg_replace( array( '/[“”]/u', '/\p{Zs}/u' ), array( '"', ' ' ), $text ) );
		if ( '' !== $text && ! is_object( $value ) ) {
			$problem = 'filter' === $field ? __( 'The filter is not a JSON object.', 'hookqueue' ) : __( 'The payload is not a JSON object.', 'hookqueue' );
			throw Failure::in_field( $field, $problem . ' ' . __( 'Check its double quotes, commas and brackets. An example: {"data": {"post_type": "post"}}', 'hookqueue' ) );
		}
		return $value;
	}

	public static function has_curly_quotes( string $text ): bool {
		return (bool) preg_match( '/[“”‘’]/u', $text );
	}
}
