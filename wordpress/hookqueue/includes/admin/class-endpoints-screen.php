<?php

declare( strict_types = 1 );

namespace Hookqueue\Admin;

use Hookqueue\Client;
use Hookqueue\Failure;
use Hookqueue\Input;

/**
 * The receivers that subscribe to events. They live in the engine.
 */
final class Endpoints_Screen extends Screen {

	public const SLUG = 'hookqueue-endpoints';

	private Client $client;

	/**
	 * The endpoint or test webhook that the action made.
	 */
	private int $made = 0;

	public function __construct( Client $client ) {
		$this->client = $client;
	}

	/**
	 * @return array<string, string|int> The query that shows an endpoint's secret.
	 */
	public static function reveal( int $id ): array {
		return array(
			'reveal'   => $id,
			'_wpnonce' => wp_create_nonce( "hookqueue_reveal_$id" ),
		);
	}

	public function title(): string {
		return __( 'Endpoints', 'hookqueue' );
	}

	protected function content(): void {
		$page = $this->client->get( '/v1/endpoints', array( 'cursor' => $this->query( 'cursor' ) ) );
		$id   = (int) $this->query( 'reveal' );
		if ( wp_verify_nonce( $this->query( '_wpnonce' ), "hookqueue_reveal_$id" ) ) {
			View::show( 'secret', $this->client->get( "/v1/endpoints/$id", array( 'reveal' => 'true' ) ) );
		}
		View::show( 'endpoints', $page + array( 'tenant' => $this->client->whoami()['tenant'] ) );
		View::show(
			'endpoint-form',
			array(
				'url'         => $this->posted( 'url' ),
				'description' => $this->posted( 'description' ),
				'event_types' => $this->posted_list( 'event_types' ),
				'other_types' => $this->posted( 'other_types' ),
			)
		);
	}

	protected function act( string $action ): string {
		$path = '/v1/endpoints/' . (int) $this->query( 'endpoint' );
		switch ( $action ) {
			case 'add':
				$this->made = (int) $this->client->post( '/v1/endpoints', $this->new_endpoint() )['id'];
				return __( 'Endpoint added.', 'hookqueue' );
			case 'test':
				$this->made = (int) $this->client->post( "$path/test" )['id'];
				return __( 'A test webhook is on its way.', 'hookqueue' );
			case 'pause':
				$this->client->post( "$path/pause" );
				return __( 'Endpoint paused. Its webhooks wait until you resume it.', 'hookqueue' );
			case 'resume':
				$this->client->post( "$path/resume" );
				return __( 'Endpoint resumed.', 'hookqueue' );
			case 'delete':
				$this->client->delete( $path );
				return __( 'Endpoint deleted.', 'hookqueue' );
		}
		throw new Failure( 'action', __( 'This screen has no such action.', 'hookqueue' ) );
	}

	protected function url_after( string $action ): string {
		if ( 'test' === $action ) {
			return Deliveries_Screen::url( array( 'webhook' => $this->made ) );
		}
		return self::url( 'add' === $action ? self::reveal( $this->made ) : array() );
	}

	/**
	 * @return array<string, mixed>
	 */
	private function new_endpoint(): array {
		return array_filter(
			array(
				'url'         => Input::url( $this->posted( 'url' ) ),
				'description' => $this->posted( 'description' ),
				'event_types' => array_merge( $this->posted_list( 'event_types' ), $this->posted_words( 'other_types' ) ),
			)
		);
	}
}
