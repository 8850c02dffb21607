<?php
// Keeps a test site from reaching anything but this machine.
add_filter( 'pre_wp_mail', '__return_true' );
add_filter( 'pre_option_show_avatars', '__return_zero' );
add_filter( 'pre_option_default_pingback_flag', '__return_zero' );
add_filter( 'pre_http_request', fn( $reply, $args, $url ) => '127.0.0.1' === parse_url( $url, PHP_URL_HOST ) ? $reply : new WP_Error( 'offline', 'offline' ), 1, 3 );

// Checking a real password hash would be most of the cost of a REST request.
add_filter(
	'determine_current_user',
	function ( $user ) {
		if ( ! isset( $_SERVER['HTTP_X_TEST_USER'] ) ) {
			return $user;
		}
		return (int) $_SERVER['HTTP_X_TEST_USER'];
	},
	30
);
