<?php

declare( strict_types = 1 );

namespace Hookqueue\Admin;

use Hookqueue\Client;
use Hookqueue\Settings;
use Hookqueue\Site;

/**
 * The engine's log of webhooks, and one webhook with its attempts.
 */
final class Deliveries_Screen extends Screen {

	public const SLUG = 'hookqueue';

	private const PAGE_SIZE = 25;

	private Client $client;

	public function __construct( Client $client ) {
		$this->client = $client;
	}

	public function title(): string {
		return __( 'Deliveries', 'hookqueue' );
	}

	protected function content(): void {
		if ( $this->webhook_id() ) {
			View::show( 'delivery', $this->client->get( '/v1/webhooks/' . $this->webhook_id() ) );
			return;
		}
		$filters = array(
			'status'   => $this->query( 'status' ),
			'object'   => $this->query( 'object' ),
			'search'   => $this->query( 'search' ),
			'endpoint' => (int) $this->query( 'endpoint' ),
		);
		View::show( 'deliveries', compact( 'filters' ) + $this->search( $filters ) );
	}

	protected function act( string $action ): string {
		$this->client->post( '/v1/webhooks/' . $this->webhook_id() . '/retry' );
		return __( 'The webhook is on its way again.', 'hookqueue' );
	}

	protected function url_after( string $action ): string {
		return self::url( array( 'webhook' => $this->webhook_id() ) );
	}

	private function webhook_id(): int {
		return absint( $this->query( 'webhook' ) );
	}

	/**
	 * @param array{status: string, object: string, search: string, endpoint: int} $filters
	 * @return array<string, mixed>
	 */
	private function search( array $filters ): array {
		$payload = array();
		if ( '' !== $filters['search'] ) {
			$id = $this->find( $filters['object'], $filters['search'] );
			if ( ! $id ) {
				return array( 'items' => array() );
			}
			$payload = array( "data.object={$filters['object']}", "data.id=$id" );
			if ( is_multisite() ) {
				$payload[] = 'site=' . Site::url();
			}
		}
		return $this->client->get(
			'/v1/webhooks',
			array(
				'status'      => $filters['status'],
				'endpoint_id' => $filters['endpoint'],
				'payload'     => $payload,
				'cursor'      => $this->query( 'cursor' ),
				'limit'       => self::PAGE_SIZE,
			)
		);
	}

	/**
	 * @return int The id that the words stand for, or 0.
	 */
	private function find( string $kind, string $words ): int {
		if ( preg_match( '/^#?(\d+)$/', $words, $number ) ) {
			return (int) $number[1];
		}
		if ( 'user' === $kind ) {
			$user = get_user_by( 'login', $words ) ?: get_user_by( 'email', $words );
			return $user ? $user->ID : (int) current( get_users( 'fields=ID&number=1&search=' . rawurlencode( "*$words*" ) ) );
		}
		if ( 'comment' === $kind ) {
			return (int) current( get_comments( 'fields=ids&number=1&search=' . rawurlencode( $words ) ) );
		}
		$posts = array(
			'post_type'   => 'media' === $kind ? 'attachment' : Settings::post_types(),
			'post_status' => array_keys( get_post_stati() ),
			'fields'      => 'ids',
			'numberposts' => 1,
		);
		return url_to_postid( $words ) ?: (int) current( get_posts( $posts + array( 'title' => wp_slash( $words ) ) ) ?: get_posts( $posts + array( 's' => wp_slash( $words ) ) ) );
	}
}
