<?php

declare( strict_types = 1 );

namespace Hookqueue;

/**
 * A webhook or an event on its way to the engine.
 */
final class Message {

	public const WEBHOOK = 'webhooks';
	public const EVENT   = 'events';

	public string $kind;

	/**
	 * @var string JSON text, kept as text so that the bytes given are the bytes sent.
	 */
	public string $payload;

	/**
	 * @var array<string, mixed> The other fields, as the engine's API names them.
	 */
	public array $fields;

	/**
	 * @param array<string, mixed> $fields
	 */
	public function __construct( string $kind, string $payload, array $fields ) {
		$this->kind    = $kind;
		$this->payload = $payload;
		$this->fields  = $fields + array( 'idempotency_key' => bin2hex( random_bytes( 16 ) ) );
	}

	/**
	 * Gives plain ASCII, which survives a database of any character set.
	 */
	public function freeze(): string {
		return (string) wp_json_encode( array( $this->kind, $this->payload, $this->fields ) );
	}

	public static function thaw( string $frozen ): ?self {
		list( $kind, $payload, $fields ) = (array) json_decode( $frozen, true ) + array( null, null, null );

		$intact = in_array( $kind, array( self::WEBHOOK, self::EVENT ), true ) && is_string( $payload ) && is_array( $fields );
		return $intact ? new self( $kind, $payload, $fields ) : null;
	}

	/**
	 * The message as an item of a batch.
	 */
	public function to_json(): string {
		$fields = $this->fields;
		if ( isset( $fields['headers'] ) ) {
			$fields['headers'] = (object) $fields['headers'];
		}
		return substr( (string) wp_json_encode( $fields ), 0, -1 ) . ',"payload":' . $this->payload . '}';
	}

	public function title(): string {
		return $this->fields['type'] ?? $this->fields['url'] ?? 'WooCommerce: ' . ( $this->fields['headers']['X-WC-Webhook-Topic'] ?? '' );
	}
}
