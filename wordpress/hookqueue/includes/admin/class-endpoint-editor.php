<?php

declare( strict_types = 1 );

namespace Hookqueue\Admin;

use Hookqueue\Client;
use Hookqueue\Failure;

/**
 * Carries an endpoint's form to the engine.
 */
final class Endpoint_Editor {

	private Client $client;

	public function __construct( Client $client ) {
		$this->client = $client;
	}

	public function read( int $id, bool $with_secrets = false ): Endpoint_Form {
		return Endpoint_Form::of( $this->client->get_with_json( 'filter', "/v1/endpoints/$id", array( 'reveal' => $with_secrets ? 'true' : '' ) ) );
	}

	/**
	 * @param array<string, mixed> $endpoint
	 * @param string               $form_id  Makes a double click add one endpoint.
	 * @return int The endpoint's id.
	 */
	public function add( array $endpoint, string $form_id ): int {
		try {
			return (int) $this->client->post( '/v1/endpoints', array_filter( $endpoint + array( 'idempotency_key' => $form_id ) ) )['id'];
		} catch ( Failure $failure ) {
			// The first release of the engine does not know the field.
			if ( '' !== $form_id && 'idempotency_key' === $failure->field && 422 === $failure->getCode() ) {
				return $this->add( $endpoint, '' );
			}
			throw $this->with_hint( $failure, $endpoint );
		}
	}

	public function save( int $id, Endpoint_Form $form ): void {
		$changes = $form->changes_from( $this->read( $id ) );
		if ( '' !== $form->texts['version'] ) {
			$changes['if_version'] = (int) $form->texts['version'];
		}
		try {
			$this->client->patch( "/v1/endpoints/$id", $changes );
		} catch ( Failure $failure ) {
			throw $this->with_hint( $failure, $changes );
		}
	}

	/**
	 * @param string $payload JSON; empty for the example of that type.
	 * @return array<string, mixed> The request that the endpoint would make with the form's values. Nothing is saved or sent.
	 */
	public function preview( int $id, Endpoint_Form $form, string $type, string $payload ): array {
		$changes = $form->changes_from( $this->read( $id ) );
		$payload = Pasted::json_object( 'payload', $payload );
		$event   = null === $payload ? ( new Catalogue( $this->client ) )->example( $type ) : compact( 'type', 'payload' );
		return $this->client->post( "/v1/endpoints/$id/preview", $event + $changes );
	}

	/**
	 * Curly quotes are right inside a text of the script, so they are blamed only when it does not compile.
	 *
	 * @param array<string, mixed> $settings
	 */
	private function with_hint( Failure $failure, array $settings ): Failure {
		if ( 'script' !== $failure->field || ! Pasted::has_curly_quotes( $settings['script'] ?? '' ) ) {
			return $failure;
		}
		return Failure::in_field( 'script', $failure->getMessage() . ' — ' . __( 'It has curly quotes. JavaScript needs straight ones.', 'hookqueue' ) );
	}
}
