<?php

declare( strict_types = 1 );

namespace Hookqueue\Admin;

use Hookqueue\Client;
use Hookqueue\Site;

/**
 * Finds webhooks by what somebody typed.
 *
 * The engine finds a whole value in any payload, also that of a deleted post. Only the site knows a part of a title,
 * or the new title of a post that was renamed. So a search has several parts: one for the value, and one for each
 * post, user or comment that matches now. The engine answers each part by itself, and each has its own cursor.
 */
final class Search {

	private const VALUE        = 'value';
	private const MOST_OBJECTS = 20;
	private const SECONDS      = 8;

	private Client $client;
	private string $kind;
	private string $words;

	/**
	 * @var array<string, string|int|string[]>
	 */
	private array $filters;

	/**
	 * @var string[] Such as "post:12".
	 */
	private array $objects = array();

	/**
	 * @param array<string, string|int|string[]> $filters As the engine's API names them.
	 * @param string                    $kind    Such as "post"; empty for any.
	 */
	public function __construct( Client $client, array $filters, string $kind, string $words ) {
		$this->client  = $client;
		$this->filters = $filters;
		$this->kind    = $kind;
		$this->words   = (string) preg_replace( '/^#(?=\d+$)/', '', $words );
		if ( '' !== $words ) {
			$this->objects = Site_Objects::named( $kind, $this->words, self::MOST_OBJECTS + 1 );
		}
	}

	/**
	 * @return string Empty, unless more objects match than are searched for.
	 */
	public function warning(): string {
		/* translators: %d: a number. */
		$words = __( 'Many titles or names contain these words, and only %d of them were searched. Type more words to find the others.', 'hookqueue' );
		return count( $this->objects ) > self::MOST_OBJECTS ? sprintf( $words, self::MOST_OBJECTS ) : '';
	}

	/**
	 * @param string $cursor Empty, or the `next_cursor` of the page before.
	 * @return array{items: array<array<string, mixed>>, next_cursor: string, stopped_early: bool} Newest first.
	 */
	public function page( string $cursor, int $size ): array {
		$parts   = array_merge( array( self::VALUE ), array_slice( $this->objects, 0, self::MOST_OBJECTS ) );
		$cursors = '' === $cursor ? array_fill_keys( $parts, '' ) : array_filter( wp_parse_args( $cursor ), 'is_string' );

		$found    = array();
		$left     = array();
		$deadline = time() + self::SECONDS;
		foreach ( $cursors as $part => $at ) {
			$others = self::VALUE === $part ? $parts : array();
			$count  = 0;
			while ( null !== $at && $count < $size && time() < $deadline ) {
				$page   = $this->client->get( '/v1/webhooks', array( 'cursor' => $at ) + $this->query( (string) $part, $size - $count ) );
				$found += array_column( array_filter( $page['items'], fn( array $webhook ): bool => ! $this->is_about( $webhook, $others ) ), null, 'id' );
				$count += count( $page['items'] );
				$at     = $page['next_cursor'];
			}
			if ( null !== $at ) {
				$left[ $part ] = $at;
			}
		}
		krsort( $found );
		return array(
			'items'         => array_values( $found ),
			'next_cursor'   => http_build_query( $left, '', '&' ),
			'stopped_early' => $left && time() >= $deadline,
		);
	}

	/**
	 * @return array<string, string|int|string[]>
	 */
	private function query( string $part, int $limit ): array {
		if ( self::VALUE === $part ) {
			return array( 'value' => $this->words ) + $this->filters + self::about( $this->kind, 0 ) + compact( 'limit' );
		}
		list( $kind, $id ) = explode( ':', "$part:" );
		return self::about( $kind, (int) $id ) + $this->filters + compact( 'limit' );
	}

	/**
	 * Ids repeat between the sites of a network.
	 *
	 * @return array{payload?: string[]} The filter for the events of a kind of object, or of one object.
	 */
	public static function about( string $kind, int $id ): array {
		if ( '' === $kind ) {
			return array();
		}
		return array( 'payload' => array_filter( array( "data.object=$kind", $id ? "data.id=$id" : '', is_multisite() ? 'site=' . Site::url() : '' ) ) );
	}

	/**
	 * Leaving a webhook to the part of its object keeps it from showing on two pages.
	 *
	 * @param array<string, mixed> $webhook
	 * @param string[]             $objects
	 */
	private function is_about( array $webhook, array $objects ): bool {
		$data = Labels::data( $webhook['payload'] ?? null );
		return isset( $data['object'], $data['id'] ) && in_array( "{$data['object']}:{$data['id']}", $objects, true )
			&& ( ! is_multisite() || Site::url() === ( $webhook['payload']['site'] ?? '' ) );
	}
}
