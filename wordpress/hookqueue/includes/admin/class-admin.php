<?php

declare( strict_types = 1 );

namespace Hookqueue\Admin;

use Hookqueue\Client;
use Hookqueue\Engine_Tables;
use Hookqueue\Outbox;
use Hookqueue\Relay;
use Hookqueue\Settings;
use Hookqueue\Site;
use Hookqueue\Sweeps\Backlog;
use WP_Post;
use WP_User;

use const Hookqueue\FILE;
use const Hookqueue\VERSION;

/**
 * The menu, and what the plugin adds to WordPress's own screens.
 */
final class Admin {

	private Site_Health $health;

	/**
	 * @var Screen[]
	 */
	private array $screens;

	public function __construct( Outbox $outbox, Backlog $backlog, Engine_Tables $tables, Relay $relay ) {
		$client        = new Client( Client::PATIENT );
		$this->health  = new Site_Health( $outbox, $backlog, $tables );
		$this->screens = array(
			new Deliveries_Screen( $client ),
			new Endpoints_Screen( $client ),
			new Events_Screen(),
			new Outbox_Screen( $outbox, $backlog, $relay ),
			new Settings_Screen( new Connection_Test( new Client(), $tables ) ),
		);
	}

	/**
	 * The sites of a network share one engine, whose log shows them all.
	 */
	public static function capability(): string {
		return is_multisite() ? 'manage_network_options' : 'manage_options';
	}

	public static function is_administrator(): bool {
		return current_user_can( self::capability() );
	}

	public function register(): void {
		$this->health->register();
		( new Support() )->register();
		add_action( 'admin_menu', array( $this, 'add_menu' ) );
		add_action( 'admin_init', array( $this, 'add_pointers' ) );
	}

	public function add_menu(): void {
		add_menu_page( 'Hookqueue', 'Hookqueue', Deliveries_Screen::capability(), Deliveries_Screen::SLUG, '', 'dashicons-randomize', 81 );
		foreach ( $this->screens as $screen ) {
			$hook = add_submenu_page( Deliveries_Screen::SLUG, $screen->title(), $screen->title(), $screen::capability(), $screen::SLUG, array( $screen, 'render' ) );
			if ( $hook ) {
				add_action( "load-$hook", array( $screen, 'handle' ) );
				add_action( "admin_print_styles-$hook", fn() => wp_enqueue_style( 'hookqueue', plugins_url( 'assets/admin.css', FILE ), array(), VERSION ) );
			}
		}
	}

	public function add_pointers(): void {
		if ( self::is_administrator() ) {
			add_action( 'admin_notices', array( $this, 'warn_of_copy' ) );
			add_filter( 'plugin_action_links_' . plugin_basename( FILE ), fn( array $links ): array => array( 'settings' => $this->link( Settings_Screen::url(), __( 'Settings', 'hookqueue' ) ) ) + $links );
		}
		if ( current_user_can( Deliveries_Screen::capability() ) ) {
			add_filter( 'post_row_actions', array( $this, 'link_to_log' ), 10, 2 );
			add_filter( 'page_row_actions', array( $this, 'link_to_log' ), 10, 2 );
			add_filter( 'user_row_actions', array( $this, 'link_to_log' ), 10, 2 );
		}
	}

	public function warn_of_copy(): void {
		if ( Site::is_copy() ) {
			View::show( 'copy-notice' );
		}
	}

	/**
	 * @param mixed           $links
	 * @param WP_Post|WP_User $item
	 * @return mixed
	 */
	public function link_to_log( $links, $item ) {
		$object = $item instanceof WP_User ? 'user' : 'post';
		if ( 'user' === $object || in_array( $item->post_type, Settings::post_types(), true ) ) {
			$id                 = $item->ID;
			$links['hookqueue'] = $this->link( Deliveries_Screen::url( compact( 'object', 'id' ) ), __( 'Webhooks', 'hookqueue' ) );
		}
		return $links;
	}

	private function link( string $url, string $text ): string {
		return sprintf( '<a href="%s">%s</a>', esc_url( $url ), esc_html( $text ) );
	}
}
