<?php

declare( strict_types = 1 );

namespace Hookqueue\Events;

use Hookqueue\Database\Sql;
use WP_Post;
use WP_Taxonomy;

/**
 * The `terms` of a post's payload.
 */
final class Post_Terms {

	/**
	 * @return array<string, array<array{id: int, slug: string, name: string}>>|null By each taxonomy that visitors can see.
	 */
	public static function of( WP_Post $post ): ?array {
		$is_visible = fn( WP_Taxonomy $taxonomy ): bool => $taxonomy->publicly_queryable || $taxonomy->show_in_rest;

		$terms = array();
		foreach ( array_keys( array_filter( get_object_taxonomies( $post, 'objects' ), $is_visible ) ) as $taxonomy ) {
			$found              = get_the_terms( $post, $taxonomy );
			$terms[ $taxonomy ] = is_array( $found ) ? array_map( array( Field::class, 'term' ), array_values( $found ) ) : array();
		}
		return $terms ?: null;
	}

	/**
	 * Does what update_object_term_cache() does, in one query. Call it within Fresh_Cache::read(): the terms lack
	 * their descriptions, which would make the database sort on disk.
	 *
	 * @param object[] $posts
	 */
	public static function load( array $posts ): void {
		// WordPress itself reads a taxonomy that has its own query arguments, such as another order.
		$is_plain   = fn( WP_Taxonomy $taxonomy ): bool => empty( $taxonomy->args );
		$taxonomies = array_filter( get_object_taxonomies( array_unique( array_column( $posts, 'post_type' ) ), 'objects' ), $is_plain );
		if ( ! $taxonomies ) {
			return;
		}
		$ids      = array_map( 'intval', array_column( $posts, 'ID' ) );
		$term_ids = array_fill_keys( array_keys( $taxonomies ), array_fill_keys( $ids, array() ) );
		foreach ( self::rows( $ids ) as $row ) {
			if ( isset( $taxonomies[ $row->taxonomy ] ) ) {
				$term_ids[ $row->taxonomy ][ $row->object_id ][] = (int) $row->term_id;
				unset( $row->object_id );
				wp_cache_add( (int) $row->term_id, $row, 'terms' );
			}
		}
		foreach ( $term_ids as $taxonomy => $by_post ) {
			wp_cache_add_multiple( $by_post, "{$taxonomy}_relationships" );
		}
	}

	/**
	 * @param int[] $post_ids
	 * @return object[]
	 */
	private static function rows( array $post_ids ): array {
		global $wpdb;

		return Sql::rows(
			"SELECT object_id, term_id, name, slug, term_taxonomy_id, taxonomy, parent, count
			FROM $wpdb->term_relationships JOIN $wpdb->term_taxonomy USING (term_taxonomy_id) JOIN $wpdb->terms USING (term_id)
			WHERE object_id IN " . Sql::in( $post_ids ) . ' ORDER BY name, term_id'
		);
	}
}
