<?php

declare( strict_types = 1 );

namespace Hookqueue\WooCommerce;

use Hookqueue\Database\Sql;
use Hookqueue\Database\Write;
use Hookqueue\Events\Field;
use Hookqueue\Events\Post_Terms;
use Hookqueue\Site;

/**
 * Products and their variations, of any status. They are posts, and WooCommerce changes their stock with plain SQL.
 */
final class Products extends Record {

	public const NAME = 'woocommerce.product';

	private const POST_TYPES = array( 'product', 'product_variation' );

	private const COLUMNS = array( 'post_type', 'post_status', 'post_title', 'post_name', 'post_parent', 'post_content', 'post_excerpt', 'post_date_gmt' );

	private const META_KEYS = array( '_sku', '_price', '_regular_price', '_sale_price', '_manage_stock', '_stock', '_stock_status', '_weight', '_thumbnail_id' );

	private const PLACEHOLDERS = array( 'auto-draft', 'importing' );

	public function touched( Write $write ): array {
		return array_filter( $this->written_by( $write ), array( $this, 'may_be_product' ) );
	}

	public function is_created_by( Write $write ): bool {
		return $write->inserts_into( 'posts' ) && in_array( $write->value( 'post_type' ), self::POST_TYPES, true );
	}

	protected function load( array $ids ): array {
		global $wpdb;

		$posts = Sql::rows( "SELECT * FROM $wpdb->posts WHERE ID IN " . Sql::in( $ids ) . ' AND post_type IN ' . Sql::in( self::POST_TYPES ) );
		update_post_cache( $posts );
		update_postmeta_cache( array_column( $posts, 'ID' ) );
		Sql::check();
		Post_Terms::load( $posts );
		return array_map( 'intval', array_column( $posts, 'ID' ) );
	}

	protected function state( int $id ): ?array {
		$product = Sql::found( fn() => wc_get_product( $id ) );
		return $product && ! in_array( $product->get_status( 'edit' ), self::PLACEHOLDERS, true ) ? $this->fields( $product ) : null;
	}

	/**
	 * In the context `edit`, values do not depend on who is shopping.
	 */
	protected function fields( object $product ): array {
		return array(
			'product_type'      => $product->get_type(),
			'status'            => $product->get_status( 'edit' ),
			'parent'            => $product->get_parent_id( 'edit' ),
			'name'              => Field::text( $product->get_name( 'edit' ) ),
			'slug'              => $product->get_slug( 'edit' ),
			'url'               => 'publish' === $product->get_status( 'edit' ) ? Site::on_main_address( $product->get_permalink() ) : null,
			'sku'               => Field::text( $product->get_sku( 'edit' ) ),
			'price'             => (string) $product->get_price( 'edit' ),
			'regular_price'     => (string) $product->get_regular_price( 'edit' ),
			'sale_price'        => (string) $product->get_sale_price( 'edit' ),
			'manage_stock'      => (bool) $product->get_manage_stock( 'edit' ),
			'stock_quantity'    => $product->get_stock_quantity( 'edit' ),
			'stock_status'      => $product->get_stock_status( 'edit' ),
			'weight'            => (string) $product->get_weight( 'edit' ),
			'description'       => $product->get_description( 'edit' ),
			'short_description' => $product->get_short_description( 'edit' ),
			'category_ids'      => $product->get_category_ids( 'edit' ),
			'tag_ids'           => $product->get_tag_ids( 'edit' ),
			'featured_media'    => (int) $product->get_image_id( 'edit' ) ?: null,
			'created_at'        => $this->time( $product->get_date_created( 'edit' ) ),
			'modified_at'       => $this->time( $product->get_date_modified( 'edit' ) ),
		);
	}

	/**
	 * @return int[]
	 */
	private function written_by( Write $write ): array {
		if ( $write->changes( 'posts', self::COLUMNS ) ) {
			return $write->ids( 'id', array( 'post_type' => self::POST_TYPES ) );
		}
		return 'term_relationships' === $write->table ? $write->ids( 'object_id' ) : $write->meta_owners( 'post', self::META_KEYS );
	}

	/**
	 * Spares the save of any other post a query.
	 */
	private function may_be_product( int $id ): bool {
		$cached = wp_cache_get( $id, 'posts' );
		return ! $cached || in_array( $cached->post_type, self::POST_TYPES, true );
	}
}
