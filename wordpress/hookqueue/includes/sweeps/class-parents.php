<?php

declare( strict_types = 1 );

namespace Hookqueue\Sweeps;

use Hookqueue\Database\Sql;
use Hookqueue\Database\Write;
use Hookqueue\Events\Posts;
use Hookqueue\Settings;

/**
 * The URL of a page holds the slugs of its ancestors, whatever their types.
 */
final class Parents extends Dependency {

	public const NAME = 'parents';

	public function touched( Write $write ): array {
		$is_changed = $write->changes( 'posts', array( 'post_name', 'post_parent' ) );
		return $is_changed && ! Posts::saves_an_order( $write ) && ! $this->leaves_a_post_in_place( $write ) ? $write->ids( 'id' ) : array();
	}

	public function states( array $ids ): array {
		global $wpdb;

		$parents = Sql::ids( "SELECT ID FROM $wpdb->posts p WHERE {$this->has_children()} AND ID IN " . Sql::in( $ids ) );
		$query   = "SELECT ID AS id, post_parent AS parent, post_name FROM $wpdb->posts WHERE ID IN";
		return array_map( fn( array $posts ): array => compact( 'posts' ), $this->lineages( $parents, $query ) );
	}

	public function posts_query( array $before ): string {
		global $wpdb;

		$parents = $this->with_descendants( array_keys( $before ), "SELECT ID FROM $wpdb->posts p WHERE {$this->has_children()} AND post_parent IN" );
		return "SELECT ID FROM $wpdb->posts WHERE post_type IN {$this->types()} AND post_parent IN " . Sql::in( $parents );
	}

	/**
	 * Spares most saves a query. It trusts the cache, so it is only for the type `post`, which hardly ever has children.
	 */
	private function leaves_a_post_in_place( Write $write ): bool {
		$ids  = 'post' === $write->value( 'post_type' ) ? $write->ids( 'id' ) : array();
		$post = 1 === count( $ids ) ? wp_cache_get( $ids[0], 'posts' ) : null;
		return $post && $write->value( 'post_name' ) === $post->post_name && $write->value( 'post_parent' ) === (string) $post->post_parent;
	}

	private function has_children(): string {
		return "EXISTS (SELECT 1 FROM {$GLOBALS['wpdb']->posts} c WHERE c.post_parent = p.ID AND c.post_type NOT IN ('revision', 'attachment'))";
	}

	private function types(): string {
		return Sql::in( array_filter( Settings::post_types(), 'is_post_type_hierarchical' ) );
	}
}
