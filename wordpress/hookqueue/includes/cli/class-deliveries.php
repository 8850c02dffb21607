<?php

declare( strict_types = 1 );

namespace Hookqueue\Cli;

use Hookqueue\Admin\Labels;
use Hookqueue\Admin\Mask;
use Hookqueue\Admin\Notice;
use Hookqueue\Admin\Pasted;
use Hookqueue\Admin\Search;
use Hookqueue\Admin\Verdict;
use Hookqueue\Client;
use Hookqueue\Failure;
use WP_CLI;
use WP_CLI\Formatter;

/**
 * The commands `list` and `retry`.
 */
final class Deliveries {

	private const FIELDS = array( 'id', 'type', 'subject', 'url', 'state', 'cause', 'attempts', 'created_at' );

	private const USUAL_LIMIT  = 25;
	private const LARGEST_PAGE = 200;

	private Client $client;

	public function __construct( Client $client ) {
		$this->client = $client;
	}

	/**
	 * @param array<string, string> $options
	 */
	public function show( string $words, array $options ): void {
		if ( ! preg_match( '//u', $words ) ) {
			throw new Failure( 'invalid_args', __( 'The search is not UTF-8 text. Set your terminal to UTF-8.', 'hookqueue' ) );
		}
		$format  = $options['format'] ?? 'table';
		$limit   = $this->number( '--limit', $options['limit'] ?? ( 'count' === $format ? 0 : self::USUAL_LIMIT ) ) ?: PHP_INT_MAX;
		$filters = array(
			'status'      => $options['status'] ?? '',
			'event_type'  => $options['type'] ?? '',
			'endpoint_id' => $this->number( '--endpoint', $options['endpoint'] ?? 0 ),
		);
		$search  = new Search( $this->client, $filters, '', Pasted::trim( $words ) );

		$rows   = array();
		$cursor = '';
		do {
			$page   = $search->page( $cursor, min( $limit, self::LARGEST_PAGE ) );
			$rows  += array_column( array_map( array( $this, 'row' ), $page['items'] ), null, 'id' );
			$cursor = $page['next_cursor'];
		} while ( '' !== $cursor && count( $rows ) < $limit );
		krsort( $rows );
		$rows = array_slice( $rows, 0, $limit );

		( new Formatter( $options, self::FIELDS ) )->display_items( 'ids' === $format ? array_column( $rows, 'id' ) : $rows );
		if ( '' !== $search->warning() ) {
			WP_CLI::warning( $search->warning() );
		}
	}

	/**
	 * @param string[] $ids
	 */
	public function retry( array $ids ): void {
		$ids     = array_unique( array_map( fn( string $id ): int => $this->number( '<id>', ltrim( $id, '#' ) ), $ids ) );
		$retried = count( array_filter( $ids, array( $this, 'retry_one' ) ) );
		/* translators: 1: how many webhooks were retried, 2: how many were asked for. */
		$summary = sprintf( __( 'Retried %1$d of %2$d.', 'hookqueue' ), $retried, count( $ids ) );
		if ( $retried < count( $ids ) ) {
			throw new Failure( 'retry', $summary );
		}
		WP_CLI::success( $summary );
	}

	/**
	 * A failure that would be the same for every webhook ends the command.
	 */
	private function retry_one( int $id ): bool {
		try {
			$outcome = ( new Verdict( $this->client->post( "/v1/webhooks/$id/retry" ) ) )->after_retry( true );
		} catch ( Failure $failure ) {
			if ( 'refused' !== $failure->reason && ( 'unavailable' !== $failure->reason || 404 !== $failure->getCode() ) ) {
				throw $failure;
			}
			WP_CLI::warning( "#$id: " . $failure->getMessage() );
			return false;
		}
		if ( Notice::SUCCESS !== $outcome->kind ) {
			WP_CLI::warning( "#$id: $outcome->text" );
		}
		return true;
	}

	/**
	 * @param array<string, mixed> $webhook
	 * @return array<string, string|int|null>
	 */
	private function row( array $webhook ): array {
		$verdict = new Verdict( $webhook );
		return array(
			'id'          => $webhook['id'],
			'type'        => $webhook['event_type'] ?? '',
			'subject'     => Labels::subject( $webhook['payload'] ?? null ),
			'url'         => preg_replace( '/\p{Cc}/u', ' ', Mask::url( $webhook['url'] ) ),
			'state'       => $verdict->state,
			'cause'       => $verdict->cause,
			'action'      => $verdict->action,
			'status'      => $webhook['status'],
			'attempts'    => $webhook['attempts'],
			'created_at'  => $webhook['created_at'],
			'endpoint_id' => $webhook['endpoint_id'],
			'webhook_id'  => $webhook['webhook_id'],
		);
	}

	/**
	 * @param string|int|bool $value
	 */
	private function number( string $name, $value ): int {
		if ( is_bool( $value ) || ! ctype_digit( (string) $value ) ) {
			/* translators: %s: the name of an argument, such as --limit. */
			throw new Failure( 'invalid_args', sprintf( __( '%s must be a whole number.', 'hookqueue' ), $name ) );
		}
		return (int) $value;
	}
}
