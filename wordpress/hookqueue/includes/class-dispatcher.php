<?php

declare( strict_types = 1 );

namespace Hookqueue;

/**
 * Stores messages with one local INSERT, and never talks HTTP.
 */
final class Dispatcher {

	private Outbox $outbox;
	private Engine_Tables $tables;
	private Tenant $tenant;

	public function __construct( Outbox $outbox, Engine_Tables $tables, Tenant $tenant ) {
		$this->outbox = $outbox;
		$this->tables = $tables;
		$this->tenant = $tenant;
	}

	/**
	 * @param Message[] $messages All of one kind.
	 * @return true
	 */
	public function store( array $messages ): bool {
		if ( ! Settings::is_set_up() ) {
			throw new Failure( 'not_set_up', __( 'No engine is set up. Give its URL under Hookqueue, Settings.', 'hookqueue' ) );
		}
		if ( ! Own_Work::run( fn(): bool => $this->store_in_engine( $messages ) ) ) {
			Own_Work::run( fn() => $this->outbox->add( $messages ) );
			do_action( Waker::WANTED );
		}
		return true;
	}

	/**
	 * Even with a shared database the outbox takes over while the engine's tables are missing or the tenant is
	 * unknown, and until it is empty again, so that nothing overtakes what waits there.
	 *
	 * @param Message[] $messages
	 */
	private function store_in_engine( array $messages ): bool {
		if ( ! Settings::shares_database() || Site::is_copy() || $this->outbox->has_waiting() ) {
			return false;
		}
		$tenant = $this->tenant->known();
		if ( null === $tenant ) {
			return false;
		}
		try {
			$this->tables->insert( $messages, $tenant );
			return true;
		} catch ( Failure $failure ) {
			return false;
		}
	}
}
