<?php

declare( strict_types = 1 );

namespace Hookqueue\Triggers;

/**
 * The last payload of each trigger, and how many of its events were dropped.
 */
final class Log {

	public const OPTION = 'hookqueue_trigger_log';

	/**
	 * @return array{payload: string|null, time: int, dropped: int}
	 */
	public static function of( string $trigger_id ): array {
		return ( self::all()[ $trigger_id ] ?? array() ) + array(
			'payload' => null,
			'time'    => 0,
			'dropped' => 0,
		);
	}

	public static function record( string $trigger_id, ?string $payload, int $dropped ): void {
		$entry             = self::of( $trigger_id );
		$entry['dropped'] += $dropped;
		if ( null !== $payload ) {
			$entry['payload'] = $payload;
			$entry['time']    = time();
		}
		update_option( self::OPTION, array( $trigger_id => $entry ) + self::all(), false );
	}

	public static function forget( string $trigger_id ): void {
		update_option( self::OPTION, array_diff_key( self::all(), array( $trigger_id => null ) ), false );
	}

	/**
	 * @return array<string, array<string, mixed>>
	 */
	private static function all(): array {
		return (array) get_option( self::OPTION, array() );
	}
}
