<?php

declare( strict_types = 1 );

namespace Hookqueue;

/**
 * Builds the parts and connects them to WordPress.
 */
final class Plugin {

	public Dispatcher $dispatcher;
	public Events\Changes $changes;
	public Waker $waker;
	public Outbox $outbox;
	public Engine_Tables $tables;
	public Relay $relay;
	public Sweeps\Backlog $backlog;
	public Events\Announcements $announcements;
	private Sweeps\Sweeper $sweeper;
	private Events\Watcher $watcher;
	private Triggers\Listener $listener;

	public function __construct() {
		global $wpdb;

		$this->outbox        = new Outbox( $wpdb );
		$this->tables        = new Engine_Tables( $wpdb );
		$this->backlog       = new Sweeps\Backlog( $wpdb );
		$this->announcements = new Events\Announcements( $wpdb );

		$client           = new Client();
		$tenant           = new Tenant( $this->tables, $client );
		$this->dispatcher = new Dispatcher( $this->outbox, $this->tables, $tenant );
		$this->listener   = new Triggers\Listener( $this->dispatcher );

		$transaction   = new Database\Transaction();
		$overlap       = new Events\Overlap( $this->announcements );
		$announcer     = new Events\Announcer( $this->dispatcher, $this->announcements, $overlap );
		$this->sweeper = new Sweeps\Sweeper( $this->backlog, $announcer );
		$this->changes = new Events\Changes( $announcer, $this->sweeper, $transaction, $overlap );
		$this->watcher = new Events\Watcher( $this->changes );

		$this->relay = new Relay( $this->outbox, new Handover( $this->outbox, $this->tables, $client, $tenant ), $this->sweeper );
		$this->waker = new Waker( $this->relay, $transaction );
	}

	public function register(): void {
		add_action( 'init', array( $this, 'load_translations' ), -1 );
		add_action( 'plugins_loaded', array( $this, 'join_other_plugins' ) );
		add_action( Relay::STARTING, array( $this->changes, 'leave_seat' ) );
		add_action( Waker::HOOK, array( $this->announcements, 'forget_old' ) );

		$deleted_terms = new Sweeps\Deleted_Terms();
		$this->watch( new Events\Posts( $deleted_terms ), new Events\Users(), new Events\Comments(), new Events\Media() );
		$this->watch( new Sweeps\Terms(), $deleted_terms, new Sweeps\Parents(), new Sweeps\Authors(), new Sweeps\Many_Posts() );

		$deleted_terms->register();
		( new Installer() )->register();
		( new Events\Uploads() )->register();
		$this->watcher->register();
		$this->listener->register();
		$this->waker->register();

		if ( is_admin() ) {
			( new Admin\Admin( $this->outbox, $this->backlog, $this->tables, $this->relay ) )->register();
		}
	}

	public function join_other_plugins(): void {
		if ( defined( 'WPCF7_VERSION' ) ) {
			( new Events\Forms( $this->dispatcher ) )->register();
		}
		if ( defined( 'WC_VERSION' ) ) {
			$orders    = new WooCommerce\Orders();
			$endpoints = new WooCommerce\Endpoints( new Client() );
			$this->watch( new WooCommerce\Customers(), $orders, new WooCommerce\Products() );
			$orders->register( $this->watcher );
			$endpoints->register();
			( new WooCommerce\Capture( $this->dispatcher, $endpoints ) )->register();
			( new WooCommerce\Deliveries( $this->backlog, $this->watcher, $this->relay ) )->register();
		}
	}

	/**
	 * Does now what is otherwise done at the end of the request.
	 */
	public function flush(): void {
		$this->watcher->flush();
		$this->changes->leave_seat();
		$this->listener->flush();
		$this->waker->wake_now();
	}

	public function load_translations(): void {
		load_plugin_textdomain( 'hookqueue', false, dirname( plugin_basename( FILE ) ) . '/languages' );
	}

	private function watch( Events\Watched ...$kinds ): void {
		foreach ( $kinds as $watched ) {
			$this->watcher->watch( $watched );
			$this->sweeper->learn( $watched );
		}
	}
}
