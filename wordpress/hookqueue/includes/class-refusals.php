<?php

declare( strict_types = 1 );

namespace Hookqueue;

/**
 * The engine's refusals in the user's language. One that the plugin does not know is quoted in English.
 */
final class Refusals {

	/**
	 * @param string $detail The engine's sentence, which starts with the field at fault.
	 */
	public static function explain( int $status, string $detail ): string {
		if ( 429 === $status ) {
			return __( 'The site has sent more than its tenant’s rate allows. The rest follows after a pause.', 'hookqueue' );
		}
		foreach ( self::of_urls() + self::of_headers() + self::of_endpoints() + self::of_webhooks() + self::of_the_engine() as $start => $sentence ) {
			if ( preg_match( "#^(?:$start)#su", $detail, $found ) ) {
				return vsprintf( $sentence, array_slice( $found, 1 ) );
			}
		}
		/* translators: %s: the engine's own words, in English. */
		return sprintf( __( 'The engine said: %s', 'hookqueue' ), $detail );
	}

	/**
	 * @return array<string, string> Sentences, by a pattern for the start of the engine's own. So are the lists below.
	 */
	private static function of_urls(): array {
		return array(
			'url (?:is required|must start with)' => __( 'The URL must start with https:// or http://, as in https://example.com/hook.', 'hookqueue' ),
			'url has http:// or https:// twice'   => __( 'The URL has http:// or https:// twice. Keep one.', 'hookqueue' ),
			'url .*percent-encode the password'   => __( 'The password in the URL has a sign such as # or /. Percent-encode it.', 'hookqueue' ),
			'url .*has a placeholder'             => __( 'The URL has a placeholder. Put the receiver’s real host name in its place.', 'hookqueue' ),
			'url .*has a space in it'             => __( 'The URL has a space in its host name. Remove the space, or the text after the URL.', 'hookqueue' ),
			'url has a port outside'              => __( 'The URL’s port must be from 1 to 65535.', 'hookqueue' ),
			'url (?:needs a host|has a host|has punctuation)' => __( 'The URL has no valid host name. Look for a comma, a quote or a dot too many.', 'hookqueue' ),
			'url cannot be requested'             => __( 'This webhook’s URL is not valid, so it cannot be retried here.', 'hookqueue' ),
		);
	}

	/**
	 * @return array<string, string>
	 */
	private static function of_headers(): array {
		return array(
			/* translators: %s: the name of an HTTP header. */
			'headers has the name "(.*)";'        => __( '“%s” is not the name of a header. Use letters, digits and hyphens.', 'hookqueue' ),
			/* translators: %s: the name of an HTTP header. */
			'headers has "(.*)", which hookqueue' => __( 'The engine sets the header “%s” itself.', 'hookqueue' ),
			/* translators: %s: the name of an HTTP header. */
			'headers has a (?:masked )?value for "(.*?)"' => __( 'The header “%s” has asterisks in place of its value. Type the real value.', 'hookqueue' ),
			'headers has (?:\d+ headers|more than)|headers is over' => __( 'There may be 32 headers, with at most 8 KiB together.', 'hookqueue' ),
		);
	}

	/**
	 * @return array<string, string>
	 */
	private static function of_endpoints(): array {
		return array(
			'name belongs to another'      => __( 'Another endpoint has this name. Choose another.', 'hookqueue' ),
			/* translators: %s: what was typed as an event type. */
			'event_types has "(.*)"; each' => __( '“%s” is not an event type. Write a type such as order.paid, or a pattern such as order.*.', 'hookqueue' ),
			/* translators: %s: a key of the filter, such as data.status. */
			'filter has the key "(.*?)"'   => __( 'A filter does not read “%s” as a path. Nest the fields, as in {"data": {"post_type": "post"}}.', 'hookqueue' ),
			/* translators: %s: an operator of a filter, such as $in. */
			'filter has (\$\w+), which'    => __( 'In the filter, %s has the wrong kind of value.', 'hookqueue' ),
			/* translators: %s: the JavaScript error, in English. */
			'script does not compile: (.*)' => __( 'The script has an error: %s', 'hookqueue' ),
			'script is (?:partly the mask|masked)' => __( 'The script has asterisks in place of its text. Show the saved script, or paste a whole new one.', 'hookqueue' ),
			/* translators: 1: the name of a field, 2: its size, 3: the limit. */
			'(\w+) is (\d+) bytes long; shorten it to (\d+)' => __( 'The field “%1$s” has %2$s bytes. Shorten it to %3$s.', 'hookqueue' ),
			'max_endpoints '               => __( 'This tenant may have no more endpoints. Delete one, or ask whoever runs the engine for more.', 'hookqueue' ),
			'if_version '                  => __( 'Somebody changed this endpoint after you opened it, so nothing was saved. Open it again, and repeat your change.', 'hookqueue' ),
			'idempotency_key was used for endpoint' => __( 'This form has already added an endpoint. To add another one, submit it again.', 'hookqueue' ),
		);
	}

	/**
	 * @return array<string, string>
	 */
	private static function of_webhooks(): array {
		return array(
			'status is processing'      => __( 'This webhook is being sent. Wait for the attempt to end.', 'hookqueue' ),
			'status has changed since'  => __( 'This webhook has changed since you opened the page, so it was not sent again. Check its status first.', 'hookqueue' ),
			'endpoint_id .*was deleted' => __( 'Its endpoint was deleted.', 'hookqueue' ),
			'idempotency_key was used'  => __( 'The engine said that its idempotency key was already used for other content.', 'hookqueue' ),
			/* translators: 1: a size in bytes, 2: the limit. */
			'payload is (\d+) bytes, and the limit is (\d+)' => __( 'The payload is too large: it has %1$s bytes, and the engine takes %2$s.', 'hookqueue' ),
			'type starts with hookqueue' => __( 'Event types that start with “hookqueue.” belong to the engine. Choose another.', 'hookqueue' ),
		);
	}

	/**
	 * @return array<string, string>
	 */
	private static function of_the_engine(): array {
		return array(
			'id does not exist'           => __( 'The engine has no such webhook or endpoint. It may have been deleted.', 'hookqueue' ),
			'The database is unavailable' => __( 'The engine cannot use its database. Try again shortly.', 'hookqueue' ),
			'There is no such route|\w+ (?:is not a known field|is not accepted: unknown|cannot be used while)' => __( 'The engine, or one of its consumers, is too old for this. Update it.', 'hookqueue' ),
		);
	}
}
