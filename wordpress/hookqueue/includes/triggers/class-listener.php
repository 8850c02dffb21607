<?php

declare( strict_types = 1 );

namespace Hookqueue\Triggers;

use Hookqueue\Dispatcher;
use Hookqueue\Events\Envelope;
use Hookqueue\Loopback;
use Hookqueue\Own_Work;
use Hookqueue\Settings;
use Hookqueue\Site;

/**
 * Stores an event each time the action of a trigger fires. It does so at once, so that a rollback takes the event with it.
 */
final class Listener {

	public const MOST_IN_A_REQUEST = 100;

	private Dispatcher $dispatcher;

	/**
	 * @var array<int, array<string, Trigger>> By site and id.
	 */
	private array $triggers = array();

	/**
	 * @var array<int, array<string, array{fired: int, payload?: string}>> By site and trigger, since the last flush.
	 */
	private array $activity = array();

	public function __construct( Dispatcher $dispatcher ) {
		$this->dispatcher = $dispatcher;
	}

	public function register(): void {
		// A trigger on `init` would fire in the relay's own request, which would then ask for another one.
		if ( Loopback::is_this_request() ) {
			return;
		}
		$this->listen();
		add_action( 'add_option_' . Trigger::OPTION, array( $this, 'listen' ) );
		add_action( 'update_option_' . Trigger::OPTION, array( $this, 'listen' ) );
		register_shutdown_function( array( $this, 'flush' ) );
	}

	public function listen(): void {
		unset( $this->triggers[ get_current_blog_id() ] );
		foreach ( $this->triggers() as $trigger ) {
			add_filter( $trigger->action, array( $this, 'on_action' ), PHP_INT_MAX, PHP_INT_MAX );
		}
	}

	/**
	 * @param mixed ...$args
	 * @return mixed The first argument, in case the hook is a filter.
	 */
	public function on_action( ...$args ) {
		if ( ! Own_Work::is_running() ) {
			$action = current_action();
			// WordPress gives an empty text to an action that has no arguments.
			Own_Work::attempt( fn() => $this->publish( $action, array( '' ) === $args ? array() : $args ) );
		}
		return $args[0] ?? null;
	}

	/**
	 * Writes the log, and starts counting again.
	 */
	public function flush(): void {
		foreach ( $this->activity as $site_id => $activity ) {
			Own_Work::attempt( fn() => Site::within( $site_id, fn() => $this->log( $activity ) ) );
		}
		$this->activity = array();
	}

	/**
	 * @return array<string, Trigger>
	 */
	private function triggers(): array {
		$this->triggers[ get_current_blog_id() ] ??= Trigger::all();
		return $this->triggers[ get_current_blog_id() ];
	}

	/**
	 * @param array<mixed> $args
	 */
	private function publish( string $action, array $args ): void {
		if ( ! Settings::records_events() ) {
			return;
		}
		$site_id = get_current_blog_id();
		foreach ( wp_list_filter( $this->triggers(), compact( 'action' ) ) as $id => $trigger ) {
			$fired = 1 + ( $this->activity[ $site_id ][ $id ]['fired'] ?? 0 );

			$this->activity[ $site_id ][ $id ]['fired'] = $fired;

			$message = $fired > self::MOST_IN_A_REQUEST ? null : Envelope::wrap( $trigger->type, compact( 'action' ) + Arguments::describe( $args ) );
			if ( $message ) {
				$this->dispatcher->store( array( $message ) );
				$this->activity[ $site_id ][ $id ]['payload'] = $message->payload;
			}
		}
	}

	/**
	 * @param array<string, array{fired: int, payload?: string}> $activity
	 */
	private function log( array $activity ): void {
		foreach ( $activity as $id => $seen ) {
			Log::record( $id, $seen['payload'] ?? null, max( 0, $seen['fired'] - self::MOST_IN_A_REQUEST ) );
		}
	}
}
