<?php

declare( strict_types = 1 );

namespace Hookqueue\Triggers;

use Hookqueue\Failure;
use Hookqueue\Input;

/**
 * An action that an administrator has chosen to publish as an event.
 */
final class Trigger {

	public const OPTION = 'hookqueue_triggers';

	private const ACTION = '/^[^\s\p{C}]{1,255}$/uD';

	/**
	 * Core's hooks for logging in. They pass passwords, keys and cookies as plain arguments, which have no name to know them by.
	 */
	private const AUTHENTICATION = '/passw|authenticat|(auth|logged_in)_cookie|nonce|recovery_mode|session_token|^(
		wp_login|wp_login_failed|wp_logout|auth_redirect|salt|check_(admin|ajax)_referer|xmlrpc_login_error
		|after_signup_(user|site)|wpmu_(activate|signup|welcome)_\w+|invite_user
		|signup_(user|site)_meta|update_welcome_(user_)?email|wp_installed_email
	)$/xi';

	/**
	 * These see every other hook, every statement, or the plugin itself.
	 */
	private const EVERYTHING = '/^(all|query|log_query_custom_data|hookqueue_.*)$/';

	public string $action;
	public string $type;

	/**
	 * Throws a Failure that says what is wrong with either.
	 */
	public function __construct( string $action, string $type ) {
		if ( ! preg_match( self::ACTION, $action ) ) {
			throw new Failure( 'invalid_action', __( 'An action’s name is one word with no spaces, such as shop_signed_up.', 'hookqueue' ) );
		}
		if ( preg_match( self::AUTHENTICATION, $action ) ) {
			throw new Failure( 'invalid_action', __( 'This action is part of authentication, and its arguments may be passwords or keys. It cannot be a trigger.', 'hookqueue' ) );
		}
		if ( preg_match( self::EVERYTHING, $action ) ) {
			throw new Failure( 'invalid_action', __( 'This hook sees everything that the site or Hookqueue does. It cannot be a trigger.', 'hookqueue' ) );
		}
		$this->action = $action;
		$this->type   = Input::type( $type );
	}

	/**
	 * The option may have been written by code, so each entry is checked again.
	 *
	 * @return array<string, self> Those of this site that are allowed, by id.
	 */
	public static function all(): array {
		$triggers = array();
		foreach ( array_filter( (array) get_option( self::OPTION, array() ), 'is_array' ) as $entry ) {
			if ( self::is_action( $entry['action'] ?? null ) && Input::is_type( $entry['type'] ?? null ) ) {
				$trigger                    = new self( $entry['action'], $entry['type'] );
				$triggers[ $trigger->id() ] = $trigger;
			}
		}
		return $triggers;
	}

	public static function remove( string $id ): void {
		self::save( array_diff_key( self::all(), array( $id => null ) ) );
	}

	public function add(): void {
		self::save( self::all() + array( $this->id() => $this ) );
	}

	public function id(): string {
		return "$this->action $this->type";
	}

	/**
	 * The constructor's checks without its words, for which it is too early while plugins load.
	 *
	 * @param mixed $action
	 */
	private static function is_action( $action ): bool {
		return is_string( $action ) && preg_match( self::ACTION, $action ) && ! preg_match( self::AUTHENTICATION, $action ) && ! preg_match( self::EVERYTHING, $action );
	}

	/**
	 * @param self[] $triggers
	 */
	private static function save( array $triggers ): void {
		update_option( self::OPTION, array_map( 'get_object_vars', array_values( $triggers ) ) );
	}
}
