<?php

declare( strict_types = 1 );

namespace Hookqueue\Privacy;

use Hookqueue\Client;
use Hookqueue\Failure;
use Hookqueue\Settings;

/**
 * Erases a person's data on the site, and then in the engine.
 */
final class Eraser {

	/**
	 * The engine works on an erasure for 30 seconds before it answers.
	 */
	private const TIMEOUT_SECONDS = 45;

	private Site_Data $site;

	/**
	 * @var array{on_site: int, webhooks: int, events: int} What this page has erased.
	 */
	private array $erased;

	public function __construct( Site_Data $site ) {
		$this->site = $site;
	}

	/**
	 * @return array{items_removed: bool, items_retained: bool, messages: string[], done: bool}
	 */
	public function erase( string $email, int $page = 1 ): array {
		$person       = new Person( $email );
		$this->erased = array_fill_keys( array( 'on_site', 'webhooks', 'events' ), 0 );
		$kept         = array();
		$done         = true;
		try {
			$this->erased['on_site'] = 1 === $page ? $this->site->erase( $person ) : 0;
		} catch ( Failure $failure ) {
			$kept[] = __( 'Webhooks on the site were not erased.', 'hookqueue' ) . ' ' . $failure->getMessage();
		}
		try {
			if ( Settings::is_set_up() ) {
				$erase = fn( array $filter ): ?string => $this->erase_in_engine( $filter );
				$done  = ( new Progress( 'erase', $email ) )->advance( $page, $person->filters(), $erase );
			}
		} catch ( Failure $failure ) {
			$kept[] = __( 'The engine may still have this person’s webhooks and events. Correct the cause, and erase again.', 'hookqueue' ) . ' ' . $this->cause( $failure );
		}
		return array(
			'items_removed'  => array_sum( $this->erased ) > 0,
			'items_retained' => (bool) $kept,
			// WordPress prints them as HTML.
			'messages'       => array_map( 'esc_html', array_merge( $this->receipt(), $kept ) ),
			'done'           => $done,
		);
	}

	/**
	 * @param array<string, mixed> $filter
	 */
	private function erase_in_engine( array $filter ): ?string {
		$receipt = ( new Client( self::TIMEOUT_SECONDS ) )->post( '/v1/webhooks/erase', $filter );

		$this->erased['webhooks'] += $receipt['count'];
		$this->erased['events']   += $receipt['events'] ?? 0;
		return $receipt['next_cursor'] ?? null;
	}

	private function cause( Failure $failure ): string {
		return 'scope' === $failure->reason ? __( 'Erasing needs an API key with the scope “admin”.', 'hookqueue' ) : $failure->getMessage();
	}

	/**
	 * @return string[]
	 */
	private function receipt(): array {
		/* translators: 1, 2 and 3: numbers. */
		$words = __( 'Hookqueue erased records on the site: %1$d; webhooks in the engine: %2$d; events in the engine: %3$d. Receivers keep what they have already got.', 'hookqueue' );
		return array_sum( $this->erased ) ? array( vsprintf( $words, $this->erased ) ) : array();
	}
}
