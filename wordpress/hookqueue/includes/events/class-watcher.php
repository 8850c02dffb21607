<?php

declare( strict_types = 1 );

namespace Hookqueue\Events;

use Hookqueue\Database\Fresh_Cache;
use Hookqueue\Database\Sql;
use Hookqueue\Database\Write;
use Hookqueue\Own_Work;
use Hookqueue\Settings;
use Throwable;

/**
 * Sees each statement before it runs, and has what it touches noted.
 * Hooks would not do: core changes posts in many places that fire none, or fire one only afterwards.
 */
final class Watcher {

	private Changes $changes;

	/**
	 * @var Watched[]
	 */
	private array $watched = array();

	/**
	 * @var array<array{Watched, int}> What the last statement created, and on which site. Its id is known only once it has run.
	 */
	private array $created = array();

	public function __construct( Changes $changes ) {
		$this->changes = $changes;
	}

	public function watch( Watched $watched ): void {
		$this->watched[] = $watched;
	}

	public function register(): void {
		add_filter( 'query', array( $this, 'on_query' ), PHP_INT_MAX );
		add_action( 'shutdown', array( $this, 'flush' ), PHP_INT_MIN );
		// Again for what other plugins save during shutdown.
		add_action( 'shutdown', array( $this, 'flush' ), PHP_INT_MAX );
		// Registering from within moves it behind their shutdown functions, which may still commit.
		register_shutdown_function( 'register_shutdown_function', fn() => $this->finish() );
	}

	/**
	 * @param mixed $sql
	 * @return mixed
	 */
	public function on_query( $sql ) {
		if ( $this->created ) {
			$this->note_created();
		}
		if ( is_string( $sql ) && 0 !== strncmp( ltrim( $sql ), 'SELECT', 6 ) && ! Fresh_Cache::is_in_use() ) {
			$this->changes->follow_transaction( $sql );
			$write = Write::parse( $sql );
			if ( $write ) {
				Own_Work::attempt( fn() => $this->note( $write ) );
			}
		}
		return $sql;
	}

	/**
	 * For an object whose change a hook announces, and no statement shows.
	 */
	public function note_now( Watched $watched, int $id ): void {
		if ( $id > 0 && ! Fresh_Cache::is_in_use() && Settings::records_events() ) {
			if ( $this->created ) {
				$this->note_created();
			}
			Own_Work::attempt( array( $this->changes, 'make_room' ) );
			Own_Work::attempt( fn() => $this->changes->note( $watched, array( $id ) ) );
		}
	}

	public function flush(): void {
		if ( $this->created ) {
			$this->note_created();
		}
		Own_Work::run( array( $this->changes, 'publish_all' ) );
	}

	private function finish(): void {
		$this->flush();
		$this->changes->publish_despite_open_transaction();
	}

	private function note( Write $write ): void {
		if ( ! Settings::records_events() ) {
			return;
		}
		$this->changes->make_room();

		$created = array();
		foreach ( array_filter( $this->watched, fn( Watched $watched ): bool => $watched->is_wanted() ) as $watched ) {
			try {
				$this->changes->note( $watched, $watched->touched( $write ) );
			} catch ( Throwable $error ) {
				Own_Work::log( $error );
			}
			if ( $watched->is_created_by( $write ) ) {
				$created[] = array( $watched, get_current_blog_id() );
			}
		}
		$this->created = $created;
	}

	private function note_created(): void {
		$created       = $this->created;
		$this->created = array();
		$id            = Sql::inserted_id();
		foreach ( $id > 0 ? $created : array() as list( $watched, $site_id ) ) {
			Own_Work::run( fn() => $this->changes->note_new( $watched, $site_id, $id ) );
		}
	}
}
