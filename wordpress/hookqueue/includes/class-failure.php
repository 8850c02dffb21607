<?php

declare( strict_types = 1 );

namespace Hookqueue;

use RuntimeException;
use WP_Error;

/**
 * Something that went wrong, in words fit to show. The exception's code is the engine's HTTP status or the
 * database's error number, if there is one.
 */
final class Failure extends RuntimeException {

	public string $reason;

	/**
	 * @var string The field at fault, as the engine's API names it, if one is.
	 */
	public string $field = '';

	/**
	 * @var int The seconds that the engine has asked us to wait, or 0.
	 */
	public int $retry_after = 0;

	public function __construct( string $reason, string $message, int $status = 0 ) {
		parent::__construct( $message, $status );
		$this->reason = $reason;
	}

	public static function in_field( string $field, string $message ): self {
		$failure        = new self( 'refused', $message );
		$failure->field = $field;
		return $failure;
	}

	public function to_wp_error(): WP_Error {
		return new WP_Error( 'hookqueue_' . $this->reason, $this->getMessage() );
	}
}
