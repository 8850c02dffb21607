<?php

declare( strict_types = 1 );

namespace Hookqueue\Events;

use Hookqueue\Database\Sql;
use Hookqueue\Database\Write;
use Hookqueue\Site;
use WP_Post;

/**
 * Files in the media library.
 */
final class Media extends Subject {

	public const NAME = 'media';

	/**
	 * Deleting a file starts with these.
	 */
	private const META_KEYS = array( '_wp_attached_file', '_wp_attachment_metadata', '_wp_attachment_image_alt', Uploads::UNFINISHED );

	public function touched( Write $write ): array {
		return $write->changes( 'posts' ) ? $write->ids( 'id', array( 'post_type' => array( 'attachment' ) ) ) : $write->meta_owners( 'post', self::META_KEYS );
	}

	public function is_created_by( Write $write ): bool {
		return $write->inserts_into( 'posts' ) && 'attachment' === $write->value( 'post_type' );
	}

	public function verb( ?array $before, ?array $after ): ?string {
		if ( null === $before ) {
			return null === $after ? null : 'uploaded';
		}
		return null === $after ? 'deleted' : null;
	}

	protected function load( array $ids ): array {
		global $wpdb;

		$files = Sql::rows( "SELECT * FROM $wpdb->posts WHERE post_type = 'attachment' AND ID IN " . Sql::in( $ids ) );
		update_post_cache( $files );
		update_postmeta_cache( array_column( $files, 'ID' ) );
		Sql::check();
		return array_map( 'intval', array_column( $files, 'ID' ) );
	}

	protected function state( int $id ): ?array {
		$file = get_post( $id );
		// WordPress keeps the zip of a plugin that is being installed as a private attachment.
		if ( ! $file || 'attachment' !== $file->post_type || 'private' === $file->post_status || get_post_meta( $id, Uploads::UNFINISHED ) ) {
			return null;
		}
		$image  = (array) wp_get_attachment_metadata( $id );
		$sizes  = array_keys( $image['sizes'] ?? array() );
		$public = array(
			'title'   => Field::text( $file->post_title ),
			'caption' => $file->post_excerpt,
			'alt'     => Field::text( get_post_meta( $id, '_wp_attachment_image_alt', true ) ),
			'url'     => Site::on_main_address( wp_get_attachment_url( $id ) ),
			'sizes'   => array_combine( $sizes, array_map( fn( $size ) => Site::on_main_address( wp_get_attachment_image_url( $id, $size ) ), $sizes ) ) ?: null,
		);
		return array(
			'mime_type'   => $file->post_mime_type,
			'author'      => (int) $file->post_author,
			'post_id'     => (int) $file->post_parent,
			'width'       => $image['width'] ?? null,
			'height'      => $image['height'] ?? null,
			'uploaded_at' => Field::time( $file->post_date_gmt ),
		) + ( $this->is_in_hidden_post( $file ) ? array_fill_keys( array_keys( $public ), null ) : $public );
	}

	private function is_in_hidden_post( WP_Post $file ): bool {
		$post = $file->post_parent ? get_post( $file->post_parent ) : null;
		return $post && ( '' !== $post->post_password || 'private' === get_post_status( $file ) );
	}
}
