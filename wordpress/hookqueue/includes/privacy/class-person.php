<?php

declare( strict_types = 1 );

namespace Hookqueue\Privacy;

use Hookqueue\Site;

/**
 * Whose data is asked for. A payload is theirs if it has their e-mail address as a whole value, as the engine's filter
 * `value` has it, or if it is about their account, order or comment, which may carry another address or none.
 */
final class Person {

	/**
	 * @var string[] Each names them, at any place in a payload.
	 */
	private array $values = array();

	/**
	 * @var array<array<string, string|int>> Each is the fields of `data` by which an event of this site is about them.
	 */
	private array $marks = array();

	public function __construct( string $email ) {
		// An empty or short value would match other people's data.
		if ( ! is_email( $email ) ) {
			return;
		}
		$this->values[] = $email;

		$user = get_user_by( 'email', $email );
		if ( $user ) {
			$this->mark( 'user', 'id', $user->ID );
			$this->mark( 'comment', 'user_id', $user->ID );
		}
		if ( $user && defined( 'WC_VERSION' ) ) {
			$this->mark( 'customer', 'id', $user->ID );
			$this->mark( 'order', 'customer_id', $user->ID );
			// In WooCommerce's own webhooks, a customer and their orders have this link.
			foreach ( array( 'v1', 'v2', 'v3' ) as $version ) {
				$this->values[] = rest_url( "/wc/$version/customers/$user->ID" );
			}
		}
		foreach ( get_comments( 'status=any&orderby=comment_ID&author_email=' . rawurlencode( $email ) ) as $comment ) {
			if ( ! $user || $user->ID !== (int) $comment->user_id ) {
				$this->mark( 'comment', 'id', (int) $comment->comment_ID );
			}
		}
	}

	/**
	 * @return array<array<string, string|string[]>> The engine's filters that together find all that is theirs.
	 */
	public function filters(): array {
		$filters = array_map( fn( string $value ): array => compact( 'value' ), $this->values );
		foreach ( $this->marks as $mark ) {
			$paths     = array_map( fn( string $name ): string => "data.$name=$mark[$name]", array_keys( $mark ) );
			$filters[] = array( 'payload' => array_merge( $paths, array( 'site=' . Site::url() ) ) );
		}
		return $filters;
	}

	/**
	 * @param mixed $payload Decoded into arrays.
	 */
	public function owns( $payload ): bool {
		if ( is_array( $payload ) && Site::url() === ( $payload['site'] ?? null ) && is_array( $payload['data'] ?? null ) ) {
			foreach ( $this->marks as $mark ) {
				if ( ! array_diff_assoc( $mark, array_filter( $payload['data'], 'is_scalar' ) ) ) {
					return true;
				}
			}
		}
		return $this->is_named_in( $payload );
	}

	/**
	 * @param mixed $value
	 */
	private function is_named_in( $value ): bool {
		if ( is_string( $value ) ) {
			$json = json_decode( $value, true );
			return is_array( $json ) ? $this->is_named_in( $json ) : in_array( strtolower( trim( $value ) ), array_map( 'strtolower', $this->values ), true );
		}
		return is_array( $value ) && array_filter( $value, array( $this, 'is_named_in' ) );
	}

	private function mark( string $kind, string $field, int $id ): void {
		$this->marks[] = array(
			'object' => $kind,
			$field   => $id,
		);
	}
}
