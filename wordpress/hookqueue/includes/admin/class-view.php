<?php

declare( strict_types = 1 );

namespace Hookqueue\Admin;

use const Hookqueue\FILE;

/**
 * Prints the templates in views/, and the small pieces that they share.
 */
final class View {

	private const TONES = array(
		'completed' => 'good',
		'active'    => 'good',
		'failed'    => 'bad',
		'disabled'  => 'bad',
	);

	/**
	 * @param array<string, mixed> $args What the template sees as $args.
	 */
	public static function show( string $name, array $args = array() ): void {
		require dirname( FILE ) . "/views/$name.php";
	}

	public static function notice( string $kind, string $text ): void {
		if ( '' !== $text ) {
			printf( '<div class="notice notice-%s inline"><p>%s</p></div>', esc_attr( $kind ), esc_html( $text ) );
		}
	}

	public static function status( string $status ): void {
		printf( '<span class="hookqueue-status hookqueue-%s">%s</span>', esc_attr( self::TONES[ $status ] ?? 'waiting' ), esc_html( Labels::status( $status ) ) );
	}

	/**
	 * @param string|int|null $time RFC 3339 or Unix time; shown in the site's zone.
	 */
	public static function time( $time ): void {
		$unix = is_string( $time ) ? strtotime( $time ) : $time;
		/* translators: a date and time in the format of PHP's date(). */
		echo esc_html( $unix > 0 ? (string) wp_date( __( 'M j, Y H:i:s', 'hookqueue' ), $unix ) : '—' );
	}

	/**
	 * Prints an API object's URL without any password in it.
	 *
	 * @param array<string, mixed> $item
	 */
	public static function url( array $item ): void {
		echo esc_html( (string) preg_replace( '#//[^/?\#]*@#', '//…@', (string) $item['url'], 1 ) );
	}

	/**
	 * @param string[] $titles
	 */
	public static function table_head( array $titles ): void {
		echo '<thead><tr>';
		foreach ( $titles as $title ) {
			printf( '<th scope="col">%s</th>', esc_html( $title ) );
		}
		echo '</tr></thead>';
	}
}
