<?php

declare( strict_types = 1 );

namespace Hookqueue\Sweeps;

use Hookqueue\Database\Sql;
use Hookqueue\Database\Write;
use Hookqueue\Events\Posts;

/**
 * Core changes some things of many posts in one statement: their author when a user is deleted, their parent when
 * a page is, and their meta when a file or a key is. Only those are read while the request waits.
 */
final class Many_Posts extends Dependency {

	public const NAME = 'many_posts';

	public function touched( Write $write ): array {
		$ids = Posts::written_by( $write );
		return count( $ids ) > Posts::FEW ? $ids : array();
	}

	public function states( array $ids ): array {
		global $wpdb;

		$query  = "SELECT ID AS id, post_parent AS parent, post_name, post_author FROM $wpdb->posts WHERE ID IN";
		$keys   = Posts::meta_keys();
		$none   = array_fill_keys( $keys, array() );
		$states = array();
		foreach ( $this->lineages( $ids, $query ) as $id => $posts ) {
			$states[ $id ] = array(
				'posts' => $posts,
				'meta'  => array( $id => $none ),
			);
		}
		$rows = Sql::rows(
			"SELECT post_id, meta_key, meta_value FROM $wpdb->postmeta
			WHERE post_id IN " . Sql::in( array_keys( $states ) ) . ' AND meta_key IN ' . Sql::in( $keys ) . ' ORDER BY meta_id'
		);
		foreach ( $rows as $row ) {
			$states[ $row->post_id ]['meta'][ $row->post_id ][ $row->meta_key ][] = $row->meta_value;
		}
		return $states;
	}

	public function posts_query( array $before ): string {
		return "SELECT ID FROM {$GLOBALS['wpdb']->posts} WHERE ID IN " . Sql::in( array_keys( $before ) );
	}
}
