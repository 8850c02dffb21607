<?php

declare( strict_types = 1 );

namespace Hookqueue\Admin;

use Hookqueue\Client;
use Hookqueue\Failure;
use Hookqueue\Settings;

/**
 * The receivers that subscribe to events. They live in the engine.
 */
final class Endpoints_Screen extends Screen {

	public const SLUG = 'hookqueue-endpoints';

	private Client $client;
	private Endpoint_Editor $editor;

	/**
	 * The endpoint or test webhook that the action made.
	 */
	private int $made = 0;

	/**
	 * @var array<string, mixed>|null
	 */
	private ?array $preview = null;

	public function __construct( Client $client ) {
		$this->client = $client;
		$this->editor = new Endpoint_Editor( $client );
	}

	/**
	 * @return array<string, string|int> The query that shows an endpoint's secrets.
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

	/**
	 * A form that comes back is shown alone, and needs nothing from the engine, which may be why it came back.
	 */
	protected function content(): void {
		$action = $this->posted( 'hookqueue_action' );
		$id     = absint( $this->query( 'edit' ) );
		if ( in_array( $action, array( 'add', 'save' ), true ) ) {
			$this->show_form( $id, $this->typed() );
		} elseif ( 'announce' === $action ) {
			$this->show_chat_form();
		} elseif ( $id ) {
			$this->show_form( $id, $this->editor->read( $id, $id === $this->revealed() ) );
		} else {
			$this->show_list();
			$this->show_chat_form();
			$this->show_form( 0, new Endpoint_Form() );
		}
	}

	protected function act( string $action ): string {
		$path = '/v1/endpoints/' . (int) $this->query( 'endpoint' );
		switch ( $action ) {
			case 'add':
				$this->made = $this->editor->add( $this->typed()->to_create(), $this->posted( 'form_id' ) );
				return $this->saved( __( 'Endpoint added.', 'hookqueue' ) );
			case 'announce':
				$this->editor->add( Chat::endpoint( Pasted::url( $this->posted( 'url' ) ), $this->posted( 'announce' ) ), $this->posted( 'form_id' ) );
				Settings::turn_on( $this->posted( 'announce' ) );
				return __( 'Endpoint added. Press “Send a test” to see a message in the channel.', 'hookqueue' );
			case 'save':
				return $this->save( absint( $this->query( 'edit' ) ) );
			case 'test':
				$this->made = (int) $this->client->post( "$path/test" )['id'];
				return __( 'A test webhook is in the queue.', 'hookqueue' );
			case 'pause':
				$this->client->post( "$path/pause" );
				return __( 'Endpoint paused. Its webhooks wait until you resume it.', 'hookqueue' );
			case 'resume':
				$this->client->post( "$path/resume" );
				return __( 'Endpoint resumed. Its waiting webhooks go now; retry the failed ones under Deliveries.', 'hookqueue' );
			case 'delete':
				$this->client->delete( $path );
				return __( 'Endpoint deleted.', 'hookqueue' );
		}
		throw new Failure( 'action', __( 'This screen has no such action.', 'hookqueue' ) );
	}

	protected function url_after( string $action ): string {
		if ( null !== $this->preview ) {
			return '';
		}
		if ( 'test' === $action ) {
			return Deliveries_Screen::url( array( 'webhook' => $this->made ) );
		}
		return self::url( 'add' === $action ? self::reveal( $this->made ) : array() );
	}

	private function save( int $id ): string {
		if ( '' !== $this->posted( 'preview' ) ) {
			$this->preview = $this->editor->preview( $id, $this->typed(), $this->posted( 'preview_type' ), $this->posted( 'payload' ) );
			return '';
		}
		$this->editor->save( $id, $this->typed() );
		return $this->saved( __( 'Endpoint saved.', 'hookqueue' ) );
	}

	private function saved( string $done ): string {
		$off = Catalogue::turned_off( $this->typed()->event_types );
		/* translators: %s: a list of event types. */
		$but = sprintf( __( 'But this site does not publish %s. Turn that on under Hookqueue, Events.', 'hookqueue' ), implode( ', ', $off ) );
		return $off ? $this->tell( Notice::warning( $done, $but ) ) : $done;
	}

	private function typed(): Endpoint_Form {
		$texts = array_map( array( $this, 'posted' ), Endpoint_Form::TEXTS );
		return new Endpoint_Form( array_combine( Endpoint_Form::TEXTS, $texts ), $this->posted_list( 'event_types' ) );
	}

	/**
	 * @return int The endpoint whose secrets were asked for, or 0.
	 */
	private function revealed(): int {
		$id = absint( $this->query( 'reveal' ) );
		return wp_verify_nonce( $this->query( '_wpnonce' ), "hookqueue_reveal_$id" ) ? $id : 0;
	}

	private function show_list(): void {
		$page = $this->client->get( '/v1/endpoints', array( 'cursor' => $this->query( 'cursor' ) ) );
		if ( $this->revealed() ) {
			View::show( 'secret', $this->client->get( '/v1/endpoints/' . $this->revealed(), array( 'reveal' => 'true' ) ) );
		}
		View::show( 'endpoints', $page + array( 'tenant' => $this->client->whoami()['tenant'] ) );
	}

	private function show_chat_form(): void {
		View::show(
			'chat-form',
			array(
				'url'      => $this->posted( 'url' ),
				'announce' => $this->posted( 'announce' ) ?: Chat::POSTS,
			)
		);
	}

	private function show_form( int $id, Endpoint_Form $form ): void {
		View::show(
			'endpoint-form',
			compact( 'id', 'form' ) + array(
				'types'        => ( new Catalogue( $this->client ) )->types(),
				'wrong'        => $this->wrong_field(),
				'preview'      => $this->preview,
				'preview_type' => $this->posted( 'preview_type' ) ?: current( $form->event_types ),
				'payload'      => $this->posted( 'payload' ),
			)
		);
	}
}
