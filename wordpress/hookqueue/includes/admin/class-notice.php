<?php

declare( strict_types = 1 );

namespace Hookqueue\Admin;

/**
 * What came of an action that did not fail. It is a success only if nothing is left to do.
 */
final class Notice {

	public const SUCCESS = 'success';
	public const WARNING = 'warning';

	public string $kind;
	public string $text;

	private function __construct( string $kind, string $text ) {
		$this->kind = $kind;
		$this->text = $text;
	}

	public static function success( string ...$sentences ): self {
		return new self( self::SUCCESS, implode( ' ', array_filter( $sentences ) ) );
	}

	public static function warning( string ...$sentences ): self {
		return new self( self::WARNING, implode( ' ', array_filter( $sentences ) ) );
	}
}
