<?php

declare( strict_types = 1 );

namespace Hookqueue\WooCommerce;

use Hookqueue\Database\Sql;
use Hookqueue\Database\Write;
use Hookqueue\Events\Field;
use Hookqueue\Events\Watcher;
use Hookqueue\Site;
use WC_Order_Item_Product;

/**
 * Orders, in either of WooCommerce's stores. One that is still a draft at the checkout does not exist yet.
 *
 * Hooks say which order is about to change. Reading one in the middle of a save, as for posts, could make
 * WooCommerce copy it from one store to the other.
 */
final class Orders extends Record {

	public const NAME = 'woocommerce.order';

	/**
	 * An order starts as a post in both stores, if only to get its id.
	 */
	private const POST_TYPES = array( 'shop_order', 'shop_order_placehold' );

	private const DRAFTS = array( 'new', 'auto-draft', 'draft', 'checkout-draft' );

	public function register( Watcher $watcher ): void {
		$of_post  = fn( $id ) => 'shop_order' === get_post_type( $id ) ? $id : 0;
		$order_of = array(
			'woocommerce_before_order_object_save'        => fn( $order ) => $order->get_id(),
			'woocommerce_before_order_refund_object_save' => fn( $refund ) => $refund->get_parent_id(),
			'woocommerce_before_order_item_object_save'   => fn( $item ) => $item->get_order_id(),
			'woocommerce_before_delete_order_item'        => 'wc_get_order_id_by_order_item_id',
			'woocommerce_before_trash_order'              => 'intval',
			'woocommerce_before_delete_order'             => 'intval',
			'pre_post_update'                             => $of_post,
			'before_delete_post'                          => $of_post,
		);
		foreach ( $order_of as $action => $find ) {
			add_action( $action, fn( $subject ) => $this->is_wanted() && $watcher->note_now( $this, (int) $find( $subject ) ), PHP_INT_MIN );
		}
		// Deleting a refund fires only this beforehand.
		add_filter( 'woocommerce_pre_delete_order_refund', fn( $check, $refund ) => $this->before_refund_goes( $watcher, $check, $refund ), PHP_INT_MIN, 2 );
	}

	public function touched( Write $write ): array {
		return array();
	}

	public function is_created_by( Write $write ): bool {
		return $write->inserts_into( 'posts' ) && in_array( $write->value( 'post_type' ), self::POST_TYPES, true );
	}

	public function verb( ?array $before, ?array $after ): ?string {
		$verb = parent::verb( $before, $after );
		return 'updated' === $verb && $before['status'] !== $after['status'] ? 'status_changed' : $verb;
	}

	public function data( ?array $before, ?array $after ): array {
		$data = parent::data( $before, $after );
		return $before && $before['status'] !== $data['status'] ? $data + array( 'previous_status' => $before['status'] ) : $data;
	}

	protected function load( array $ids ): array {
		return $ids;
	}

	protected function state( int $id ): ?array {
		$order = Sql::found( fn() => wc_get_order( $id ) );
		return $order && 'shop_order' === $order->get_type() && ! in_array( $order->get_status(), self::DRAFTS, true ) ? $this->fields( $order ) : null;
	}

	protected function fields( object $order ): array {
		return array(
			'number'               => (string) $order->get_order_number(),
			'status'               => $order->get_status(),
			'currency'             => $order->get_currency(),
			'total'                => $this->amount( $order->get_total() ),
			'total_tax'            => $this->amount( $order->get_total_tax() ),
			'shipping_total'       => $this->amount( $order->get_shipping_total() ),
			'discount_total'       => $this->amount( $order->get_discount_total() ),
			'refunded_total'       => $this->amount( $order->get_total_refunded() ),
			'customer_id'          => $order->get_customer_id(),
			'customer_note'        => Field::text( $order->get_customer_note() ),
			'billing'              => array_map( array( Field::class, 'text' ), $order->get_address( 'billing' ) ),
			'shipping'             => array_map( array( Field::class, 'text' ), $order->get_address( 'shipping' ) ),
			'payment_method'       => $order->get_payment_method(),
			'payment_method_title' => Field::text( $order->get_payment_method_title() ),
			'transaction_id'       => $order->get_transaction_id(),
			'shipping_method'      => Field::text( $order->get_shipping_method() ),
			'coupon_codes'         => array_values( $order->get_coupon_codes() ),
			'line_items'           => array_map( array( $this, 'line_item' ), array_values( $order->get_items() ) ),
			'created_at'           => $this->time( $order->get_date_created() ),
			'paid_at'              => $this->time( $order->get_date_paid() ),
			'completed_at'         => $this->time( $order->get_date_completed() ),
			'modified_at'          => $this->time( $order->get_date_modified() ),
			'admin_url'            => Site::on_main_address( $order->get_edit_order_url() ),
		);
	}

	/**
	 * @param mixed $check
	 * @return mixed
	 */
	private function before_refund_goes( Watcher $watcher, $check, object $refund ) {
		if ( $this->is_wanted() ) {
			$watcher->note_now( $this, (int) $refund->get_parent_id() );
		}
		return $check;
	}

	/**
	 * @param WC_Order_Item_Product $item
	 * @return array<string, mixed>
	 */
	private function line_item( object $item ): array {
		return array(
			'id'           => $item->get_id(),
			'product_id'   => $item->get_product_id(),
			'variation_id' => $item->get_variation_id(),
			'sku'          => Field::text( get_post_meta( $item->get_variation_id(), '_sku', true ) ?: get_post_meta( $item->get_product_id(), '_sku', true ) ),
			'name'         => Field::text( $item->get_name() ),
			'quantity'     => $item->get_quantity(),
			'total'        => $this->amount( $item->get_total() ),
		);
	}

	/**
	 * @param string|float $amount
	 */
	private function amount( $amount ): string {
		return number_format( (float) $amount, wc_get_price_decimals(), '.', '' );
	}
}
