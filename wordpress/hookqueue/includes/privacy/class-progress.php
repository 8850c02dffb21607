<?php

declare( strict_types = 1 );

namespace Hookqueue\Privacy;

/**
 * The requests to the engine that an export or an erasure has yet to make. WordPress calls once for each page of its
 * work, and passes only the page's number, so the rest is kept here in between.
 */
final class Progress {

	/**
	 * A page starts no further request after this long.
	 */
	private const SECONDS = 5;

	private string $key;

	/**
	 * @param string $job "export" or "erase".
	 */
	public function __construct( string $job, string $email ) {
		$this->key = "hookqueue_{$job}_" . wp_hash( $email );
	}

	/**
	 * Does one page of the work. A later page that finds no record of the earlier ones starts again.
	 *
	 * @param array<array<string, mixed>> $requests All that the job needs.
	 * @param callable                    $ask      Makes one, and gives the engine's `next_cursor`.
	 * @return bool Whether all are done.
	 */
	public function advance( int $page, array $requests, callable $ask ): bool {
		$left = 1 === $page ? $requests : ( get_transient( $this->key ) ?: $requests );
		delete_transient( $this->key );

		$deadline = time() + self::SECONDS;
		while ( $left && time() < $deadline ) {
			$left[0]['cursor'] = $ask( $left[0] );
			if ( null === $left[0]['cursor'] ) {
				array_shift( $left );
			}
		}
		if ( $left ) {
			set_transient( $this->key, $left, 10 * MINUTE_IN_SECONDS );
		}
		return ! $left;
	}
}
