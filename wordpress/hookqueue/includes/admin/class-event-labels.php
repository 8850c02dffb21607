<?php

declare( strict_types = 1 );

namespace Hookqueue\Admin;

/**
 * The built-in events in the user's language.
 */
final class Event_Labels {

	/**
	 * @return array<string, string> When each built-in event is published.
	 */
	public static function all(): array {
		return array(
			'post.published'   => __( 'A post is published, by hand or on schedule', 'hookqueue' ),
			'post.updated'     => __( 'A published post changes', 'hookqueue' ),
			'post.unpublished' => __( 'A published post becomes a draft or private', 'hookqueue' ),
			'post.trashed'     => __( 'A post is moved to the trash', 'hookqueue' ),
			'post.deleted'     => __( 'A post is deleted for good', 'hookqueue' ),
			'user.created'     => __( 'A user is added', 'hookqueue' ),
			'user.updated'     => __( 'A user’s name, email, website or role changes', 'hookqueue' ),
			'user.deleted'     => __( 'A user is deleted', 'hookqueue' ),
			'comment.created'  => __( 'A comment that is not spam arrives', 'hookqueue' ),
			'comment.updated'  => __( 'A comment is edited, approved or unapproved', 'hookqueue' ),
			'comment.deleted'  => __( 'A comment is trashed, deleted or marked as spam', 'hookqueue' ),
			'media.uploaded'   => __( 'A file is uploaded', 'hookqueue' ),
			'media.deleted'    => __( 'A file is deleted', 'hookqueue' ),
		);
	}
}
