<?php

declare( strict_types = 1 );

namespace Hookqueue\Events;

use Hookqueue\Database\Sql;
use Hookqueue\Database\Write;
use Hookqueue\Settings;
use Hookqueue\Site;
use Hookqueue\Sweeps\Deleted_Terms;

/**
 * Posts of the chosen types. A payload tells no more than a visitor can see, or could until this change.
 */
final class Posts extends Subject {

	public const NAME = 'post';

	/**
	 * The posts of a statement that changes more than these are left to a sweep.
	 */
	public const FEW = 20;

	private const COLUMNS = array(
		'post_type',
		'post_status',
		'post_password',
		'post_author',
		'post_parent',
		'menu_order',
		'post_date',
		'post_date_gmt',
		'post_title',
		'post_name',
		'post_content',
		'post_excerpt',
	);

	private const BODY = array( 'content', 'excerpt', 'meta', 'featured_media' );

	private ?Deleted_Terms $deleted_terms;

	public function __construct( ?Deleted_Terms $deleted_terms = null ) {
		$this->deleted_terms = $deleted_terms;
	}

	/**
	 * @return string[] The meta that a payload shows.
	 */
	public static function meta_keys(): array {
		return array_merge( array( '_thumbnail_id' ), Settings::meta_keys() );
	}

	/**
	 * @return int[] All the posts whose row, terms or meta the statement may change.
	 */
	public static function written_by( Write $write ): array {
		if ( $write->changes( 'posts', self::COLUMNS ) ) {
			return self::saves_an_order( $write ) ? array() : $write->ids( 'id', array( 'post_type' => Settings::post_types() ) );
		}
		if ( 'term_relationships' === $write->table ) {
			return $write->ids( 'object_id' );
		}
		// Deleting a post starts with the meta that tells whether it was public before it was trashed.
		return 'postmeta' === $write->table ? $write->meta_owners( 'post', array_merge( self::meta_keys(), array( '_wp_trash_meta_status' ) ) ) : array();
	}

	/**
	 * WooCommerce may keep its orders as posts. Knowing them spares a checkout six queries.
	 */
	public static function saves_an_order( Write $write ): bool {
		if ( 'shop_order' !== $write->value( 'post_type' ) || in_array( 'shop_order', Settings::post_types(), true ) ) {
			return false;
		}
		$ids = $write->ids( 'id' );
		return 1 === count( $ids ) && 'shop_order' === ( wp_cache_get( $ids[0], 'posts' )->post_type ?? null );
	}

	public function touched( Write $write ): array {
		$ids      = self::written_by( $write );
		$is_swept = count( $ids ) > self::FEW || ( $this->deleted_terms && $this->deleted_terms->touched( $write ) );
		return $is_swept ? array() : $ids;
	}

	public function is_created_by( Write $write ): bool {
		return $write->inserts_into( 'posts' ) && in_array( $write->value( 'post_type' ) ?? 'post', Settings::post_types(), true );
	}

	public function verb( ?array $before, ?array $after ): ?string {
		$was = $before['status'] ?? null;
		$is  = $after['status'] ?? null;
		if ( $this->is_public( $is ) ) {
			return $this->is_public( $was ) ? parent::verb( $before, $after ) : 'published';
		}
		if ( null === $was || $was === $is ) {
			return null;
		}
		if ( null === $is ) {
			return 'deleted';
		}
		if ( 'trash' === $is ) {
			return 'trashed';
		}
		return $this->is_public( $was ) ? 'unpublished' : null;
	}

	public function data( ?array $before, ?array $after ): array {
		$is_public = $this->is_public( $after['status'] ?? null );
		// A post that is withdrawn is described as it was, which is how receivers know it.
		$data = $is_public ? $after : array_merge( $before, array( 'status' => $after['status'] ?? 'deleted' ) );
		if ( ! $is_public || $data['protected'] ) {
			$data = array_merge( $data, array_fill_keys( self::BODY, null ) );
		}
		if ( isset( $before['url'] ) && $before['url'] !== $data['url'] ) {
			$data['previous_url'] = $before['url'];
		}
		return $data;
	}

	protected function load( array $ids ): array {
		global $wpdb;

		$posts = Sql::rows( "SELECT * FROM $wpdb->posts WHERE ID IN " . Sql::in( $ids ) . ' AND post_type IN ' . Sql::in( Settings::post_types() ) );
		update_post_cache( $posts );

		$public = array_filter( $posts, fn( object $post ): bool => $this->is_public( $post->post_status ) );
		if ( $public ) {
			update_postmeta_cache( array_column( $public, 'ID' ) );
			Sql::check();
			Post_Terms::load( $public );
		}
		return array_map( 'intval', array_column( $posts, 'ID' ) );
	}

	protected function state( int $id ): ?array {
		$state = $this->outline( $id );
		if ( ! $state || ! $this->is_public( $state['status'] ) ) {
			return $state;
		}
		$post = get_post( $id );

		$state['url']            = Site::on_main_address( get_permalink( $post ) );
		$state['terms']          = Post_Terms::of( $post );
		$state['meta']           = $this->meta( $id );
		$state['featured_media'] = (int) Field::custom( get_post_meta( $id, '_thumbnail_id', true ) ) ?: null;
		return $state;
	}

	protected function guess( int $id ): ?array {
		return in_array( get_post_type( $id ), Settings::post_types(), true ) ? $this->outline( $id ) : null;
	}

	/**
	 * @return array<string, mixed>|null The state without the fields that pass through other plugins' filters.
	 */
	private function outline( int $id ): ?array {
		$post = get_post( $id );
		if ( ! $post || 'auto-draft' === $post->post_status ) {
			return null;
		}
		$is_public = $this->is_public( $post->post_status );
		$is_known  = $is_public || ( 'trash' === $post->post_status && $this->is_public( get_post_meta( $id, '_wp_trash_meta_status', true ) ) );
		return array(
			'post_type'      => $post->post_type,
			'status'         => $post->post_status,
			'protected'      => '' !== $post->post_password,
			'author'         => (int) $post->post_author,
			'parent'         => (int) $post->post_parent,
			'menu_order'     => (int) $post->menu_order,
			'published_at'   => Field::time( $post->post_date_gmt ),
			'modified_at'    => Field::time( $post->post_modified_gmt ),
			'title'          => $is_known ? Field::text( $post->post_title ) : null,
			'slug'           => $is_known ? preg_replace( '/__trashed$/', '', $post->post_name ) : null,
			'url'            => null,
			'terms'          => null,
			'content'        => $is_public ? $post->post_content : null,
			'excerpt'        => $is_public ? $post->post_excerpt : null,
			'meta'           => null,
			'featured_media' => null,
		);
	}

	/**
	 * @param mixed $status
	 */
	private function is_public( $status ): bool {
		return 'publish' === $status || ( is_string( $status ) && is_post_status_viewable( $status ) );
	}

	/**
	 * @return array<string, mixed>|null A key with several values gives a list.
	 */
	private function meta( int $id ): ?array {
		$meta = array();
		foreach ( Settings::meta_keys() as $key ) {
			$values = get_post_meta( $id, $key );
			if ( $values ) {
				$meta[ $key ] = Field::custom( 1 === count( $values ) ? reset( $values ) : $values );
			}
		}
		return $meta ?: null;
	}
}
