<?php

declare( strict_types = 1 );

namespace Hookqueue\Admin;

use Hookqueue\Outbox;
use Hookqueue\Relay;
use Hookqueue\Site;
use Hookqueue\Sweeps\Backlog;

/**
 * What has not reached the engine yet, and why.
 */
final class Outbox_Screen extends Screen {

	public const SLUG = 'hookqueue-outbox';

	private const SHOWN = 50;

	private Outbox $outbox;
	private Backlog $backlog;
	private Manual_Relay $relay;

	public function __construct( Outbox $outbox, Backlog $backlog, Relay $relay ) {
		$this->outbox  = $outbox;
		$this->backlog = $backlog;
		$this->relay   = new Manual_Relay( $outbox, $backlog, $relay );
	}

	public function title(): string {
		return __( 'Outbox', 'hookqueue' );
	}

	protected function content(): void {
		$rows     = $this->outbox->refused( self::SHOWN );
		$sweeping = $this->backlog->oldest() > 0;
		View::show( 'outbox', $this->outbox->summary() + compact( 'rows', 'sweeping' ) );
	}

	protected function act( string $action ): string {
		switch ( $action ) {
			case 'discard':
				$this->outbox->remove( array( (int) $this->query( 'row' ) ) );
				return __( 'Discarded.', 'hookqueue' );
			case 'trust':
				Site::trust();
				break;
			case 'trust_also':
				$second = Site::url();
				Site::trust_also();
				$this->outbox->readdress( $second, Site::url() );
				break;
			case 'discard_and_trust':
				$this->outbox->clear();
				$this->backlog->clear();
				Site::trust();
				break;
		}
		return $this->tell( $this->relay->run( 'retry' === $action, false ) );
	}
}
