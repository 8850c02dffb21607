<?php

declare( strict_types = 1 );

namespace Hookqueue\Cli;

use Hookqueue\Admin\Manual_Relay;
use Hookqueue\Admin\Notice;
use Hookqueue\Backoff;
use Hookqueue\Failure;
use Hookqueue\Input;
use Hookqueue\Message;
use Hookqueue\Plugin;
use Hookqueue\Site;
use WP_CLI;

/**
 * The commands `flush` and `send`.
 */
final class Sending {

	private Plugin $plugin;
	private Manual_Relay $relay;

	public function __construct( Plugin $plugin ) {
		$this->plugin = $plugin;
		$this->relay  = new Manual_Relay( $plugin->outbox, $plugin->backlog, $plugin->relay );
	}

	public function flush( bool $with_refused ): void {
		$outcome = $this->relay->run( $with_refused, true );
		if ( Notice::SUCCESS !== $outcome->kind ) {
			throw new Failure( 'flush', trim( $outcome->text . ' ' . Backoff::last_error() ) );
		}
		WP_CLI::success( $outcome->text );
	}

	/**
	 * @param array<string, string> $options
	 */
	public function send( string $target, string $payload, array $options ): void {
		$message = $this->message( $target, $payload, $options );
		if ( null === $message ) {
			throw new Failure( 'dropped', __( 'A filter on hookqueue_should_publish dropped the event.', 'hookqueue' ) );
		}
		$this->plugin->dispatcher->store( array( $message ) );
		if ( ! Site::is_copy() ) {
			$this->relay->run( false, true );
		}

		$row = $this->row_of( $message );
		if ( null === $row ) {
			WP_CLI::success( __( 'The engine has it.', 'hookqueue' ) );
			return;
		}
		$refusal = $this->plugin->outbox->reason( $row );
		if ( '' !== $refusal ) {
			throw new Failure( 'refused', $refusal );
		}
		$cause = Site::is_copy() ? __( 'This site looks like a copy, so it changes nothing in the engine.', 'hookqueue' ) : Backoff::last_error();
		WP_CLI::warning( __( 'It is stored, and waits in the outbox.', 'hookqueue' ) . " $cause" );
	}

	/**
	 * @param array<string, string> $options
	 */
	private function message( string $target, string $payload, array $options ): ?Message {
		$args = array();
		foreach ( $options as $name => $value ) {
			$args[ strtr( $name, '-', '_' ) ] = 'headers' === $name ? json_decode( (string) $value, true ) ?? $value : $value;
		}
		return false === strpbrk( $target, ':/' ) ? Input::event( $target, $payload, $args ) : Input::webhook( $target, $payload, $args );
	}

	/**
	 * @return int|null The message's row, if it is still in the outbox.
	 */
	private function row_of( Message $message ): ?int {
		$row = null;
		foreach ( $this->plugin->outbox->messages() as $id => $stored ) {
			$row = $stored->freeze() === $message->freeze() ? $id : $row;
		}
		return $row;
	}
}
