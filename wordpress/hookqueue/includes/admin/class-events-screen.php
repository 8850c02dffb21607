<?php

declare( strict_types = 1 );

namespace Hookqueue\Admin;

use Hookqueue\Settings;
use Hookqueue\Triggers\Log;
use Hookqueue\Triggers\Trigger;
use WP_Post_Type;

/**
 * Which built-in events this site publishes, which actions become events too, and who delivers WooCommerce's webhooks.
 */
final class Events_Screen extends Screen {

	public const SLUG = 'hookqueue-events';

	public function title(): string {
		return __( 'Events', 'hookqueue' );
	}

	protected function content(): void {
		View::show( 'events', array( 'post_types' => $this->post_types() ) );
		if ( defined( 'WC_VERSION' ) ) {
			( new Shop_Switch() )->show();
		}
		View::show(
			'triggers',
			array(
				'triggers' => Trigger::all(),
				'action'   => $this->posted( 'trigger_action' ),
				'type'     => $this->posted( 'trigger_type' ),
			)
		);
	}

	protected function act( string $action ): string {
		switch ( $action ) {
			case 'take_woocommerce':
				return ( new Shop_Switch() )->turn_on();
			case 'return_woocommerce':
				return ( new Shop_Switch() )->turn_off();
			case 'add_trigger':
				( new Trigger( $this->posted( 'trigger_action' ), $this->posted( 'trigger_type' ) ) )->add();
				return __( 'Trigger added.', 'hookqueue' );
			case 'remove_trigger':
				Trigger::remove( $this->query( 'trigger' ) );
				Log::forget( $this->query( 'trigger' ) );
				return __( 'Trigger removed.', 'hookqueue' );
		}
		return $this->save();
	}

	private function save(): string {
		$offered = array_keys( $this->post_types() );
		// A type whose plugin is off for now has no checkbox, and stays chosen.
		$post_types = array_merge( array_diff( Settings::post_types(), $offered ), array_intersect( $offered, $this->posted_list( 'post_types' ) ) );
		Settings::save_events( $this->posted_list( 'event_types' ), $post_types, $this->posted_words( 'meta_keys' ) );
		return __( 'Settings saved.', 'hookqueue' );
	}

	/**
	 * @return array<string, WP_Post_Type>
	 */
	private function post_types(): array {
		$is_content = fn( WP_Post_Type $type ): bool => $type->_builtin ? in_array( $type->name, array( 'post', 'page' ), true ) : $type->public || $type->show_ui;
		return array_filter( get_post_types( array(), 'objects' ), $is_content );
	}
}
