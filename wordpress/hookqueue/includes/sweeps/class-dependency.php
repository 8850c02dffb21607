<?php

declare( strict_types = 1 );

namespace Hookqueue\Sweeps;

use Hookqueue\Database\Sql;
use Hookqueue\Events\Announcer;
use Hookqueue\Events\Watched;
use Hookqueue\Settings;

/**
 * Something that shows in the payloads of any number of posts, such as a term. Its state is in the form that Past reads.
 */
abstract class Dependency extends Watched {

	/**
	 * @param array<int, array<string, mixed>> $before The former states of those that changed, by id.
	 * @return string A query for the `ID` of each post that may show one of them. It ends in a WHERE clause.
	 */
	abstract public function posts_query( array $before ): string;

	public function is_wanted(): bool {
		return Settings::sends( 'post.updated' );
	}

	/**
	 * @param array<int, array<string, mixed>> $before
	 * @return array<array<int, array<string, mixed>>> The same, in parts that are small enough to read for each batch of posts.
	 */
	public function sweeps( array $before ): array {
		return array_chunk( $before, Announcer::BATCH, true );
	}

	/**
	 * @param int[]  $ids
	 * @param string $query Gives the children of the ids that are added to its end.
	 * @return int[] The ids, and all below them.
	 */
	protected function with_descendants( array $ids, string $query ): array {
		$level = $ids;
		while ( $level ) {
			$level = array_diff( Sql::ids( "$query " . Sql::in( $level ) ), $ids );
			$ids   = array_merge( $ids, $level );
		}
		return $ids;
	}

	/**
	 * @param int[]  $ids
	 * @param string $query Gives the rows, with `id` and `parent`, of the ids that are added to its end.
	 * @return array<int, array<int, array<string, string>>> For each id that exists, its row and those of its ancestors, by id.
	 */
	protected function lineages( array $ids, string $query ): array {
		$rows  = array();
		$level = $ids;
		while ( $level ) {
			$found = array_column( array_map( 'get_object_vars', Sql::rows( "$query " . Sql::in( $level ) ) ), null, 'id' );
			$rows += $found;
			$level = array_keys( array_diff_key( array_flip( array_filter( array_column( $found, 'parent' ) ) ), $rows ) );
		}
		$lineages = array();
		foreach ( $ids as $id ) {
			for ( $at = $id; isset( $rows[ $at ] ) && ! isset( $lineages[ $id ][ $at ] ); $at = $rows[ $at ]['parent'] ) {
				$lineages[ $id ][ $at ] = $rows[ $at ];
			}
		}
		return $lineages;
	}
}
