<?php

declare( strict_types = 1 );

namespace Hookqueue\Privacy;

use Hookqueue\Admin\Labels;
use Hookqueue\Admin\Mask;
use Hookqueue\Admin\Verdict;
use Hookqueue\Client;
use Hookqueue\Failure;
use Hookqueue\Settings;

/**
 * Collects a person's data from the site and from the engine. The person gets the file, so it holds no secret and no internal address.
 */
final class Exporter {

	private Site_Data $site;
	private Client $client;

	/**
	 * @var array<string, array<string, mixed>> What this page has found, by id.
	 */
	private array $items = array();

	public function __construct( Site_Data $site ) {
		$this->site   = $site;
		$this->client = new Client( Client::PATIENT );
	}

	/**
	 * @return array{data: array<array<string, mixed>>, done: bool}
	 */
	public function export( string $email, int $page = 1 ): array {
		$person      = new Person( $email );
		$this->items = array();
		$done        = true;
		if ( 1 === $page ) {
			$this->read_site( $person );
		}
		try {
			if ( Settings::is_set_up() ) {
				$read = fn( array $request ): ?string => $this->read( $request );
				$done = ( new Progress( 'export', $email ) )->advance( $page, $this->requests( $person ), $read );
			}
		} catch ( Failure $failure ) {
			$this->add_gap( 'incomplete', __( 'The webhook engine', 'hookqueue' ), $this->cause( $failure ) );
		}
		return array(
			'data' => array_values( $this->items ),
			'done' => $done,
		);
	}

	private function read_site( Person $person ): void {
		try {
			foreach ( $this->site->of( $person ) as $number => $found ) {
				$this->add( "site-$number", $found['place'], array(), $found['payload'] );
			}
		} catch ( Failure $failure ) {
			$cause = __( 'The site’s database could not be read just now, and may hold more data. Ask for a new export.', 'hookqueue' );
			$this->add_gap( 'site-incomplete', __( 'The site’s database', 'hookqueue' ), $cause );
		}
	}

	/**
	 * @return array<array{list: string, filter: array<string, mixed>}>
	 */
	private function requests( Person $person ): array {
		$requests = array();
		foreach ( array( 'webhooks', 'events' ) as $list ) {
			foreach ( $person->filters() as $filter ) {
				$requests[] = compact( 'list', 'filter' );
			}
		}
		return $requests;
	}

	/**
	 * @param array{list: string, filter: array<string, mixed>, cursor?: string} $request
	 */
	private function read( array $request ): ?string {
		$list = $request['list'];
		$page = $this->client->get( "/v1/$list", $request['filter'] + array( 'cursor' => $request['cursor'] ?? '' ) );
		foreach ( $page['items'] as $item ) {
			$payload = $item['payload'] ?? $this->client->get( "/v1/$list/{$item['id']}" )['payload'] ?? null;
			$facts   = array(
				__( 'Event', 'hookqueue' )   => $item['event_type'] ?? $item['type'] ?? '',
				__( 'Created', 'hookqueue' ) => $item['created_at'],
			);
			if ( 'webhooks' === $list ) {
				$facts[ __( 'Receiver', 'hookqueue' ) ] = (string) wp_parse_url( Mask::origin( $item['url'] ), PHP_URL_HOST );
				$facts[ __( 'Status', 'hookqueue' ) ]   = Labels::state( ( new Verdict( $item ) )->state );
			}
			$place = 'webhooks' === $list ? __( 'The engine’s webhooks', 'hookqueue' ) : __( 'The engine’s events', 'hookqueue' );
			$this->add( "$list-{$item['id']}", $place, $facts, $payload );
		}
		return $page['next_cursor'];
	}

	/**
	 * @param array<string, string|null> $facts By name.
	 * @param mixed                      $payload
	 */
	private function add( string $id, string $place, array $facts, $payload ): void {
		// WordPress would strip tags from the text. Escaped in JSON's way, they stay.
		$flags = JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_HEX_TAG | JSON_HEX_AMP;
		$facts = array( __( 'Kept in', 'hookqueue' ) => $place ) + $facts + array( __( 'Payload', 'hookqueue' ) => null === $payload ? '' : wp_json_encode( $payload, $flags ) );
		$data  = array();
		foreach ( array_filter( $facts ) as $name => $value ) {
			$data[] = compact( 'name', 'value' );
		}
		$this->items[ $id ] = array(
			'group_id'    => 'hookqueue',
			'group_label' => __( 'Webhooks', 'hookqueue' ),
			'item_id'     => "hookqueue-$id",
			'data'        => $data,
		);
	}

	private function add_gap( string $id, string $place, string $cause ): void {
		$this->add( $id, $place, array( __( 'This export is incomplete', 'hookqueue' ) => $cause ), null );
	}

	private function cause( Failure $failure ): string {
		if ( in_array( $failure->reason, array( 'scope', 'token', 'not_set_up' ), true ) ) {
			return __( 'The site has no key that may read the engine’s log, which may hold more data.', 'hookqueue' );
		}
		return __( 'The engine’s log could not be read just now, and may hold more data. Ask for a new export.', 'hookqueue' );
	}
}
