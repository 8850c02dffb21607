<?php
/**
 * Loads Hookqueue\Admin\Site_Health from admin/class-site-health.php, and so on.
 *
 * @package Hookqueue
 */

declare( strict_types = 1 );

defined( 'ABSPATH' ) || exit;

spl_autoload_register(
	static function ( string $name ): void {
		if ( 0 !== strpos( $name, 'Hookqueue\\' ) ) {
			return;
		}
		$path = strtolower( strtr( substr( $name, strlen( 'Hookqueue' ) ), '\\_', '/-' ) );
		$file = __DIR__ . substr_replace( $path, '/class-', (int) strrpos( $path, '/' ), 1 ) . '.php';
		if ( is_file( $file ) ) {
			require $file;
		}
	}
);
