<?php

declare( strict_types = 1 );

namespace Hookqueue\Admin;

use Hookqueue\Failure;

/**
 * One page of wp-admin. Its forms post back to it, and pass the capability and nonce checks here, in one place.
 */
abstract class Screen {

	public const SLUG = '';

	private ?Failure $failure   = null;
	private string $notice_kind = Notice::SUCCESS;

	abstract public function title(): string;

	/**
	 * Prints what follows the title. May throw a Failure, which is shown instead.
	 */
	abstract protected function content(): void;

	/**
	 * Carries out a form's action. May throw a Failure, which is shown above the form as it was filled in.
	 *
	 * @return string What to tell the user. It shows as a success, unless it came from tell().
	 */
	abstract protected function act( string $action ): string;

	public static function capability(): string {
		return Admin::capability();
	}

	/**
	 * @param array<string, string|int> $query
	 */
	public static function url( array $query = array() ): string {
		$given = array_filter( $query, fn( $value ): bool => '' !== $value && 0 !== $value );
		return admin_url( 'admin.php?' . http_build_query( array( 'page' => static::SLUG ) + $given, '', '&' ) );
	}

	/**
	 * Prints the hidden fields of a form.
	 */
	public static function fields( string $action ): void {
		printf(
			'<input type="hidden" name="hookqueue_action" value="%s"><input type="hidden" name="_wpnonce" value="%s">',
			esc_attr( $action ),
			esc_attr( wp_create_nonce( static::SLUG . "_$action" ) )
		);
	}

	/**
	 * Prints a form that is a single button. It posts to this screen with the given query.
	 *
	 * @param array<string, string|int> $query
	 */
	public static function button( string $action, string $label, array $query = array(), string $question = '' ): void {
		$url    = static::url( $query );
		$screen = static::class;
		View::show( 'button', compact( 'screen', 'action', 'label', 'url', 'question' ) );
	}

	public function handle(): void {
		if ( ! current_user_can( static::capability() ) ) {
			wp_die( esc_html__( 'You are not allowed to manage webhooks.', 'hookqueue' ), '', 403 );
		}
		$action = $this->posted( 'hookqueue_action' );
		if ( '' === $action ) {
			return;
		}
		check_admin_referer( static::SLUG . "_$action" );
		try {
			$text = $this->act( $action );
		} catch ( Failure $failure ) {
			$this->failure = $failure;
			return;
		}
		set_transient( $this->notice_key(), array( $this->notice_kind, $text ), MINUTE_IN_SECONDS );
		if ( '' !== $this->url_after( $action ) ) {
			wp_safe_redirect( $this->url_after( $action ), 303 );
			exit;
		}
	}

	public function render(): void {
		printf( '<div class="wrap hookqueue"><h1>%s</h1><hr class="wp-header-end">', esc_html( $this->title() ) );
		$notice = get_transient( $this->notice_key() );
		delete_transient( $this->notice_key() );
		if ( $this->failure ) {
			View::notice( 'error', $this->failure->getMessage() );
		} elseif ( is_array( $notice ) ) {
			View::notice( ...$notice );
		}
		try {
			$this->content();
		} catch ( Failure $failure ) {
			$this->show_failure( $failure );
		}
		echo '</div>';
	}

	/**
	 * @return string Where to go after an action; empty to stay, with the form as it was filled in.
	 */
	protected function url_after( string $action ): string {
		return static::url();
	}

	/**
	 * @return string For act() to return.
	 */
	protected function tell( Notice $notice ): string {
		$this->notice_kind = $notice->kind;
		return $notice->text;
	}

	/**
	 * @return string The field for which the action failed, if it did.
	 */
	protected function wrong_field(): string {
		return $this->failure->field ?? '';
	}

	/**
	 * Values are not passed through sanitize_text_field(), which would strip %2F from a URL. Views escape them.
	 */
	protected function posted( string $name ): string {
		return $this->text( $_POST[ $name ] ?? '' );
	}

	/**
	 * @return string[]
	 */
	protected function posted_list( string $name ): array {
		return array_values( array_filter( array_map( array( $this, 'text' ), (array) ( $_POST[ $name ] ?? array() ) ) ) );
	}

	/**
	 * @return string[] What was typed into a field, split at commas and line ends.
	 */
	protected function posted_words( string $name ): array {
		return array_values( array_unique( array_filter( array_map( 'trim', preg_split( '/[,\r\n]/', $this->posted( $name ) ) ) ) ) );
	}

	protected function query( string $name ): string {
		return $this->text( $_GET[ $name ] ?? '' );
	}

	/**
	 * @param mixed $value
	 */
	private function text( $value ): string {
		return is_string( $value ) ? Pasted::trim( wp_check_invalid_utf8( wp_unslash( $value ) ) ) : '';
	}

	/**
	 * If the action failed for the same reason, that has been said.
	 */
	private function show_failure( Failure $failure ): void {
		if ( ( $this->failure->reason ?? '' ) !== $failure->reason ) {
			View::notice( 'not_set_up' === $failure->reason ? 'info' : 'error', $failure->getMessage() );
		}
		if ( Admin::is_administrator() && in_array( $failure->reason, array( 'not_set_up', 'unreachable', 'stranger', 'token', 'scope' ), true ) ) {
			printf( '<p><a class="button" href="%s">%s</a></p>', esc_url( Settings_Screen::url() ), esc_html__( 'Open the settings', 'hookqueue' ) );
		}
	}

	private function notice_key(): string {
		return 'hookqueue_notice_' . get_current_user_id();
	}
}
