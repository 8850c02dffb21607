<?php

declare( strict_types = 1 );

namespace Hookqueue\WooCommerce;

use DateTimeInterface;
use Hookqueue\Events\Subject;

/**
 * An order or a product. For receivers, one that goes to the trash is deleted, and one that comes back has only changed.
 */
abstract class Record extends Subject {

	/**
	 * @param object $record One of WooCommerce's objects.
	 * @return array<string, mixed>
	 */
	abstract protected function fields( object $record ): array;

	/**
	 * Asks the object, which may be in the middle of a save. What it loads meanwhile goes into a copy.
	 *
	 * @return array<string, mixed>
	 */
	public function describe_object( object $record ): array {
		return $this->identity( $record->get_id() ) + $this->fields( clone $record );
	}

	public function verb( ?array $before, ?array $after ): ?string {
		if ( null === $after || 'trash' === $after['status'] ) {
			return null === $before || 'trash' === $before['status'] ? null : 'deleted';
		}
		return parent::verb( $before, $after );
	}

	public function data( ?array $before, ?array $after ): array {
		if ( null === $after || 'trash' === $after['status'] ) {
			return array_merge( $before, array( 'status' => $after['status'] ?? 'deleted' ) );
		}
		return $after;
	}

	/**
	 * WooCommerce cannot read its objects until it has registered their types.
	 */
	public function is_wanted(): bool {
		return parent::is_wanted() && did_action( 'woocommerce_after_register_post_type' );
	}

	protected function time( ?DateTimeInterface $time ): ?string {
		return $time ? gmdate( 'Y-m-d\TH:i:s\Z', $time->getTimestamp() ) : null;
	}
}
