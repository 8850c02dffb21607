<?php

declare( strict_types = 1 );

namespace Hookqueue\Events;

use Hookqueue\Dispatcher;
use Hookqueue\Own_Work;
use Hookqueue\Settings;
use Hookqueue\Triggers\Arguments;
use WPCF7_ContactForm;
use WPCF7_Submission;

/**
 * What visitors send through Contact Form 7.
 */
final class Forms {

	private const TYPE = 'form.submitted';

	/**
	 * It has passed validation and the spam checks. A broken mail server must not cost the event.
	 */
	private const ACCEPTED = array( 'mail_sent', 'mail_failed' );

	private Dispatcher $dispatcher;

	public function __construct( Dispatcher $dispatcher ) {
		$this->dispatcher = $dispatcher;
	}

	public function register(): void {
		add_action( 'wpcf7_submit', fn( $form, $result ) => Own_Work::attempt( fn() => $this->publish( $form, $result ) ), 10, 2 );
	}

	/**
	 * @param array{status: string, demo_mode?: bool} $result
	 */
	private function publish( WPCF7_ContactForm $form, array $result ): void {
		if ( ! Settings::sends( self::TYPE ) || ! Settings::records_events() || ! in_array( $result['status'], self::ACCEPTED, true ) ) {
			return;
		}
		$submission = WPCF7_Submission::get_instance();
		if ( ! empty( $result['demo_mode'] ) || $submission->get_meta( 'do_not_store' ) ) {
			return;
		}
		$bounded = Arguments::describe( array( $this->fields( $form, (array) $submission->get_posted_data() ) ) );
		$data    = array(
			'object'  => 'form',
			'id'      => (int) $form->id(),
			'title'   => Field::text( $form->title() ),
			'post_id' => (int) $submission->get_meta( 'container_post_id' ) ?: null,
			'fields'  => (object) $bounded['args'][0],
		);
		unset( $bounded['args'] );
		$message = Envelope::wrap( self::TYPE, $data + $bounded );
		if ( $message ) {
			$this->dispatcher->store( array( $message ) );
		}
	}

	/**
	 * A visitor can post any field. Only those of the form count, without its quizzes, passwords and files.
	 *
	 * @param array<string, mixed> $posted
	 * @return array<string, mixed>
	 */
	private function fields( WPCF7_ContactForm $form, array $posted ): array {
		$tags = $form->scan_form_tags( array( 'feature' => array( 'name-attr', '! not-for-mail', '! do-not-store', '! file-uploading' ) ) );
		$tags = array_filter( $tags, fn( object $tag ): bool => 'password' !== $tag->basetype );
		return array_intersect_key( $posted, array_column( $tags, 'name', 'name' ) );
	}
}
