<?php
/**
 * Plugin Name:       Hookqueue
 * Description:       Sends signed webhooks for posts, users, orders, forms and any action through a Hookqueue engine, which retries and logs them.
 * Author:            Hookqueue
 * Version:           0.2.0
 * Requires at least: 6.1
 * Requires PHP:      7.4
 * License:           MIT
 * License URI:       https://opensource.org/license/mit
 * Text Domain:       hookqueue
 * Domain Path:       /languages
 *
 * @package Hookqueue
 */

declare( strict_types = 1 );

namespace Hookqueue;

defined( 'ABSPATH' ) || exit;

const FILE    = __FILE__;
const VERSION = '0.2.0';

require __DIR__ . '/includes/autoload.php';
require __DIR__ . '/includes/functions.php';

$GLOBALS['hookqueue'] = new Plugin();
$GLOBALS['hookqueue']->register();

( new Privacy\Privacy( $GLOBALS['hookqueue'] ) )->register();

if ( defined( 'WP_CLI' ) && WP_CLI ) {
	\WP_CLI::add_command( 'hookqueue', new Cli\Command( $GLOBALS['hookqueue'] ) );
}
