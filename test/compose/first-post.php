<?php
/**
 * Does in the WordPress container what its owner would do in a browser: install, activate the plugin, publish.
 *
 * @package Hookqueue
 */

declare( strict_types=1 );

$installing = 'install' === $argv[1];
define( 'WP_INSTALLING', $installing );
define( 'WP_HTTP_BLOCK_EXTERNAL', true );
define( 'WP_SITEURL', 'http://localhost' );
$_SERVER['HTTP_HOST'] = 'localhost';
require '/var/www/html/wp-load.php';
require_once ABSPATH . 'wp-admin/includes/upgrade.php';

add_filter( 'pre_wp_mail', '__return_true' );
if ( $installing ) {
	wp_install( 'Compose', 'admin', 'admin@example.com', false );
	exit;
}
if ( 'activate' === $argv[1] ) {
	exit( null === activate_plugin( 'hookqueue/hookqueue.php' ) ? 0 : 1 );
}
wp_insert_post(
	array(
		'post_title'  => 'Hello',
		'post_status' => 'publish',
	)
);
