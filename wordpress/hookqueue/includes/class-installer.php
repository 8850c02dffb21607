<?php

declare( strict_types = 1 );

namespace Hookqueue;

/**
 * Creates the plugin's tables and the cron event, and takes them away.
 */
final class Installer {

	private const VERSION_OPTION = 'hookqueue_version';

	/**
	 * Raise it when a table changes.
	 */
	private const SCHEMA = 3;

	private const NETWORK_OPTIONS = array(
		Settings::CONNECTION_OPTION => array(),
		Site::OPTION                => '',
		Backoff::OPTION             => array(),
		Loopback::OPTION            => 0,
		Tenant::OPTION              => array(),
	);

	public function register(): void {
		register_activation_hook( FILE, array( $this, 'install' ) );
		register_deactivation_hook( FILE, array( $this, 'deactivate' ) );
		add_action( 'init', array( $this, 'catch_up' ), 0 );
	}

	public function install(): void {
		foreach ( $this->tables() as $table ) {
			$table->create();
		}
		Network_Option::autoload( self::NETWORK_OPTIONS );
		Site::trust_if_new();
		add_option( Settings::EVENTS_OPTION, array() );
		add_option( Triggers\Trigger::OPTION, array() );
		update_option( self::VERSION_OPTION, $this->version() );
		Waker::schedule();
	}

	/**
	 * Updates, must-use installs and the other sites of a network never see the activation hook.
	 */
	public function catch_up(): void {
		if ( $this->version() === get_option( self::VERSION_OPTION ) ) {
			Waker::schedule();
		} else {
			$this->install();
		}
	}

	public function deactivate( ?bool $network_wide ): void {
		if ( $network_wide ) {
			$this->on_every_site( array( Waker::class, 'unschedule' ) );
		} else {
			Waker::unschedule();
		}
	}

	public function uninstall(): void {
		foreach ( $this->tables() as $table ) {
			$table->drop();
		}
		array_map( 'delete_site_option', array_keys( self::NETWORK_OPTIONS ) );
		$this->on_every_site(
			static function (): void {
				array_map( 'delete_option', array( Settings::EVENTS_OPTION, Triggers\Trigger::OPTION, Triggers\Log::OPTION, self::VERSION_OPTION ) );
				array_map( 'delete_option', array( Settings::SHOP_OPTION, WooCommerce\Endpoints::OPTION ) );
				delete_post_meta_by_key( Events\Uploads::UNFINISHED );
			}
		);
	}

	/**
	 * @return Database\Table[]
	 */
	private function tables(): array {
		global $wpdb;

		return array( new Outbox( $wpdb ), new Sweeps\Backlog( $wpdb ), new Events\Announcements( $wpdb ) );
	}

	private function version(): string {
		return VERSION . '/' . self::SCHEMA;
	}

	private function on_every_site( callable $work ): void {
		$ids = is_multisite() ? get_sites( 'fields=ids&number=0' ) : array( get_current_blog_id() );
		foreach ( $ids as $id ) {
			Site::within( (int) $id, $work );
		}
	}
}
