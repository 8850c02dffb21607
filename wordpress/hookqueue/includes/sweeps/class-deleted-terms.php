<?php

declare( strict_types = 1 );

namespace Hookqueue\Sweeps;

use Hookqueue\Database\Sql;
use Hookqueue\Database\Write;
use Hookqueue\Events\Announcer;
use Hookqueue\Events\Posts;
use Hookqueue\Own_Work;

/**
 * WordPress deletes a term by taking it from each of its posts in turn. One query tells which terms those posts had,
 * and a sweep does the rest. Only the hooks tell such a deletion from a change of each post.
 */
final class Deleted_Terms extends Dependency {

	public const NAME = 'deleted_terms';

	/**
	 * @var array{site_id: int, term_id: int, state?: array<string, mixed>}|null The deletion that is under way.
	 */
	private ?array $deletion = null;

	public function register(): void {
		add_action( 'pre_delete_term', array( $this, 'start' ), PHP_INT_MAX );
		add_action( 'delete_term', array( $this, 'end' ), PHP_INT_MIN );
	}

	/**
	 * @param int|string $term_id
	 */
	public function start( $term_id ): void {
		$this->deletion = array(
			'site_id' => get_current_blog_id(),
			'term_id' => (int) $term_id,
		);
	}

	public function end(): void {
		$this->deletion = null;
	}

	/**
	 * The statements of a deletion take the term from one post, or give that post the default term.
	 */
	public function touched( Write $write ): array {
		if ( 'term_relationships' !== $write->table || get_current_blog_id() !== ( $this->deletion['site_id'] ?? null ) ) {
			return array();
		}
		$id = $this->deletion['term_id'];

		$this->deletion['state'] ??= Own_Work::attempt( fn(): ?array => $this->states( array( $id ) )[ $id ] ?? null ) ?? array();

		$state = $this->deletion['state'];
		$posts = $write->ids( 'object_id' );
		if ( count( $state['relationships'] ?? array() ) <= Posts::FEW || 1 !== count( $posts ) || ! isset( $state['relationships'][ $posts[0] ] ) ) {
			return array();
		}
		$takes_it = array( (int) $state['terms'][ $id ]['term_taxonomy_id'] ) === $write->ids( 'term_taxonomy_id' );
		return $takes_it || 'insert' === $write->verb ? array( $id ) : array();
	}

	public function former_states( array $ids ): array {
		return array( $this->deletion['term_id'] => $this->deletion['state'] );
	}

	public function states( array $ids ): array {
		$states = ( new Terms() )->states( $ids );
		foreach ( $states as $id => $state ) {
			$states[ $id ]['relationships'] = $this->relationships( $state['terms'][ $id ] );
		}
		return $states;
	}

	public function sweeps( array $before ): array {
		$sweeps = array();
		foreach ( $before as $id => $state ) {
			foreach ( array_chunk( $state['relationships'], Announcer::BATCH, true ) as $relationships ) {
				$sweeps[] = array( $id => compact( 'relationships' ) + $state );
			}
		}
		return $sweeps;
	}

	public function posts_query( array $before ): string {
		return "SELECT ID FROM {$GLOBALS['wpdb']->posts} WHERE ID IN " . Sql::in( array_keys( current( $before )['relationships'] ) );
	}

	/**
	 * @param array<string, string> $term
	 * @return array<int, string> For each post of the term, the ids of all its terms of that taxonomy, joined by commas.
	 */
	private function relationships( array $term ): array {
		global $wpdb;

		$rows = Sql::rows(
			$wpdb->prepare(
				"SELECT object_id, GROUP_CONCAT(term_id ORDER BY name, term_id) AS ids
				FROM $wpdb->term_relationships own JOIN $wpdb->term_relationships other USING (object_id)
				JOIN $wpdb->term_taxonomy t ON t.term_taxonomy_id = other.term_taxonomy_id JOIN $wpdb->terms USING (term_id)
				WHERE own.term_taxonomy_id = %d AND taxonomy = %s GROUP BY object_id",
				array( $term['term_taxonomy_id'], $term['taxonomy'] )
			)
		);
		return array_column( $rows, 'ids', 'object_id' );
	}
}
