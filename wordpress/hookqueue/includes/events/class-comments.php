<?php

declare( strict_types = 1 );

namespace Hookqueue\Events;

use Hookqueue\Database\Sql;
use Hookqueue\Database\Write;

/**
 * Comments. Spam and trash count as not existing, so a comment that is moved there is deleted for receivers.
 */
final class Comments extends Subject {

	public const NAME = 'comment';

	/**
	 * Plugins keep order notes and logs in the same table, under other types.
	 */
	private const TYPES = array( '', 'comment', 'review', 'pingback', 'trackback' );

	private const STATUSES = array(
		'1'            => 'approved',
		'0'            => 'pending',
		'post-trashed' => 'post-trashed',
	);

	private const COLUMNS = array(
		'comment_post_id',
		'comment_parent',
		'comment_type',
		'comment_approved',
		'user_id',
		'comment_author',
		'comment_author_url',
		'comment_content',
		'comment_date_gmt',
	);

	private const WORDS = array( 'author_name', 'author_url', 'content' );

	public function touched( Write $write ): array {
		return $write->changes( 'comments', self::COLUMNS ) && ! $this->follows_its_post( $write ) ? $write->ids( 'comment_id' ) : array();
	}

	public function is_created_by( Write $write ): bool {
		return $write->inserts_into( 'comments' ) && in_array( (string) $write->value( 'comment_type' ), self::TYPES, true );
	}

	public function data( ?array $before, ?array $after ): array {
		$data = $after ?? array_merge( $before, array( 'status' => 'deleted' ) );
		return $after && $this->is_open_to_visitors( $data['post_id'] ) ? $data : array_merge( $data, array_fill_keys( self::WORDS, null ) );
	}

	protected function load( array $ids ): array {
		global $wpdb;

		$comments = Sql::rows( "SELECT * FROM $wpdb->comments WHERE comment_ID IN " . Sql::in( $ids ) );
		update_comment_cache( $comments, false );
		return array_map( 'intval', array_column( $comments, 'comment_ID' ) );
	}

	protected function state( int $id ): ?array {
		$comment = get_comment( $id );
		if ( ! $comment || ! isset( self::STATUSES[ $comment->comment_approved ] ) || ! in_array( $comment->comment_type, self::TYPES, true ) ) {
			return null;
		}
		return array(
			'post_id'      => (int) $comment->comment_post_ID,
			'parent'       => (int) $comment->comment_parent,
			'comment_type' => $comment->comment_type ?: 'comment',
			'status'       => self::STATUSES[ $comment->comment_approved ],
			'user_id'      => (int) $comment->user_id,
			'author_name'  => Field::text( $comment->comment_author ),
			'author_url'   => Field::text( $comment->comment_author_url ),
			'content'      => $comment->comment_content,
			'created_at'   => Field::time( $comment->comment_date_gmt ),
		);
	}

	/**
	 * All the comments of a post go to the trash with it, and come back with it. The post's own event says so.
	 */
	private function follows_its_post( Write $write ): bool {
		return 'post-trashed' === $write->value( 'comment_approved' ) || did_action( 'untrash_post_comments' ) > did_action( 'untrashed_post_comments' );
	}

	private function is_open_to_visitors( int $post_id ): bool {
		$post = $post_id > 0 ? get_post( $post_id ) : null;
		return $post && is_post_publicly_viewable( $post ) && '' === $post->post_password;
	}
}
