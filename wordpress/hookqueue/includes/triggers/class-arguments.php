<?php

declare( strict_types = 1 );

namespace Hookqueue\Triggers;

use DateTimeInterface;
use Hookqueue\Events\Comments;
use Hookqueue\Events\Field;
use Hookqueue\Events\Media;
use Hookqueue\Events\Posts;
use Hookqueue\Events\Users;
use Hookqueue\WooCommerce\Orders;
use Hookqueue\WooCommerce\Products;
use JsonSerializable;
use WC_Order;
use WC_Product;
use WP_Comment;
use WP_Post;
use WP_Term;
use WP_User;

/**
 * Turns whatever an action was given into JSON values of bounded size, without the fields that look like secrets.
 */
final class Arguments {

	private const DEPTH       = 8;
	private const ITEMS       = 200;
	private const TEXT_BYTES  = 64 * KB_IN_BYTES;
	private const TOTAL_BYTES = 128 * KB_IN_BYTES;

	/**
	 * What a value costs beside its text.
	 */
	private const VALUE_BYTES = 16;

	/**
	 * The short words must stand alone, or `passenger`, `keyword` and `resenha` would go too.
	 */
	private const SECRET_NAME = '/passw|passphrase|secrets?(?![a-z])|token|credential|authorization|cookie|nonce|(api|access|private|secret)key|card_?number
		|(?<![a-z])(pass|pwd|pw|key|auth|salt|hash|session|signature|pin|otp|cvv|cvc|senha|chave|segredo)s?(?![a-z])/x';

	/**
	 * Meta and the fields of forms often come as pairs: one of these says what the `value` beside it is.
	 */
	private const LABELS = array( 'key', 'meta_key', 'name', 'type' );
	private const VALUES = array( 'value', 'meta_value', 'raw_value' );

	/**
	 * The key in a link that resets a password, activates an account or confirms a request; and the key of an order.
	 */
	private const KEY_IN_TEXT = '/[?&;](confirm_)?key=\K[\w-]+|\bwc_order_[a-zA-Z\d]{13}\b/';

	private int $room       = self::TOTAL_BYTES;
	private bool $truncated = false;

	/**
	 * @param array<mixed> $args
	 * @return array{args: array<mixed>, truncated?: true}
	 */
	public static function describe( array $args ): array {
		$walk = new self();
		$args = array_map( fn( $value ) => $walk->value( $value, 1 ), array_slice( array_values( $args ), 0, self::ITEMS ) );
		return compact( 'args' ) + array_filter( array( 'truncated' => $walk->truncated ) );
	}

	/**
	 * @param mixed $value
	 * @return mixed
	 */
	private function value( $value, int $depth ) {
		$this->room -= self::VALUE_BYTES;
		if ( is_string( $value ) ) {
			return $this->text( $value );
		}
		if ( ! is_array( $value ) && ! is_object( $value ) ) {
			return is_int( $value ) || is_bool( $value ) || ( is_float( $value ) && is_finite( $value ) ) ? $value : null;
		}
		if ( $depth > self::DEPTH ) {
			$this->truncated = true;
			return null;
		}
		if ( is_array( $value ) ) {
			return $this->fields( $value, $depth );
		}
		if ( $value instanceof DateTimeInterface ) {
			return $value->format( DATE_RFC3339 );
		}
		if ( $value instanceof JsonSerializable ) {
			return $this->value( $value->jsonSerialize(), $depth + 1 );
		}
		return (object) $this->fields( $this->as_in_events( $value ) ?? get_object_vars( $value ), $depth );
	}

	/**
	 * @return array<string, mixed>|null Null for an object that is not one of WordPress's or WooCommerce's own.
	 */
	private function as_in_events( object $value ): ?array {
		if ( $value instanceof WP_Post ) {
			return ( 'attachment' === $value->post_type ? new Media() : new Posts() )->describe( (int) $value->ID );
		}
		if ( $value instanceof WP_User ) {
			return ( new Users() )->describe( (int) $value->ID );
		}
		if ( $value instanceof WP_Comment ) {
			return ( new Comments() )->describe( (int) $value->comment_ID );
		}
		if ( $value instanceof WP_Term ) {
			return array( 'object' => 'term' ) + Field::term( $value ) + array( 'taxonomy' => $value->taxonomy );
		}
		if ( $value instanceof WC_Order ) {
			return ( new Orders() )->describe_object( $value );
		}
		return $value instanceof WC_Product ? ( new Products() )->describe_object( $value ) : null;
	}

	/**
	 * @param array<mixed> $fields
	 * @return array<mixed>
	 */
	private function fields( array $fields, int $depth ): array {
		if ( array_filter( self::LABELS, fn( string $label ): bool => $this->is_secret( $fields[ $label ] ?? null ) ) ) {
			$fields = array_diff_key( $fields, array_flip( self::VALUES ) );
		}
		$kept = array();
		foreach ( $fields as $name => $value ) {
			if ( count( $kept ) >= self::ITEMS || $this->room <= strlen( (string) $name ) ) {
				$this->truncated = true;
				break;
			}
			if ( ! $this->is_secret( $name ) ) {
				$kept[ is_int( $name ) ? $name : $this->text( $name ) ] = $this->value( $value, $depth + 1 );
			}
		}
		return $kept;
	}

	/**
	 * @param mixed $name
	 */
	private function is_secret( $name ): bool {
		if ( ! is_string( $name ) ) {
			return false;
		}
		$words = strtolower( (string) preg_replace( '/(?<=[a-z])(?=[A-Z])/', '_', $name ) );
		return 1 === preg_match( self::SECRET_NAME, $words );
	}

	/**
	 * Bytes that are not UTF-8, and a character that the cut has split, become U+FFFD.
	 */
	private function text( string $text ): string {
		$most = max( 0, min( self::TEXT_BYTES, $this->room ) );
		if ( strlen( $text ) > $most ) {
			$text            = substr( $text, 0, $most );
			$this->truncated = true;
		}
		$text        = preg_replace( self::KEY_IN_TEXT, '***', $text );
		$this->room -= strlen( $text );
		return (string) json_decode( (string) wp_json_encode( $text, JSON_INVALID_UTF8_SUBSTITUTE ) );
	}
}
