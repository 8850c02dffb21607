<?php

declare( strict_types = 1 );

namespace Hookqueue;

use Generator;

/**
 * The engine's HTTP API. Every method throws a Failure that says what is wrong and how to mend it.
 */
final class Client {

	/**
	 * For a person who waits at a screen. The engine searches for two seconds, and longer when it is busy.
	 */
	public const PATIENT = 12;

	private const BYTES_PER_SECOND = 256 * KB_IN_BYTES;
	private const LONGEST_PAUSE    = HOUR_IN_SECONDS;

	private int $timeout;

	public function __construct( int $timeout_seconds = 3 ) {
		$this->timeout = $timeout_seconds;
	}

	/**
	 * @param array<int, Message> $messages All of one kind.
	 * @return array<int, Failure|null> Under the same keys; null for a message that the engine stored.
	 */
	public function publish( array $messages ): array {
		$kind     = reset( $messages )->kind;
		$items    = implode( ',', array_map( fn( Message $message ): string => $message->to_json(), $messages ) );
		$response = $this->request( 'POST', "/v1/$kind/batch", "{\"$kind\":[$items]}" );
		$results  = $this->read( $response )['results'] ?? null;
		if ( ! is_array( $results ) || count( $results ) !== count( $messages ) ) {
			throw $this->stranger( 200 );
		}
		$failures = array();
		foreach ( $results as $result ) {
			$problem    = (array) ( $result['error'] ?? array() );
			$failures[] = isset( $result['id'] ) ? null : $this->failure( (int) ( $problem['status'] ?? 0 ), $problem, $response );
		}
		return array_combine( array_keys( $messages ), $failures );
	}

	/**
	 * @return array{scope: string, version: string, tenant: string} What the engine knows of the API key.
	 */
	public function whoami(): array {
		$key = $this->get( '/v1/whoami' );
		if ( ! isset( $key['scope'], $key['version'] ) ) {
			throw $this->stranger( 200 );
		}
		return array( 'tenant' => (string) ( $key['tenant'] ?? Tenant::NONE ) ) + $key;
	}

	/**
	 * @param array<string, string|int|string[]> $query Empty values are left out; a list repeats its name.
	 * @return array<string, mixed>
	 */
	public function get( string $path, array $query = array() ): array {
		return $this->read( $this->request( 'GET', $this->with_query( $path, $query ) ) );
	}

	/**
	 * Like get(), but gives one field as indented JSON text. As a PHP array, it would turn every {} into [].
	 *
	 * @param array<string, string|int|string[]> $query
	 * @return array<string, mixed> That field is empty if the answer lacks it.
	 */
	public function get_with_json( string $field, string $path, array $query = array() ): array {
		$response = $this->request( 'GET', $this->with_query( $path, $query ) );
		$answer   = $this->read( $response );
		$value    = json_decode( wp_remote_retrieve_body( $response ), false, 512, JSON_BIGINT_AS_STRING )->$field ?? $answer[ $field ] ?? null;
		$flags    = JSON_PRETTY_PRINT | JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION;
		return array( $field => null === $value ? '' : (string) wp_json_encode( $value, $flags ) ) + $answer;
	}

	/**
	 * Reads a list to its end, one page at a time.
	 *
	 * @param array<string, string|int|string[]> $query
	 * @return Generator<array<string, mixed>>
	 */
	public function all( string $path, array $query = array() ): Generator {
		do {
			$page = $this->get( $path, $query );
			foreach ( $page['items'] ?? array() as $item ) {
				yield $item;
			}
			$query['cursor'] = $page['next_cursor'] ?? '';
		} while ( '' !== $query['cursor'] );
	}

	/**
	 * @param array<string, mixed> $body
	 * @return array<string, mixed>
	 */
	public function post( string $path, array $body = array() ): array {
		return $this->read( $this->request( 'POST', $path, (string) wp_json_encode( (object) $body ) ) );
	}

	/**
	 * @param array<string, mixed> $changes
	 * @return array<string, mixed>
	 */
	public function patch( string $path, array $changes ): array {
		return $this->read( $this->request( 'PATCH', $path, (string) wp_json_encode( (object) $changes ) ) );
	}

	public function delete( string $path ): void {
		$this->read( $this->request( 'DELETE', $path ) );
	}

	/**
	 * @param array<string, string|int|string[]> $query
	 */
	private function with_query( string $path, array $query ): string {
		$pairs = array();
		foreach ( $query as $name => $values ) {
			foreach ( (array) $values as $value ) {
				if ( '' !== $value && 0 !== $value ) {
					$pairs[] = $name . '=' . rawurlencode( (string) $value );
				}
			}
		}
		return $pairs ? $path . '?' . implode( '&', $pairs ) : $path;
	}

