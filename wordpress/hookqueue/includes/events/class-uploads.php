<?php

declare( strict_types = 1 );

namespace Hookqueue\Events;

use Hookqueue\Waker;
use WP_Post;
use WP_REST_Request;

/**
 * Since WordPress 7.1 the browser may scale an image itself, and send each size in a request of its own.
 * Until the last request the file carries a mark, with which Media takes it as not there yet.
 */
final class Uploads {

	public const UNFINISHED = '_hookqueue_unfinished';

	private const PATIENCE_SECONDS = 10 * MINUTE_IN_SECONDS;

	public function register(): void {
		add_action( 'rest_after_insert_attachment', array( $this, 'on_insert' ), 10, 3 );
		add_filter( 'wp_generate_attachment_metadata', array( $this, 'on_sizes' ), 10, 3 );
		add_action( Waker::HOOK, array( $this, 'give_up_waiting' ) );
	}

	/**
	 * @param WP_Post         $file
	 * @param WP_REST_Request $request
	 * @param bool            $is_new
	 */
	public function on_insert( $file, $request, $is_new = false ): void {
		if ( $is_new && false === $request['generate_sub_sizes'] && wp_attachment_is_image( $file ) ) {
			add_post_meta( $file->ID, self::UNFINISHED, time() );
		}
	}

	/**
	 * @param mixed  $metadata
	 * @param int    $id
	 * @param string $context `create` in the first request, and `update` in the last.
	 * @return mixed
	 */
	public function on_sizes( $metadata, $id = 0, $context = '' ) {
		if ( 'update' === $context ) {
			delete_post_meta( $id, self::UNFINISHED );
		}
		return $metadata;
	}

	/**
	 * The browser may have been closed. The file is in the library all the same.
	 */
	public function give_up_waiting(): void {
		global $wpdb;

		$ids = $wpdb->get_col( $wpdb->prepare( "SELECT post_id FROM $wpdb->postmeta WHERE meta_key = %s AND meta_value < %d", self::UNFINISHED, time() - self::PATIENCE_SECONDS ) );
		foreach ( $ids as $id ) {
			delete_post_meta( (int) $id, self::UNFINISHED );
		}
	}
}
