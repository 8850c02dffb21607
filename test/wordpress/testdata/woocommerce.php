<?php
// Stands in for WooCommerce: it fires the same hooks in the same order, and keeps orders and products as posts.

define( 'WC_VERSION', '0' );

abstract class Standin_Record {
	public $props = array();
	public $id;

	public function __construct( $id = 0 ) {
		$this->id = $id;
		if ( $id ) {
			$this->props           = array_map( 'maybe_unserialize', array_map( 'current', get_post_meta( $id ) ) );
			$this->props['status'] = get_post_status( $id );
			$this->props['_name']  = get_post( $id )->post_title;
		}
	}

	public function __call( $method, $args ) {
		$name = substr( $method, 3 );
		if ( 's' === $method[0] ) {
			$this->props[ $name ] = $args[0];
		}
		return $this->props[ $name ] ?? ( preg_match( '/(_ids|_codes|_items)$/', $name ) ? array() : null );
	}

	public function get_id() {
		return $this->id;
	}

	public function get_status() {
		return $this->props['status'] ?? static::STATUS;
	}

	public function set_status( $status ) {
		$this->props['status'] = $status;
	}

	public function save() {
		do_action( 'woocommerce_before_' . static::KIND . '_object_save', $this );
		$verb     = $this->id ? 'update' : 'new';
		$meta     = array_diff_key( $this->props, array( 'status' => 0 ) );
		$post     = array( 'ID' => $this->id, 'post_type' => static::TYPE, 'post_status' => $this->get_status(), 'post_title' => $this->get_name() ?? 'Order' );
		$this->id = wp_insert_post( $post + array( 'meta_input' => $meta ) );
		do_action( "woocommerce_{$verb}_" . static::KIND, $this->id, $this );
		return $this->id;
	}

	public function delete( $for_good = false ) {
		$for_good ? wp_delete_post( $this->id, true ) : wp_trash_post( $this->id );
	}
}

class WC_Order extends Standin_Record {
	const KIND   = 'order';
	const TYPE   = 'shop_order';
	const STATUS = 'pending';

	public function get_type() {
		return self::TYPE;
	}

	public function get_order_number() {
		return $this->id;
	}

	public function get_address( $kind ) {
		return array( 'first_name' => $this->props[ "_{$kind}_first_name" ] ?? '' );
	}

	public function get_edit_order_url() {
		return admin_url( "post.php?post=$this->id&action=edit" );
	}
}

class WC_Product extends Standin_Record {
	const KIND   = 'product';
	const TYPE   = 'product';
	const STATUS = 'publish';

	public function get_stock_quantity() {
		return (int) $this->get_stock();
	}

	public function set_stock_quantity( $quantity ) {
		$this->set_stock( $quantity );
	}
}

class WC_Product_Simple extends WC_Product {}

function wc_get_order( $id ) {
	return 'shop_order' === get_post_type( $id ) ? new WC_Order( $id ) : false;
}

function wc_get_product( $id ) {
	return 'product' === get_post_type( $id ) ? new WC_Product_Simple( $id ) : false;
}

function wc_get_price_decimals() {
	return 2;
}

function wc_update_product_stock( $id, $by, $way ) {
	$GLOBALS['wpdb']->query( "UPDATE wp_postmeta SET meta_value = meta_value - $by WHERE post_id = $id AND meta_key='_stock'" );
}

class WC_Webhook {
	public $id;
	public $props;

	public function __construct( $id = 0 ) {
		$this->id    = (int) $id;
		$this->props = (array) json_decode( (string) $GLOBALS['wpdb']->get_var( "SELECT props FROM wp_wc_webhooks WHERE webhook_id = $id" ), true );
	}

	public function __call( $method, $args ) {
		return $this->props[ substr( $method, 4 ) ] ?? '';
	}

	public function get_id() {
		return $this->id;
	}

	public function get_resource() {
		return strtok( $this->get_topic(), '.' );
	}

	public function set_props( $props ) {
		$this->props = $props + $this->props;
	}

	public function save() {
		global $wpdb;

		$action = $this->id ? 'woocommerce_webhook_updated' : 'woocommerce_new_webhook';
		$wpdb->replace( 'wp_wc_webhooks', array( 'webhook_id' => $this->id, 'props' => json_encode( $this->props ) ) );
		$this->id = $this->id ?: $wpdb->insert_id;
		do_action( $action, $this->id );
		return $this->id;
	}

	public function delete() {
		$GLOBALS['wpdb']->delete( 'wp_wc_webhooks', array( 'webhook_id' => $this->id ) );
		do_action( 'woocommerce_webhook_deleted', $this->id );
	}

	public function generate_signature( $body ) {
		return base64_encode( hash_hmac( apply_filters( 'woocommerce_webhook_hash_algorithm', 'sha256' ), $body, $this->get_secret(), true ) );
	}

	public function deliver( $id ) {
		$payload = apply_filters( 'woocommerce_webhook_payload', array( 'id' => $id, 'customer_note' => wc_get_order( $id )->get_customer_note(), 'a/é' => 1.0 ) );
		$request = array( 'method' => 'POST', 'user-agent' => 'Hookshot', 'body' => json_encode( $payload ), 'headers' => array( 'Content-Type' => 'application/json' ) );
		$request = apply_filters( 'woocommerce_webhook_http_args', $request, $id, $this->id );

		$request['headers'] += array(
			'X-WC-Webhook-Topic'     => $this->get_topic(),
			'X-WC-Webhook-Signature' => $this->generate_signature( $request['body'] ),
			'X-WC-Webhook-ID'        => $this->id,
		);
		wp_remote_request( $this->get_delivery_url(), $request );
		$this->save();
		do_action( 'woocommerce_webhook_delivery', $request );
	}
}

function wc_get_webhook( $id ) {
	$webhook = new WC_Webhook( $id );
	return $webhook->props ? $webhook : null;
}

add_action( 'woocommerce_deliver_webhook_async', fn( $id, $arg ) => wc_get_webhook( $id ) && wc_get_webhook( $id )->deliver( $arg ), 10, 2 );

add_action(
	'woocommerce_update_order',
	function ( $order_id ) {
		foreach ( array_map( 'wc_get_webhook', $GLOBALS['wpdb']->get_col( 'SELECT webhook_id FROM wp_wc_webhooks' ) ) as $webhook ) {
			if ( 'active' === $webhook->get_status() ) {
				$GLOBALS['wc_queued_webhooks'][] = array( 'webhook' => $webhook, 'arg' => $order_id );
			}
		}
	}
);

add_action(
	'shutdown',
	function () {
		foreach ( $GLOBALS['wc_queued_webhooks'] ?? array() as $due ) {
			update_option( 'scheduled', array( ...get_option( 'scheduled', array() ), array( $due['webhook']->id, $due['arg'] ) ) );
		}
	}
);

function run_scheduled_webhooks(): int {
	$scheduled = get_option( 'scheduled', array() );
	delete_option( 'scheduled' );
	return count( array_map( fn( $args ) => do_action( 'woocommerce_deliver_webhook_async', ...$args ), $scheduled ) );
}

add_action(
	'init',
	function () {
		register_post_type( 'product' );
		register_post_type( 'shop_order' );
		add_role( 'customer', 'Customer' );
		do_action( 'woocommerce_after_register_post_type' );
	}
);