	/**
	 * @return array<string, mixed> The response, of any status.
	 */
	private function request( string $method, string $path, string $body = '' ): array {
		if ( '' === Settings::url() ) {
			throw new Failure( 'not_set_up', __( 'No engine is set up. Give its URL under Hookqueue, Settings.', 'hookqueue' ) );
		}
		if ( 'GET' !== $method && Site::is_copy() ) {
			throw new Failure( 'copy', __( 'This site looks like a copy, so it changes nothing in the engine.', 'hookqueue' ) );
		}
		$args = array(
			'method'      => $method,
			'body'        => '' === $body ? null : $body,
			'timeout'     => $this->timeout + intdiv( strlen( $body ), self::BYTES_PER_SECOND ),
			'redirection' => 0,
			'user-agent'  => 'hookqueue-wordpress/' . VERSION,
			'headers'     => array(
				'Authorization' => 'Bearer ' . Settings::token(),
				'Content-Type'  => 'application/json',
			),
		);
		// Not wp_safe_remote_request(): the engine usually has a private address, and an administrator chose it.
		$response = Own_Work::run( fn() => wp_remote_request( Settings::url() . $path, $args ) );
		if ( is_wp_error( $response ) ) {
			/* translators: 1: the engine's URL, 2: the network error. */
			throw new Failure( 'unreachable', sprintf( __( 'The engine at %1$s does not answer. Check that it runs, and that this server can reach that address. (%2$s)', 'hookqueue' ), Settings::url(), $response->get_error_message() ) );
		}
		return $response;
	}

	/**
	 * @param array<string, mixed> $response
	 * @return array<string, mixed>
	 */
	private function read( array $response ): array {
		$status = (int) wp_remote_retrieve_response_code( $response );
		$answer = 204 === $status ? array() : json_decode( wp_remote_retrieve_body( $response ), true, 512, JSON_BIGINT_AS_STRING );
		if ( $status < 300 && is_array( $answer ) ) {
			return $answer;
		}
		throw $this->failure( $status, (array) $answer, $response );
	}

	/**
	 * @param int                  $status   Of the whole response, or of one item of a batch.
	 * @param array<string, mixed> $problem
	 * @param array<string, mixed> $response
	 */
	private function failure( int $status, array $problem, array $response ): Failure {
		$failure = $this->problem( $status, $problem );
		$asked   = current( (array) wp_remote_retrieve_header( $response, 'retry-after' ) );
		if ( 429 === $status && '' !== $asked ) {
			$seconds              = is_numeric( $asked ) ? (int) $asked : (int) strtotime( $asked ) - time();
			$failure->retry_after = max( 1, min( $seconds, self::LONGEST_PAUSE ) );
		}
		return $failure;
	}

	/**
	 * The reason `refused` means that the request itself is to blame, so that sending it again cannot help.
	 *
	 * @param array<string, mixed> $problem
	 */
	private function problem( int $status, array $problem ): Failure {
		if ( ! isset( $problem['status'], $problem['title'] ) ) {
			return $this->stranger( $status );
		}
		if ( 401 === $status ) {
			return new Failure( 'token', __( 'The engine does not know this API key. Paste a current one under Hookqueue, Settings.', 'hookqueue' ), $status );
		}
		if ( 403 === $status ) {
			return new Failure( 'scope', __( 'The API key’s scope does not allow this. Hookqueue, Settings lists the scope that each task needs.', 'hookqueue' ), $status );
		}
		$reason  = in_array( $status, array( 400, 409, 413, 422 ), true ) ? 'refused' : 'unavailable';
		$failure = new Failure( $reason, Refusals::explain( $status, (string) ( $problem['detail'] ?? $problem['title'] ) ), $status );

		$failure->field = (string) ( $problem['errors'][0]['location'] ?? '' );
		return $failure;
	}

	/**
	 * Describes an answer that did not come from the engine.
	 */
	private function stranger( int $status ): Failure {
		if ( 413 === $status ) {
			return new Failure( 'refused', __( 'A proxy in front of the engine refused the request as too large.', 'hookqueue' ), $status );
		}
		if ( $status >= 300 && $status < 400 ) {
			/* translators: %s: the engine's URL. */
			return new Failure( 'stranger', sprintf( __( '%s redirects elsewhere. Give the final address, often the one with https://.', 'hookqueue' ), Settings::url() ), $status );
		}
		/* translators: 1: the engine's URL, 2: an HTTP status code. */
		return new Failure( 'stranger', sprintf( __( 'What answers at %1$s is not a Hookqueue engine (HTTP %2$d). Check the URL, and any proxy in front of the engine.', 'hookqueue' ), Settings::url(), $status ), $status );
	}
}
