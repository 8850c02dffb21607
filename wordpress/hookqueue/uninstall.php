<?php
/**
 * Removes what the plugin stored. The engine's tables are the engine's, and stay.
 *
 * @package Hookqueue
 */

declare( strict_types = 1 );

defined( 'WP_UNINSTALL_PLUGIN' ) || exit;

require_once __DIR__ . '/includes/autoload.php';

( new Hookqueue\Installer() )->uninstall();
Hookqueue\Admin\Support::revoke_from_all();
