<?php

declare( strict_types = 1 );

namespace Hookqueue\Admin;

use const Hookqueue\FILE;

/**
 * Prints the templates in views/, and the small pieces that they share.
 */
final class View {

	private const TONES = array(
		'delivered'     => 'good',
		'active'        => 'good',
		'up'            => 'good',
		'not_sent'      => 'neutral',
		'untried'       => 'neutral',
		'not_delivered' => 'bad',
		'down'          => 'bad',
		'disabled'      => 'bad',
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

	public static function state( string $state ): void {
		printf( '<span class="hookqueue-status hookqueue-%s">%s</span>', esc_attr( self::TONES[ $state ] ?? 'waiting' ), esc_html( Labels::state( $state ) ) );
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
	 * Prints an API object's URL without a password or a chat's secret path.
	 *
	 * @param array<string, mixed> $item
	 */
	public static function url( array $item ): void {
		echo esc_html( Mask::url( (string) $item['url'] ) );
	}

	/**
	 * @param array<string, string> $labels By value.
	 */
	public static function options( array $labels, string $chosen ): void {
		foreach ( $labels as $value => $label ) {
			printf( '<option value="%s" %s>%s</option>', esc_attr( (string) $value ), selected( $chosen, $value, false ), esc_html( $label ) );
		}
	}

	/**
	 * Prints the hidden field by which the engine tells a double click from a second endpoint.
	 */
	public static function form_id(): void {
		printf( '<input type="hidden" name="form_id" value="%s">', esc_attr( wp_generate_uuid4() ) );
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
