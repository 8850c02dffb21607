<?php

declare( strict_types = 1 );

namespace Hookqueue\Admin;

/**
 * The values in an endpoint's form, and their way to and from the engine's API.
 */
final class Endpoint_Form {

	/**
	 * The fields that hold one text. `version` and `direct_only` are hidden.
	 */
	public const TEXTS = array( 'url', 'name', 'description', 'other_types', 'format', 'method', 'headers', 'filter', 'script', 'version', 'direct_only' );

	/**
	 * @var array<string, string>
	 */
	public array $texts;

	/**
	 * @var string[] Those that are ticked, and those typed in `other_types`.
	 */
	public array $event_types;

	/**
	 * @param array<string, string> $texts
	 * @param string[]              $ticked
	 */
	public function __construct( array $texts = array(), array $ticked = array() ) {
		$this->texts       = $texts + array_fill_keys( self::TEXTS, '' );
		$this->event_types = array_values( array_unique( array_merge( $ticked, Pasted::event_types( $this->texts['other_types'] ) ) ) );
	}

	/**
	 * @param array<string, mixed> $endpoint With its filter as JSON text.
	 */
	public static function of( array $endpoint ): self {
		$headers = array();
		foreach ( $endpoint['headers'] ?? array() as $name => $value ) {
			$headers[] = "$name: $value";
		}
		$texts = array( 'headers' => implode( "\n", $headers ) ) + wp_array_slice_assoc( $endpoint, self::TEXTS );
		// Each text is as the browser will send it back, or it would count as changed. A field of one line drops line ends.
		$texts['description'] = preg_replace( '/[\r\n]+/', ' ', $texts['description'] ?? '' );
		return new self( array_map( fn( $text ): string => Pasted::trim( (string) $text ), $texts ), $endpoint['event_types'] ?? array() );
	}

	/**
	 * The plugin finds such an endpoint by its name, and keeps its URL and description as they are in WooCommerce.
	 */
	public function follows_woocommerce(): bool {
		return $this->texts['direct_only'] && 0 === strpos( $this->texts['name'], 'woocommerce-' );
	}

	/**
	 * @return array<string, mixed> A new endpoint. With no format chosen, the URL tells it.
	 */
	public function to_create(): array {
		$settings           = $this->changes_from( new self( array( 'method' => 'POST' ) ) );
		$settings['url']    = Pasted::url( $this->texts['url'] );
		$settings['format'] = $this->texts['format'] ?: Chat::format_of( $settings['url'] );
		return array_filter( $settings );
	}

	/**
	 * The engine keeps whatever is not given, so a secret or a setting that was not touched stays as it is.
	 *
	 * @return array<string, mixed> The settings that differ.
	 */
	public function changes_from( self $saved ): array {
		$shown   = array( 'url', 'name', 'description', 'format', 'method', 'headers', 'script' );
		$changes = array();
		if ( ! $saved->texts['direct_only'] ) {
			$shown[] = 'filter';
			if ( array_diff( $this->event_types, $saved->event_types ) || array_diff( $saved->event_types, $this->event_types ) ) {
				$changes['event_types'] = $this->event_types;
			}
		}
		foreach ( array_diff_assoc( wp_array_slice_assoc( $this->texts, $shown ), $saved->texts ) as $name => $text ) {
			$changes[ $name ] = $this->parse( $name, $text );
		}
		return $changes;
	}

	/**
	 * @return string|object|null
	 */
	private function parse( string $name, string $text ) {
		switch ( $name ) {
			case 'url':
				return Pasted::url( $text );
			case 'headers':
				return Pasted::headers( $text );
			case 'filter':
				return Pasted::json_object( 'filter', $text );
		}
		return $text;
	}
}
