<?php

declare( strict_types = 1 );

namespace Hookqueue;

/**
 * The engine's HTTP API. Every method throws a Failure that says what is wrong and how to mend it.
 */
final class Client {

	private const TIMEOUT_SECONDS  = 3;
	private const BYTES_PER_SECOND = 256 * KB_IN_BYTES;
	private const LONGEST_PAUSE    = HOUR_IN_SECONDS;

	/**
	 * @param array<int, Message> $messages All of one kind.
	 * @return array<int, Failure|null> Under the same keys; null for a message that the engine stored.
	 */
	public function publish( array $messages ): array {
		$kind    = reset( $messages )->kind;
		$items   = implode( ',', array_map( fn( Message $message ): string => $message->to_json(), $messages ) );
		$results = $this->request( 'POST', "/v1/$kind/batch", "{\"$kind\":[$items]}" )['results'] ?? null;
		if ( ! is_array( $results ) || count( $results ) !== count( $messages ) ) {
			throw $this->stranger( 200 );
		}
		$verdict = fn( $result ): ?Failure => isset( $result['id'] ) ? null : $this->problem( (int) ( $result['error']['status'] ?? 0 ), (array) ( $result['error'] ?? array() ) );
		return array_combine( array_keys( $messages ), array_map( $verdict, $results ) );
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
		$pairs = array();
		foreach ( array_filter( $query ) as $name => $values ) {
			foreach ( (array) $values as $value ) {
				$pairs[] = $name . '=' . rawurlencode( (string) $value );
			}
		}
		return $this->request( 'GET', $pairs ? $path . '?' . implode( '&', $pairs ) : $path, '' );
	}

	/**
	 * @param array<string, mixed> $body
	 * @return array<string, mixed>
	 */
	public function post( string $path, array $body = array() ): array {
		return $this->request( 'POST', $path, (string) wp_json_encode( (object) $body ) );
	}

	public function delete( string $path ): void {
		$this->request( 'DELETE', $path, '' );
	}

	/**
	 * @return array<string, mixed>
	 */
	private function request( string $method, string $path, string $body ): array {
		if ( '' === Settings::url() ) {
			throw new Failure( 'not_set_up', __( 'No engine is set up. Give its URL under Hookqueue, Settings.', 'hookqueue' ) );
		}
		if ( 'GET' !== $method && Site::is_copy() ) {
			throw new Failure( 'copy', __( 'This site looks like a copy, so it changes nothing in the engine.', 'hookqueue' ) );
		}
		$args = array(
			'method'      => $method,
			'body'        => '' === $body ? null : $body,
			'timeout'     => self::TIMEOUT_SECONDS + intdiv( strlen( $body ), self::BYTES_PER_SECOND ),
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
		return $this->read( $response );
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
		$failure = $this->problem( $status, (array) $answer );
		$asked   = current( (array) wp_remote_retrieve_header( $response, 'retry-after' ) );
		if ( 429 === $status && '' !== $asked ) {
			$failure->retry_after = $this->pause( is_numeric( $asked ) ? (int) $asked : (int) strtotime( $asked ) - time() );
		}
		throw $failure;
	}

	private function pause( int $seconds ): int {
		return max( 1, min( $seconds, self::LONGEST_PAUSE ) );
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
		$causes = array_merge( array( $problem['detail'] ?? $problem['title'] ), array_column( (array) ( $problem['errors'] ?? array() ), 'message' ) );
		/* translators: %s: the engine's own words, in English. */
		$words   = sprintf( __( 'The engine said: %s', 'hookqueue' ), implode( '; ', array_unique( $causes ) ) );
		$failure = new Failure( in_array( $status, array( 400, 409, 413, 422 ), true ) ? 'refused' : 'unavailable', $words, $status );
		if ( 429 === $status ) {
			// An item of a batch has no Retry-After, only these words.
			$failure->retry_after = $this->pause( preg_match( '/ in (\d+) s\b/', (string) $causes[0], $found ) ? (int) $found[1] : 0 );
		}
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
