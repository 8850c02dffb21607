<?php
// Random changes through WordPress's functions, and the public state that they leave.

require_once ABSPATH . 'wp-admin/includes/user.php';

function any( array $choices ) {
	return $choices ? array_values( $choices )[ mt_rand( 0, count( $choices ) - 1 ) ] : 0;
}

// Now and then it gives an id that does not exist.
function any_id( string $query ): int {
	return mt_rand( 0, 19 ) ? (int) any( $GLOBALS['wpdb']->get_col( "$query ORDER BY 1" ) ) ?: 99999 : 99999;
}

function changes(): array {
	$word     = fn() => any( array( 'a', 'b', 'c', 'Salt & pepper', 'ação', "it's", '', 'x WHERE ID = 1' ) );
	$status   = fn() => any( array( 'publish', 'publish', 'publish', 'archived', 'draft', 'private', 'pending' ) );
	$post     = fn() => any_id( "SELECT ID FROM wp_posts WHERE post_type IN ('post', 'page') AND ID > 1" );
	$page     = fn() => any_id( "SELECT ID FROM wp_posts WHERE post_type = 'page'" );
	$file     = fn() => any_id( "SELECT ID FROM wp_posts WHERE post_type = 'attachment'" );
	$user     = fn() => any_id( 'SELECT ID FROM wp_users WHERE ID > 1' );
	$author   = fn() => (int) any( $GLOBALS['wpdb']->get_col( 'SELECT ID FROM wp_users ORDER BY ID' ) );
	$comment  = fn() => any_id( 'SELECT comment_ID FROM wp_comments' );
	$category = fn() => any_id( "SELECT term_id FROM wp_term_taxonomy WHERE taxonomy = 'category'" );
	$tag      = fn() => any_id( "SELECT term_id FROM wp_term_taxonomy WHERE taxonomy = 'post_tag'" );
	$meta     = fn() => any_id( "SELECT meta_id FROM wp_postmeta WHERE meta_key IN ('price', 'cost')" );
	$new_post = fn() => publish( $word(), array( 'post_status' => $status(), 'post_author' => $author(), 'post_category' => array( $category() ) ) );
	$new_page = fn() => publish( $word(), array( 'post_type' => 'page', 'post_parent' => any( array( 0, $page(), $page() ) ) ) );

	return array(
		$new_post,
		$new_post,
		$new_page,
		$new_page,
		fn() => edit( $post(), array( any( array( 'post_title', 'post_name', 'post_content', 'post_excerpt', 'post_password' ) ) => $word() ) ),
		fn() => edit( $post(), array( 'post_status' => $status() ) ),
		fn() => edit( $post(), array( 'post_date' => any( array( '2001-02-03 04:05:06', '2002-02-31 00:00:00' ) ), 'edit_date' => true ) ),
		fn() => edit( $page(), array( 'post_parent' => $page(), 'menu_order' => mt_rand( 0, 2 ) ) ),
		fn() => edit( $page(), array( 'post_name' => $word() ) ),
		fn() => wp_publish_post( $post() ),
		fn() => wp_trash_post( $post() ),
		fn() => wp_untrash_post( $post() ),
		fn() => wp_delete_post( $post(), true ),
		fn() => set_post_type( $post(), any( array( 'post', 'page', 'unchosen' ) ) ),
		fn() => wp_restore_post_revision( any_id( "SELECT ID FROM wp_posts WHERE post_type = 'revision'" ) ),
		fn() => add_post_meta( $post(), any( array( 'price', 'cost' ) ), $word() ),
		fn() => update_post_meta( $post(), 'price', $word() ),
		fn() => update_metadata_by_mid( 'post', $meta(), $word(), any( array( 'price', 'cost' ) ) ),
		fn() => delete_metadata_by_mid( 'post', $meta() ),
		fn() => delete_metadata( 'post', 0, 'price', $word(), true ),
		fn() => wp_insert_attachment( array( 'post_mime_type' => 'image/png' ), 'file.png' ),
		fn() => update_post_meta( $post(), '_thumbnail_id', $file() ),
		fn() => wp_delete_attachment( $file(), true ),
		fn() => wp_insert_term( $word(), 'category', array( 'parent' => any( array( 0, $category() ) ) ) ),
		fn() => wp_set_post_tags( $post(), array( $word(), $word() ), (bool) mt_rand( 0, 1 ) ),
		fn() => wp_set_object_terms( $post(), any( array( array(), array( $category(), $category() ) ) ), 'category' ),
		fn() => wp_update_term( $tag(), 'post_tag', array( any( array( 'name', 'slug' ) ) => $word() ) ),
		fn() => wp_update_term( $category(), 'category', any( array( array( 'slug' => $word() ), array( 'parent' => $category() ) ) ) ),
		fn() => wp_delete_term( $tag(), 'post_tag' ),
		fn() => wp_delete_term( $category(), 'category' ),
		fn() => wp_insert_user( array( 'user_login' => 'u' . mt_rand( 0, 9 ), 'user_pass' => 'x', 'role' => 'author' ) ),
		fn() => wp_update_user( array( 'ID' => $user(), any( array( 'display_name', 'first_name', 'user_nicename' ) ) => $word() ) ),
		fn() => ( new WP_User( $user() ) )->set_role( any( array( 'editor', 'author' ) ) ),
		fn() => wp_delete_user( $user(), any( array( null, 1 ) ) ),
		fn() => wp_insert_comment( array( 'comment_post_ID' => 1, 'comment_content' => $word(), 'comment_parent' => $comment() ) ),
		fn() => wp_set_comment_status( $comment(), any( array( 'hold', 'approve', 'spam', 'trash' ) ) ),
		fn() => wp_delete_comment( $comment(), true ),
	);
}

