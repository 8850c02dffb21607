<?php

declare( strict_types = 1 );

namespace Hookqueue\Admin;

use Hookqueue\Backoff;
use Hookqueue\Failure;
use Hookqueue\Settings;

/**
 * Where the engine is, and how events reach it.
 */
final class Settings_Screen extends Screen {

	public const SLUG = 'hookqueue-settings';

	private Connection_Test $test;

	public function __construct( Connection_Test $test ) {
		$this->test = $test;
	}

	public function title(): string {
		return __( 'Settings', 'hookqueue' );
	}

	protected function content(): void {
		View::show( 'settings', array( 'url' => $this->posted( 'url' ) ?: Settings::url() ) );
	}

	protected function act( string $action ): string {
		$changes = array(
			'url'             => $this->engine_url(),
			'shared_database' => 'shared' === $this->posted( 'mode' ),
		);
		if ( '' !== $this->posted( 'token' ) ) {
			$changes['token'] = $this->posted( 'token' );
		}
		Settings::save_connection( array_filter( $changes, fn( string $name ): bool => ! Settings::is_fixed( $name ), ARRAY_FILTER_USE_KEY ) );
		Backoff::clear();

		try {
			return __( 'Settings saved.', 'hookqueue' ) . ' ' . $this->tell( $this->test->run() );
		} catch ( Failure $failure ) {
			throw new Failure( $failure->reason, __( 'The settings are saved, but the test failed.', 'hookqueue' ) . ' ' . $failure->getMessage() );
		}
	}

	private function engine_url(): string {
		$url = Settings::tidy_url( Pasted::url( $this->posted( 'url' ) ) );
		if ( '' !== $url && ! preg_match( '#^https?://[^\s/?\#@]+(/[^\s?\#]*)?$#iD', $url ) ) {
			throw new Failure( 'invalid_url', __( 'The engine’s URL must start with http:// or https://, and have no password or query, as in http://127.0.0.1:8080.', 'hookqueue' ) );
		}
		return $url;
	}
}
