<?php

declare( strict_types = 1 );

namespace Hookqueue\WooCommerce;

use DateTimeInterface;
use Hookqueue\Events\Subject;
use Hookqueue\Settings;

/**
 * An order or a product. For receivers, one that goes to the trash is deleted, and one that comes back has only changed.
 */
abstract class Record extends Subject {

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
	protected function is_wanted(): bool {
		return Settings::sends_any( static::NAME ) && did_action( 'woocommerce_after_register_post_type' );
	}

	protected function time( ?DateTimeInterface $time ): ?string {
		return $time ? gmdate( 'Y-m-d\TH:i:s\Z', $time->getTimestamp() ) : null;
	}
}
