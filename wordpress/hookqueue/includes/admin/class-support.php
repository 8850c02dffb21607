<?php

declare( strict_types = 1 );

namespace Hookqueue\Admin;

use WP_User;

/**
 * The capability of support staff, who may read and retry deliveries. An administrator grants it on a user's profile.
 */
final class Support {

	public const CAPABILITY = 'hookqueue_support';

	/**
	 * The log of a network shows all its sites, so the capability counts on the main site only.
	 */
	public static function is_granted(): bool {
		return is_main_site() && current_user_can( self::CAPABILITY );
	}

	/**
	 * Whether that capability is all that lets the user in.
	 */
	public static function is_staff(): bool {
		return self::is_granted() && ! Admin::is_administrator();
	}

	public static function revoke_from_all(): void {
		foreach ( wp_roles()->role_objects as $role ) {
			$role->remove_cap( self::CAPABILITY );
		}
		$holders = array(
			'blog_id'    => get_main_site_id(),
			'capability' => self::CAPABILITY,
		);
		foreach ( get_users( $holders ) as $user ) {
			$user->remove_cap( self::CAPABILITY );
		}
	}

	public function register(): void {
		add_action( 'edit_user_profile', array( $this, 'show_choice' ) );
		add_action( 'edit_user_profile_update', array( $this, 'save_choice' ) );
		// WooCommerce keeps users who cannot edit posts out of wp-admin.
		add_filter( 'woocommerce_prevent_admin_access', fn( $prevent ) => self::is_granted() ? false : $prevent );
	}

	public function show_choice( WP_User $user ): void {
		if ( $this->may_grant() && ! $user->has_cap( Admin::capability() ) ) {
			$granted = $user->has_cap( self::CAPABILITY );
			$by_role = $granted && ! isset( $user->caps[ self::CAPABILITY ] );
			View::show( 'support-choice', compact( 'granted', 'by_role' ) );
		}
	}

	/**
	 * @param int|string $user_id
	 */
	public function save_choice( $user_id ): void {
		$user = get_userdata( (int) $user_id );
		if ( ! $user || ! $this->may_grant() || ! isset( $_POST[ self::CAPABILITY ] ) ) {
			return;
		}
		check_admin_referer( "update-user_$user->ID" );
		if ( '1' === $_POST[ self::CAPABILITY ] ) {
			$user->add_cap( self::CAPABILITY );
		} else {
			$user->remove_cap( self::CAPABILITY );
		}
	}

	private function may_grant(): bool {
		return is_main_site() && current_user_can( Admin::capability() );
	}
}
