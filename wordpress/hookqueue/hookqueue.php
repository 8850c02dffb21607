<?php
/**
 * Plugin Name:       Hookqueue
 * Description:       Sends signed webhooks for posts, users, comments and media through a Hookqueue engine, without slowing the editor.
 * Version:           0.1.0
 * Requires at least: 6.1
 * Requires PHP:      7.4
 * License:           MIT
 * Text Domain:       hookqueue
 * Domain Path:       /languages
 * Update URI:        false
 *
 * @package Hookqueue
 */

declare( strict_types = 1 );

namespace Hookqueue;

defined( 'ABSPATH' ) || exit;

const FILE    = __FILE__;
const VERSION = '0.1.0';

require __DIR__ . '/includes/autoload.php';
require __DIR__ . '/includes/functions.php';

$GLOBALS['hookqueue'] = new Plugin();
$GLOBALS['hookqueue']->register();
