<?php

declare( strict_types = 1 );

namespace Hookqueue;

/**
 * Gives the oldest rows of the outbox to the engine. A row leaves only when the engine has confirmed it.
 */
final class Handover {

	private Outbox $outbox;
	private Engine_Tables $tables;
	private Client $client;
	private Tenant $tenant;

	public function __construct( Outbox $outbox, Engine_Tables $tables, Client $client, Tenant $tenant ) {
		$this->outbox = $outbox;
		$this->tables = $tables;
		$this->client = $client;
		$this->tenant = $tenant;
	}

	/**
	 * Throws a Failure if the engine takes no more for now.
	 */
	public function send_batch(): void {
		$by_kind = array();
		foreach ( $this->outbox->next_batch() as $id => $message ) {
			if ( null === $message ) {
				$this->outbox->refuse( $id, __( 'The row is damaged and cannot be read.', 'hookqueue' ) );
			} else {
				$by_kind[ $message->kind ][ $id ] = $message;
			}
		}
		array_map( array( $this, 'send' ), $by_kind );
	}

	/**
	 * When a batch is refused as a whole, it is halved until the row to blame is alone.
	 *
	 * @param array<int, Message> $messages All of one kind, by id.
	 */
	private function send( array $messages ): void {
		try {
			if ( Settings::shares_database() ) {
				$this->tables->insert( $messages, $this->tenant->learn() );
				$this->outbox->remove( array_keys( $messages ) );
			} else {
				$this->record( $this->client->publish( $messages ) );
			}
		} catch ( Failure $failure ) {
			if ( 'refused' !== $failure->reason ) {
				throw $failure;
			}
			if ( 1 === count( $messages ) ) {
				$this->outbox->refuse( array_key_first( $messages ), $failure->getMessage() );
			} else {
				array_map( array( $this, 'send' ), array_chunk( $messages, intdiv( count( $messages ) + 1, 2 ), true ) );
			}
		}
	}

	/**
	 * @param array<int, Failure|null> $results By id; null for a message that the engine stored.
	 */
	private function record( array $results ): void {
		$this->outbox->remove( array_keys( $results, null, true ) );
		foreach ( array_filter( $results ) as $id => $failure ) {
			if ( 'refused' !== $failure->reason ) {
				throw $failure;
			}
			$this->outbox->refuse( $id, $failure->getMessage() );
		}
	}
}
