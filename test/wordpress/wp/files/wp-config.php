<?php
// All sites share one copy of WordPress, and so its compiled code. HQ_SITE names a site's own folder.
require getenv( 'HQ_SITE' ) . '/config.php';

$defaults = array(
	'DB_USER'                    => 'root',
	'DB_PASSWORD'                => '',
	'DB_CHARSET'                 => 'utf8mb4',
	'DB_COLLATE'                 => '',
	'AUTH_KEY'                   => 'a key, as every installed site has',
	'AUTH_SALT'                  => 'a salt, as every installed site has',
	'WP_CONTENT_DIR'             => getenv( 'HQ_SITE' ) . '/wp-content',
	'WP_DEFAULT_THEME'           => 'bare',
	'WP_ENVIRONMENT_TYPE'        => 'local',
	'FS_METHOD'                  => 'direct',
	'DISABLE_WP_CRON'            => true,
	'AUTOMATIC_UPDATER_DISABLED' => true,
	'WP_DEBUG'                   => true,
	'WP_DEBUG_DISPLAY'           => false,
	'WP_DEBUG_LOG'               => getenv( 'HQ_SITE' ) . '/debug.log',
);
foreach ( $defaults as $name => $value ) {
	defined( $name ) || define( $name, $value );
}
$table_prefix = HQ_PREFIX;

$_SERVER['HTTP_HOST']   ??= HQ_ADDRESS;
$_SERVER['SERVER_NAME'] ??= '127.0.0.1';
$_SERVER['REQUEST_URI'] ??= '/';

require ABSPATH . 'wp-settings.php';
