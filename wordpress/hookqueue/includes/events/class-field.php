<?php

declare( strict_types = 1 );

namespace Hookqueue\Events;

use Hookqueue\Payload;
use JsonSerializable;
use WP_Term;
use WP_User;

/**
 * Turns values, as WordPress stores them, into those of a payload.
 */
final class Field {

	/**
	 * A custom field starts at the fourth of the 31 levels that a payload may have.
	 */
	private const CUSTOM_DEPTH = 26;

	/**
	 * WordPress stores `&` as `&amp;` in names, and in the titles of users who may not write HTML.
	 *
	 * @param mixed $stored
	 */
	public static function text( $stored ): string {
		return is_scalar( $stored ) ? html_entity_decode( (string) $stored, ENT_QUOTES | ENT_HTML5, 'UTF-8' ) : '';
	}

	public static function time( string $gmt ): ?string {
		return 0 === strpos( $gmt, '0000' ) ? null : strtr( $gmt, ' ', 'T' ) . 'Z';
	}

	/**
	 * @return array{id: int, slug: string, name: string}
	 */
	public static function term( WP_Term $term ): array {
		return array(
			'id'   => $term->term_id,
			'slug' => $term->slug,
			'name' => self::text( $term->name ),
		);
	}

	/**
	 * A custom field can hold anything, and must not cost the event. A post or a user, which holds a password,
	 * becomes its id, and what JSON cannot express becomes null.
	 *
	 * @param mixed    $value
	 * @param object[] $within The objects that hold this value, which it may refer back to.
	 * @return mixed
	 */
	public static function custom( $value, int $depth = 0, array $within = array() ) {
		if ( ! is_array( $value ) && 'object' !== gettype( $value ) ) {
			return is_float( $value ) && ! is_finite( $value ) ? null : $value;
		}
		if ( $depth >= self::CUSTOM_DEPTH || in_array( $value, $within, true ) ) {
			return null;
		}
		if ( $value instanceof JsonSerializable ) {
			return self::custom( $value->jsonSerialize(), $depth + 1, $within );
		}
		// A user has its password in `data`. The names of private properties start with a zero byte.
		$fields  = array_filter( (array) ( $value instanceof WP_User ? $value->data : $value ), fn( $name ): bool => 0 !== strpos( (string) $name, "\0" ), ARRAY_FILTER_USE_KEY );
		$allowed = array_diff_key( $fields, array_flip( Payload::SECRET_FIELDS ) );
		if ( count( $allowed ) < count( $fields ) && is_scalar( $fields['ID'] ?? null ) ) {
			return (int) $fields['ID'];
		}
		$within  = is_array( $value ) ? $within : array_merge( $within, array( $value ) );
		$allowed = array_map( fn( $child ) => self::custom( $child, $depth + 1, $within ), $allowed );
		return is_array( $value ) ? $allowed : (object) $allowed;
	}
}
