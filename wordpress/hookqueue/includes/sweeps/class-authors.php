<?php

declare( strict_types = 1 );

namespace Hookqueue\Sweeps;

use Hookqueue\Database\Sql;
use Hookqueue\Database\Write;

/**
 * The URL of a post may hold its author's slug.
 */
final class Authors extends Dependency {

	public const NAME = 'authors';

	public function touched( Write $write ): array {
		return $write->changes( 'users', array( 'user_nicename' ) ) ? $write->ids( 'id' ) : array();
	}

	public function states( array $ids ): array {
		$query = "SELECT ID AS id, 0 AS parent, user_nicename FROM {$GLOBALS['wpdb']->users} WHERE ID IN";
		return array_map( fn( array $users ): array => compact( 'users' ), $this->lineages( $ids, $query ) );
	}

	public function posts_query( array $before ): string {
		return "SELECT ID FROM {$GLOBALS['wpdb']->posts} WHERE post_type <> 'revision' AND post_author IN " . Sql::in( array_keys( $before ) );
	}
}
