<?php
// Stands in for Contact Form 7. A form's tags are those of the posted fields that start with "your-".

define( 'WPCF7_VERSION', '0' );

class WPCF7_ContactForm {
	public function id() {
		return 7;
	}

	public function title() {
		return 'Q&amp;A';
	}

	public function scan_form_tags() {
		return array_map( fn( $name ) => (object) array( 'name' => $name, 'basetype' => 'text' ), preg_grep( '/^your-/', array_keys( $_POST ) ) );
	}
}

class WPCF7_Submission {
	public static function get_instance() {
		return new self();
	}

	public function get_meta( $name ) {
		return $_POST[ $name ] ?? null;
	}

	public function get_posted_data() {
		return $_POST;
	}
}

function submit_form( string $status, array $posted ): void {
	$_POST = $posted;
	do_action( 'wpcf7_submit', new WPCF7_ContactForm(), compact( 'status' ) );
}
