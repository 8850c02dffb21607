<?php

declare( strict_types = 1 );

namespace Hookqueue\Admin;

use Hookqueue\Database\Sql;
use Hookqueue\Settings;

/**
 * Finds what is on the site now by a part of its name.
 */
final class Site_Objects {

	/**
	 * @param string $kind Such as "post"; empty for any.
	 * @return string[] Such as "post:12", the newest of each kind first.
	 */
	public static function named( string $kind, string $words, int $limit ): array {
		$lookups = array(
			'post'    => fn(): array => array_filter( array( url_to_postid( $words ) ) ) ?: self::titled( Settings::post_types(), $words, $limit ),
			'product' => fn(): array => self::titled( array( 'product' ), $words, $limit ),
			'media'   => fn(): array => self::titled( array( 'attachment' ), $words, $limit ),
			'user'    => fn(): array => self::users( $words, $limit ),
		);
		// These would crowd a search of anything: a customer is a user too, and most words occur in some comment.
		if ( '' !== $kind ) {
			$lookups['customer'] = $lookups['user'];
			$lookups['comment']  = fn(): array => get_comments( "fields=ids&number=$limit&search=" . rawurlencode( $words ) );
			$lookups             = wp_array_slice_assoc( $lookups, array( $kind ) );
		}
		$objects = array();
		foreach ( $lookups as $name => $lookup ) {
			foreach ( $lookup() as $id ) {
				if ( ! Support::is_staff() || self::shows_to_staff( $name, (int) $id, $words ) ) {
					$objects[] = "$name:$id";
				}
			}
		}
		return $objects;
	}

	/**
	 * Letter by letter, a search would reveal what payloads leave out: a private title, or a commenter's e-mail and IP address.
	 */
	private static function shows_to_staff( string $kind, int $id, string $words ): bool {
		if ( 'comment' === $kind ) {
			$comment = get_comment( $id );
			return self::is_readable( (int) $comment->comment_post_ID ) && ! post_password_required( (int) $comment->comment_post_ID )
				&& false !== stripos( remove_accents( "$comment->comment_author $comment->comment_content" ), remove_accents( $words ) );
		}
		return in_array( $kind, array( 'user', 'customer' ), true ) || self::is_readable( $id );
	}

	private static function is_readable( int $post_id ): bool {
		return post_type_exists( get_post_type( $post_id ) ) && current_user_can( 'read_post', $post_id );
	}

	/**
	 * @param string[] $post_types
	 * @return string[] Ids.
	 */
	private static function titled( array $post_types, string $words, int $limit ): array {
		global $wpdb;

		if ( ! $post_types ) {
			return array();
		}
		// WordPress shows quotes and dashes otherwise than it stores them, and may store & as &amp;.
		$pattern = preg_replace( '/[\'"‘’“”&–—…]+/u', '%', $wpdb->esc_like( $words ) );
		$titles  = $wpdb->prepare( "post_title LIKE %s AND post_status <> 'auto-draft' ORDER BY ID DESC LIMIT %d", "%$pattern%", $limit );
		return $wpdb->get_col( "SELECT ID FROM $wpdb->posts WHERE post_type IN " . Sql::in( $post_types ) . " AND $titles" );
	}

	/**
	 * @return string[] Ids.
	 */
	private static function users( string $words, int $limit ): array {
		return get_users(
			array(
				'search'         => "*$words*",
				'search_columns' => array( 'user_login', 'user_email', 'display_name' ),
				'fields'         => 'ID',
				'orderby'        => 'ID',
				'order'          => 'DESC',
				'number'         => $limit,
			)
		);
	}
}
