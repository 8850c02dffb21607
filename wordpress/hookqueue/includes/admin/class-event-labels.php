<?php

declare( strict_types = 1 );

namespace Hookqueue\Admin;

use Hookqueue\Settings;

/**
 * The built-in events in the user's language.
 */
final class Event_Labels {

	/**
	 * An event of a plugin that is off for now is listed only if it was chosen.
	 *
	 * @return array<string, string> When each built-in event is published.
	 */
	public static function all(): array {
		$forms   = array( 'form.submitted' => __( 'A visitor sends a form of Contact Form 7', 'hookqueue' ) );
		$offered = fn( string $plugin, array $labels ): array => defined( $plugin )
			? $labels
			: array_filter( $labels, array( Settings::class, 'sends' ), ARRAY_FILTER_USE_KEY );
		return self::of_wordpress() + $offered( 'WC_VERSION', self::of_woocommerce() ) + $offered( 'WPCF7_VERSION', $forms );
	}

	/**
	 * @return array<string, string>
	 */
	private static function of_woocommerce(): array {
		return array(
			'woocommerce.order.created'        => __( 'An order is placed', 'hookqueue' ),
			'woocommerce.order.status_changed' => __( 'An order gets another status', 'hookqueue' ),
			'woocommerce.order.updated'        => __( 'An order changes, but keeps its status', 'hookqueue' ),
			'woocommerce.order.deleted'        => __( 'An order is trashed or deleted', 'hookqueue' ),
			'woocommerce.product.created'      => __( 'A product is added', 'hookqueue' ),
			'woocommerce.product.updated'      => __( 'A product, its price or its stock changes', 'hookqueue' ),
			'woocommerce.product.deleted'      => __( 'A product is trashed or deleted', 'hookqueue' ),
			'woocommerce.customer.created'     => __( 'A customer gets an account', 'hookqueue' ),
			'woocommerce.customer.updated'     => __( 'A customer’s name, email or address changes', 'hookqueue' ),
			'woocommerce.customer.deleted'     => __( 'A customer is deleted', 'hookqueue' ),
		);
	}

	/**
	 * @return array<string, string>
	 */
	private static function of_wordpress(): array {
		return array(
			'post.published'   => __( 'A post is published, by hand or on schedule', 'hookqueue' ),
			'post.updated'     => __( 'A published post changes', 'hookqueue' ),
			'post.unpublished' => __( 'A published post becomes a draft or private', 'hookqueue' ),
			'post.trashed'     => __( 'A post is moved to the trash', 'hookqueue' ),
			'post.deleted'     => __( 'A post is deleted for good', 'hookqueue' ),
			'user.created'     => __( 'A user is added', 'hookqueue' ),
			'user.updated'     => __( 'A user’s name, email, website or role changes', 'hookqueue' ),
			'user.deleted'     => __( 'A user is deleted', 'hookqueue' ),
			'comment.created'  => __( 'A comment that is not spam arrives', 'hookqueue' ),
			'comment.updated'  => __( 'A comment is edited, approved or unapproved', 'hookqueue' ),
			'comment.deleted'  => __( 'A comment is trashed, deleted or marked as spam', 'hookqueue' ),
			'media.uploaded'   => __( 'A file is uploaded', 'hookqueue' ),
			'media.deleted'    => __( 'A file is deleted', 'hookqueue' ),
		);
	}
}
