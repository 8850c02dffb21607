<?php
/**
 * The stand-in's configuration, from the variables of the image wordpress.
 *
 * @package Hookqueue
 */

declare( strict_types=1 );

foreach ( array( 'DB_HOST', 'DB_NAME', 'DB_USER', 'DB_PASSWORD' ) as $name ) {
	define( $name, getenv( 'WORDPRESS_' . $name ) );
}
define( 'DB_CHARSET', 'utf8mb4' );
$table_prefix = getenv( 'WORDPRESS_TABLE_PREFIX' );
eval( getenv( 'WORDPRESS_CONFIG_EXTRA' ) ); // phpcs:ignore -- The official image does the same.

defined( 'ABSPATH' ) || define( 'ABSPATH', __DIR__ . '/' );
require_once ABSPATH . 'wp-settings.php';
