<?php

declare( strict_types = 1 );

namespace Hookqueue\Events;

use Hookqueue\Database\Sql;
use Hookqueue\Database\Write;
use WP_User;

/**
 * Users. In a network the main site has them all; for any other, a user is created on joining and deleted on leaving.
 */
class Users extends Subject {

	public const NAME = 'user';

	private const COLUMNS = array( 'user_login', 'user_email', 'display_name', 'user_url', 'user_registered' );

	public function touched( Write $write ): array {
		if ( $write->changes( 'users', self::COLUMNS ) ) {
			return $write->ids( 'id' );
		}
		return 'usermeta' === $write->table ? $write->meta_owners( 'user', $this->meta_keys() ) : array();
	}

	public function is_created_by( Write $write ): bool {
		return $write->inserts_into( 'users' );
	}

	/**
	 * @return string[] The meta that a payload shows.
	 */
	protected function meta_keys(): array {
		return array( 'first_name', 'last_name', $GLOBALS['wpdb']->get_blog_prefix() . 'capabilities' );
	}

	protected function load( array $ids ): array {
		global $wpdb;

		$users = Sql::rows( "SELECT * FROM $wpdb->users WHERE ID IN " . Sql::in( $ids ) );
		array_map( 'update_user_caches', $users );
		update_meta_cache( 'user', array_column( $users, 'ID' ) );
		Sql::check();
		return array_map( 'intval', array_column( $users, 'ID' ) );
	}

	protected function state( int $id ): ?array {
		$user = new WP_User( $id );
		if ( ! $user->exists() || ( ! is_main_site() && ! is_user_member_of_blog( $id ) ) ) {
			return null;
		}
		return array(
			'login'         => $user->user_login,
			'email'         => Field::text( $user->user_email ),
			'display_name'  => Field::text( $user->display_name ),
			'first_name'    => Field::text( $user->first_name ),
			'last_name'     => Field::text( $user->last_name ),
			'url'           => Field::text( $user->user_url ),
			'roles'         => array_values( $user->roles ),
			'registered_at' => Field::time( $user->user_registered ),
		);
	}
}
