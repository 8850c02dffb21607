<?php
// What the tests of true events use in every request.

add_filter( 'hookqueue_post_meta_keys', fn( $keys ) => array( ...$keys, 'price' ) );
add_action( 'init', fn() => register_post_status( 'archived', array( 'public' => true ) ) );

function publish( string $title, array $more = array() ): int {
	return wp_insert_post( $more + array( 'post_title' => $title, 'post_status' => 'publish', 'post_author' => 1 ) );
}

function edit( int $id, array $changes ): void {
	wp_update_post( array( 'ID' => $id ) + $changes );
}

// Has another request edit the post, and returns when that request has stored its events.
function edit_elsewhere( int $id, array $changes ): void {
	$args = array( 'timeout' => 40, 'headers' => array( 'X-Test-User' => 1 ), 'body' => $changes );
	200 === wp_remote_retrieve_response_code( wp_remote_post( home_url( "/index.php?rest_route=/wp/v2/posts/$id" ), $args ) ) or exit( 1 );
}

// Prepares a case, with no events.
function quietly( callable $work ) {
	add_filter( 'hookqueue_silence', '__return_true' );
	$result = $work();
	remove_filter( 'hookqueue_silence', '__return_true' );
	return $result;
}

// Has the database refuse the statements that match.
function failing( string $pattern, callable $work ): void {
	global $wpdb;

	$break = fn( $sql ) => preg_match( $pattern, $sql ) ? 'SELECT no_such_column' : $sql;
	// It comes after the plugin's filter, as a failure in the database does.
	add_filter( 'query', $break, PHP_INT_MAX );
	$wpdb->suppress_errors();
	$work();
	$wpdb->suppress_errors( false );
	remove_filter( 'query', $break, PHP_INT_MAX );
}

// The relay runs in the command itself once the site cannot call itself.
function relay_here(): void {
	add_filter( 'pre_http_request', fn( $reply, $args, $url ) => strpos( $url, 'admin-ajax' ) ? new WP_Error() : $reply, 10, 3 );
}

function break_down(): void {
	throw new RuntimeException( 'a broken filter' );
}
