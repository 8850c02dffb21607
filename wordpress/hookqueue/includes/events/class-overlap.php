<?php

declare( strict_types = 1 );

namespace Hookqueue\Events;

use Hookqueue\Database\Lock;
use Hookqueue\Database\Sql;

/**
 * Tells whether another request has been changing or announcing objects at the same time as this one.
 *
 * Each such request holds one of a few named locks, as a seat that others can see. Nobody waits for a seat, and the
 * database frees that of a process which dies. A request that leaves while others stay writes to Announcements.
 */
final class Overlap {

	private const SEATS = 6;

	private Announcements $announcements;
	private float $since = 0;

	/**
	 * @var int From 1; 0 if all were taken, or the database has no named locks.
	 */
	private int $seat = 0;

	/**
	 * @var array<string, true> The parts of the plugin that need the seat now.
	 */
	private array $users = array();

	public function __construct( Announcements $announcements ) {
		$this->announcements = $announcements;
	}

	public function enter( string $user ): void {
		if ( ! $this->users ) {
			$this->since = microtime( true );
			$takes       = array_map( fn( int $seat ): string => "WHEN GET_LOCK({$this->name( $seat )}, 0) THEN $seat", range( 1, self::SEATS ) );
			$this->seat  = $this->ask( 'CASE ' . implode( ' ', $takes ) . ' END' );
		}
		$this->users[ $user ] = true;
	}

	public function leave( string $user ): void {
		unset( $this->users[ $user ] );
		if ( ! $this->users && $this->seat ) {
			$this->ask( "RELEASE_LOCK({$this->name( $this->seat )})" );
			$this->seat = 0;
		}
	}

	public function has_happened(): bool {
		$others     = array_diff( range( 1, self::SEATS ), array( $this->seat ) );
		$conditions = array_map( fn( int $seat ): string => "IS_FREE_LOCK({$this->name( $seat )})", $others );
		return ! $this->seat || ! $this->ask( implode( ' AND ', $conditions ) . ' AND ' . $this->announcements->none_since( $this->since ) );
	}

	private function ask( string $expression ): int {
		return Sql::quietly( "SELECT $expression AS answer" ) ? (int) $GLOBALS['wpdb']->last_result[0]->answer : 0;
	}

	private function name( int $seat ): string {
		return Lock::name( $GLOBALS['wpdb']->base_prefix . "seat_$seat" );
	}
}
