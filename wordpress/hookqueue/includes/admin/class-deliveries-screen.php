<?php

declare( strict_types = 1 );

namespace Hookqueue\Admin;

use Hookqueue\Client;
use Hookqueue\Failure;

/**
 * The engine's log of webhooks, and one webhook with its attempts. It is the one screen that support staff may open.
 */
final class Deliveries_Screen extends Screen {

	public const SLUG = 'hookqueue';

	private const PAGE_SIZE = 25;

	private Client $client;

	public function __construct( Client $client ) {
		$this->client = $client;
	}

	public static function capability(): string {
		return Support::is_granted() ? Support::CAPABILITY : parent::capability();
	}

	public function title(): string {
		return __( 'Deliveries', 'hookqueue' );
	}

	protected function content(): void {
		if ( $this->webhook_id() ) {
			View::show( 'delivery', $this->shown( $this->client->get_with_json( 'payload', '/v1/webhooks/' . $this->webhook_id() ) ) );
			return;
		}
		$filters = array(
			'status'   => $this->query( 'status' ),
			'object'   => $this->query( 'object' ),
			'id'       => absint( $this->query( 'id' ) ),
			'search'   => $this->query( 'search' ),
			'endpoint' => absint( $this->query( 'endpoint' ) ),
		);
		View::show( 'deliveries-search', $filters );

		$exact  = array(
			'status'      => $filters['status'],
			'endpoint_id' => $filters['endpoint'],
		) + Search::about( $filters['object'], $filters['id'] );
		$search = new Search( $this->client, $exact, $filters['object'], $filters['search'] );
		$page   = $search->page( $this->query( 'cursor' ), self::PAGE_SIZE );

		$page['items'] = array_map( array( $this, 'shown' ), $page['items'] );
		View::notice( 'warning', $search->warning() );
		View::show( 'deliveries', $page + compact( 'filters' ) );
	}

	protected function act( string $action ): string {
		if ( 'retry' !== $action ) {
			throw new Failure( 'action', __( 'This screen has no such action.', 'hookqueue' ) );
		}
		$webhook = $this->client->post( '/v1/webhooks/' . $this->webhook_id() . '/retry', array_filter( array( 'if_version' => $this->query( 'version' ) ) ) );
		return $this->tell( ( new Verdict( $webhook ) )->after_retry( Admin::is_administrator() ) );
	}

	protected function url_after( string $action ): string {
		return self::url( array( 'webhook' => $this->webhook_id() ) );
	}

	private function webhook_id(): int {
		return absint( $this->query( 'webhook' ) );
	}

	/**
	 * @param array<string, mixed> $webhook
	 * @return array<string, mixed>
	 */
	private function shown( array $webhook ): array {
		return Admin::is_administrator() ? $webhook : Mask::webhook( $webhook );
	}
}
