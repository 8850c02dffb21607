<?php

declare( strict_types = 1 );

namespace Hookqueue\WooCommerce;

use Hookqueue\Events\Field;
use Hookqueue\Events\Users;

/**
 * The users who have the role `customer`, with their addresses. A guest is no customer.
 */
final class Customers extends Users {

	public const NAME = 'woocommerce.customer';

	private const SHIPPING = array( 'first_name', 'last_name', 'company', 'address_1', 'address_2', 'city', 'state', 'postcode', 'country', 'phone' );

	protected function meta_keys(): array {
		return array_merge( parent::meta_keys(), array_values( $this->address_keys( 'billing' ) ), array_values( $this->address_keys( 'shipping' ) ) );
	}

	protected function state( int $id ): ?array {
		$user = parent::state( $id );
		if ( ! $user || ! in_array( 'customer', $user['roles'], true ) ) {
			return null;
		}
		$read = fn( string $key ): string => Field::text( get_user_meta( $id, $key, true ) );
		return $user + array(
			'billing'  => array_map( $read, $this->address_keys( 'billing' ) ),
			'shipping' => array_map( $read, $this->address_keys( 'shipping' ) ),
		);
	}

	/**
	 * @return array<string, string> The meta keys, by field.
	 */
	private function address_keys( string $kind ): array {
		$fields = 'billing' === $kind ? array_merge( self::SHIPPING, array( 'email' ) ) : self::SHIPPING;
		return array_combine( $fields, array_map( fn( string $field ): string => "{$kind}_$field", $fields ) );
	}
}
