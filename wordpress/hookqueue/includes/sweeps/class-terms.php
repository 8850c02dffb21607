<?php

declare( strict_types = 1 );

namespace Hookqueue\Sweeps;

use Hookqueue\Database\Sql;
use Hookqueue\Database\Write;

/**
 * A post shows the names and slugs of its terms. Its URL may hold their slugs, and those of their ancestors.
 */
final class Terms extends Dependency {

	public const NAME = 'terms';

	public function touched( Write $write ): array {
		$is_changed = $write->changes( 'terms', array( 'name', 'slug' ) ) || $write->changes( 'term_taxonomy', array( 'parent' ) );
		return $is_changed && 'update' === $write->verb ? $write->ids( 'term_id' ) : array();
	}

	public function states( array $ids ): array {
		global $wpdb;

		$query = "SELECT term_id AS id, parent, name, slug, taxonomy, term_taxonomy_id
			FROM $wpdb->terms JOIN $wpdb->term_taxonomy USING (term_id) WHERE term_id IN";
		return array_map( fn( array $terms ): array => compact( 'terms' ), $this->lineages( $ids, $query ) );
	}

	public function posts_query( array $before ): string {
		global $wpdb;

		$moved = $this->with_descendants( $this->with_new_path( $before ), "SELECT term_id FROM $wpdb->term_taxonomy WHERE parent IN" );
		// The URL of a post that has no category holds the default one.
		$default_has_moved  = in_array( (int) get_option( 'default_category' ), $moved, true );
		$urls_have_category = false !== strpos( (string) get_option( 'permalink_structure' ), '%category%' );
		if ( $default_has_moved && $urls_have_category ) {
			return "SELECT ID FROM $wpdb->posts WHERE post_type <> 'revision'";
		}
		$terms = Sql::ids( "SELECT term_taxonomy_id FROM $wpdb->term_taxonomy WHERE term_id IN " . Sql::in( array_merge( array_keys( $before ), $moved ) ) );
		return "SELECT DISTINCT ID FROM $wpdb->term_relationships JOIN $wpdb->posts ON ID = object_id WHERE term_taxonomy_id IN " . Sql::in( $terms );
	}

	/**
	 * @param array<int, array<string, mixed>> $before
	 * @return int[] Those of which more than the name has changed.
	 */
	private function with_new_path( array $before ): array {
		$now  = $this->states( array_keys( $before ) );
		$path = fn( ?array $state ): array => array_column( $state['terms'] ?? array(), 'slug' );
		return array_values( array_filter( array_keys( $before ), fn( int $id ): bool => $path( $before[ $id ] ) !== $path( $now[ $id ] ?? null ) ) );
	}
}