function change_at_random( int $seed, int $steps ): void {
	global $wpdb;

	mt_srand( $seed );
	// Core complains of the bad input, and of its own stale cache.
	error_reporting( E_ERROR );
	add_filter( 'wp_hash_password_options', fn() => array( 'cost' => 4 ) );
	$changes = changes();
	$change  = fn() => any( $changes )();
	$ways    = array(
		function () use ( $change, $wpdb ) {
			$wpdb->query( 'START TRANSACTION' );
			$change();
			mt_rand( 0, 1 ) && hookqueue_flush();
			$change();
			$wpdb->query( any( array( 'COMMIT', 'ROLLBACK' ) ) );
		},
		function () use ( $change ) {
			wp_suspend_cache_invalidation( true );
			$change();
			wp_suspend_cache_invalidation( false );
		},
		fn() => failing( '/^' . any( array( 'INSERT INTO', 'UPDATE', 'DELETE FROM' ) ) . ' `?wp_(post|term|user|comment)/', $change ),
		'hookqueue_flush',
		'wp_cache_flush',
	);
	for ( $step = 0; $step < $steps; $step++ ) {
		try {
			mt_rand( 0, 2 ) ? $change() : any( $ways )();
		} catch ( Error $error ) {
			$wpdb->query( 'ROLLBACK' );
		}
	}
}

// What a new request finds, by object and id. It uses none of the plugin's code.
function public_state(): array {
	global $wpdb;

	wp_cache_flush();
	error_reporting( E_ERROR );
	$text  = fn( $stored ) => html_entity_decode( $stored, ENT_QUOTES );
	$state = array();
	foreach ( $wpdb->get_col( "SELECT ID FROM wp_posts WHERE post_type IN ('post', 'page') AND post_status IN ('publish', 'archived')" ) as $id ) {
		$post   = get_post( $id );
		$open   = '' === $post->post_password;
		$prices = get_post_meta( $id, 'price' );
		$terms  = fn( $taxonomy ) => array_map(
			fn( $term ) => array( 'id' => (int) $term->term_id, 'slug' => $term->slug, 'name' => $text( $term->name ) ),
			$wpdb->get_results( "SELECT * FROM wp_term_relationships JOIN wp_term_taxonomy USING (term_taxonomy_id) JOIN wp_terms USING (term_id)
				WHERE object_id = $id AND taxonomy = '$taxonomy' ORDER BY name, term_id" )
		);

		$state[ "post $id" ] = array(
			'post_type'      => $post->post_type,
			'status'         => $post->post_status,
			'protected'      => ! $open,
			'author'         => (int) $post->post_author,
			'parent'         => $post->post_parent,
			'menu_order'     => $post->menu_order,
			'title'          => $text( $post->post_title ),
			'slug'           => preg_replace( '/__trashed$/', '', $post->post_name ),
			'url'            => get_permalink( $post ),
			'terms'          => 'post' === $post->post_type ? array( 'category' => $terms( 'category' ), 'post_tag' => $terms( 'post_tag' ), 'post_format' => array() ) : null,
			'content'        => $open ? $post->post_content : null,
			'excerpt'        => $open ? $post->post_excerpt : null,
			'meta'           => $open && $prices ? array( 'price' => count( $prices ) > 1 ? $prices : $prices[0] ) : null,
			'featured_media' => $open ? ( (int) get_post_meta( $id, '_thumbnail_id', true ) ?: null ) : null,
		);
	}
	foreach ( get_users() as $user ) {
		$state[ "user $user->ID" ] = array( 'display_name' => $text( $user->display_name ), 'first_name' => $text( $user->first_name ), 'roles' => array_values( $user->roles ) );
	}
	foreach ( $wpdb->get_results( "SELECT * FROM wp_comments WHERE comment_approved IN ('0', '1')" ) as $comment ) {
		$state[ "comment $comment->comment_ID" ] = array( 'parent' => (int) $comment->comment_parent, 'status' => $comment->comment_approved ? 'approved' : 'pending' );
	}
	foreach ( $wpdb->get_results( "SELECT * FROM wp_posts WHERE post_type = 'attachment'" ) as $file ) {
		$state[ "media $file->ID" ] = array( 'mime_type' => $file->post_mime_type );
	}
	return $state;
}
