<?php

declare( strict_types = 1 );

namespace Hookqueue\Sweeps;

use Hookqueue\Database\Fresh_Cache;
use WP_Post;
use WP_User;

/**
 * Puts rows as they were into a Fresh_Cache. WordPress then describes a post as it was before they changed.
 *
 * A state has any of `posts`, `terms` and `users`, each a list of rows by id, and `meta`: values by post and key.
 * That of a deleted term also has `relationships`: by post, the ids of its terms in that term's taxonomy.
 */
final class Past {

	/**
	 * @param array<array<string, array<int, array<string, mixed>>>> $states Where two have the same row, the first counts.
	 */
	public static function restore( array $states, Fresh_Cache $cache ): void {
		$rows = fn( string $kind ): array => array_replace( array(), ...array_reverse( array_column( $states, $kind ) ) );

		self::posts( $rows( 'posts' ), $cache );
		self::meta( $rows( 'meta' ), $cache );
		foreach ( $rows( 'terms' ) as $id => $row ) {
			$cache->set( $id, (object) ( array( 'term_id' => $id ) + $row ), 'terms' );
		}
		foreach ( array_filter( $states, fn( array $state ): bool => isset( $state['relationships'] ) ) as $id => $state ) {
			self::relationships( $state['terms'][ $id ]['taxonomy'], $state['relationships'], $cache );
		}
		foreach ( $rows( 'users' ) as $id => $row ) {
			$cache->set( $id, (object) ( array( 'ID' => $id ) + $row + (array) WP_User::get_data_by( 'id', $id ) ), 'users' );
		}
	}

	/**
	 * @param array<int, array<string, string>> $rows
	 */
	private static function posts( array $rows, Fresh_Cache $cache ): void {
		_prime_post_caches( array_keys( $rows ), false, false );
		foreach ( $rows as $id => $row ) {
			$former = array(
				'ID'          => $id,
				'post_parent' => (int) $row['parent'],
			) + array_diff_key( $row, array_flip( array( 'id', 'parent' ) ) );
			$cache->set( $id, (object) ( $former + get_object_vars( get_post( $id ) ?? new WP_Post( (object) array() ) ) ), 'posts' );
		}
	}

	/**
	 * @param array<int, string> $by_post
	 */
	private static function relationships( string $taxonomy, array $by_post, Fresh_Cache $cache ): void {
		_prime_term_caches( wp_parse_id_list( implode( ',', $by_post ) ), false );
		// Another of the terms may have been deleted since.
		$exists = fn( int $id ): bool => false !== $cache->get( $id, 'terms' );
		foreach ( $by_post as $post_id => $ids ) {
			$cache->set( $post_id, array_values( array_filter( wp_parse_id_list( $ids ), $exists ) ), "{$taxonomy}_relationships" );
		}
	}

	/**
	 * @param array<int, array<string, string[]>> $values
	 */
	private static function meta( array $values, Fresh_Cache $cache ): void {
		$present = update_postmeta_cache( array_keys( $values ) );
		foreach ( $values as $id => $former ) {
			$cache->set( $id, array_filter( $former + ( $present[ $id ] ?? array() ) ), 'post_meta' );
		}
	}
}
