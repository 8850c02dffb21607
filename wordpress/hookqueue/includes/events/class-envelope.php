<?php

declare( strict_types = 1 );

namespace Hookqueue\Events;

use Hookqueue\Message;
use Hookqueue\Payload;
use Hookqueue\Site;

/**
 * The shape of every event that the plugin makes by itself.
 */
final class Envelope {

	/**
	 * @param array<string, mixed>  $data
	 * @param array<string, string> $fields More fields of the message, such as `ordering_key`.
	 * @return Message|null Null if a filter dropped the event.
	 */
	public static function wrap( string $type, array $data, array $fields = array() ): ?Message {
		$timestamp = gmdate( 'Y-m-d\TH:i:s\Z' );
		$site      = Site::url();
		$json      = Payload::of_event( $type, compact( 'type', 'timestamp', 'site', 'data' ) );
		return null === $json ? null : new Message( Message::EVENT, $json, compact( 'type' ) + $fields );
	}
}
