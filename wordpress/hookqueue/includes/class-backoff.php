<?php

declare( strict_types = 1 );

namespace Hookqueue;

/**
 * Remembers, across requests, that the engine is away or has asked for a pause, so that saves do not each spend
 * a PHP worker on finding out.
 */
final class Backoff {

	public const OPTION = 'hookqueue_backoff';

	private const LONGEST_SECONDS = 60;

	public static function is_waiting(): bool {
		return microtime( true ) < ( self::state()['until'] ?? 0 );
	}

	/**
	 * Whether the engine itself has asked for the wait. Even WP-Cron keeps to that one.
	 */
	public static function is_asked(): bool {
		return self::is_waiting() && ! isset( self::state()['seconds'] );
	}

	public static function last_error(): string {
		return self::state()['error'] ?? '';
	}

	public static function extend( Failure $failure ): void {
		$state = array( 'error' => $failure->getMessage() );
		if ( ! $failure->retry_after ) {
			$state['seconds'] = min( 2 * ( self::state()['seconds'] ?? 1 ), self::LONGEST_SECONDS );
		}
		$state['until'] = microtime( true ) + ( $state['seconds'] ?? $failure->retry_after );
		Network_Option::save( self::OPTION, $state );
	}

	public static function clear(): void {
		if ( self::state() ) {
			Network_Option::save( self::OPTION, array() );
		}
	}

	/**
	 * @return array{seconds?: int, until?: float, error?: string} `seconds` is the length of a wait that we chose.
	 */
	private static function state(): array {
		return (array) get_site_option( self::OPTION, array() );
	}
}
