<?php

declare( strict_types = 1 );

namespace Hookqueue\Database;

/**
 * Follows the transactions that other code runs on WordPress's connection. The plugin never starts or ends one.
 */
final class Transaction {

	/**
	 * The name of a transaction's start, among its savepoints.
	 */
	public const START = '';

	private const STATEMENT = '/^\s*(?|(start)\s+transaction|(begin|commit|savepoint|release|rollback)\b|set\s+(?:session\s+|@@(?:session\.)?)?(autocommit))(.*)/is';

	private bool $begun      = false;
	private bool $autocommit = true;

	/**
	 * @var array<string, array<mixed>> By savepoint.
	 */
	private array $kept = array();

	public function is_open(): bool {
		return $this->begun || ! $this->autocommit;
	}

	/**
	 * @param array<mixed> $keep What to give back if the connection is rolled back to this statement.
	 * @return array<mixed> What was kept at the point to which this statement rolls back.
	 */
	public function follow( string $sql, array $keep ): array {
		if ( ! preg_match( self::STATEMENT, $sql, $parts ) ) {
			return array();
		}
		$verb = strtolower( $parts[1] );
		$rest = strtolower( rtrim( $parts[2], "`; \t\r\n" ) );
		$name = (string) preg_replace( '/^.*\W/s', '', $rest );

		if ( 'savepoint' === $verb ) {
			$this->kept[ $name ] = $keep;
		} elseif ( 'release' === $verb ) {
			unset( $this->kept[ $name ] );
		} elseif ( 'rollback' === $verb && preg_match( '/\bto\b/', $rest ) ) {
			return $this->kept_at( $name );
		} elseif ( 'autocommit' === $verb ) {
			$this->set_autocommit( in_array( $name, array( '1', 'on', 'true' ), true ), $keep );
		} else {
			$undone = 'rollback' === $verb ? $this->kept_at( self::START ) : array();
			$this->start_anew( 'start' === $verb || 'begin' === $verb, $undone + $keep );
			return $undone;
		}
		return array();
	}

	/**
	 * @return array<mixed>
	 */
	public function kept_at( string $savepoint ): array {
		return $this->kept[ $savepoint ] ?? array();
	}

	/**
	 * Runs the work on a new connection, which sees only what is committed.
	 */
	public function run_outside( callable $work ): void {
		global $wpdb;

		$connection = $wpdb->dbh;
		try {
			if ( $wpdb->db_connect( false ) ) {
				$work();
			}
		} finally {
			$wpdb->dbh = $connection;
		}
	}

	/**
	 * @param array<mixed> $keep
	 */
	private function set_autocommit( bool $on, array $keep ): void {
		$starts_or_commits = $on ? ! $this->autocommit : ! $this->is_open();
		$this->autocommit  = $on;
		if ( $starts_or_commits ) {
			$this->start_anew( false, $keep );
		}
	}

	/**
	 * @param array<mixed> $keep
	 */
	private function start_anew( bool $begun, array $keep ): void {
		$this->begun = $begun;
		$this->kept  = $this->is_open() ? array( self::START => $keep ) : array();
	}
}
