<?php
/**
 * The plugin's PHP interface. Parameters are untyped so that bad input gives a WP_Error, not a fatal error.
 *
 * @package Hookqueue
 */

declare( strict_types = 1 );

/**
 * Queues one webhook to one URL.
 *
 * @param mixed $url     An http or https URL.
 * @param mixed $payload An array or object, or JSON text, which is sent as it is.
 * @param mixed $args    An array with any of `headers`, `deliver_at`, `ordering_key` and `idempotency_key`.
 * @return true|WP_Error True once the webhook is stored.
 */
function hookqueue_send( $url, $payload, $args = array() ) {
	try {
		return $GLOBALS['hookqueue']->dispatcher->store( array( Hookqueue\Input::webhook( $url, $payload, $args ) ) );
	} catch ( Hookqueue\Failure $failure ) {
		return $failure->to_wp_error();
	}
}

/**
 * Publishes an event to every endpoint that subscribes to its type.
 *
 * @param mixed $type    Words joined by dots, such as `order.paid`.
 * @param mixed $payload An array or object, or JSON text, which is sent as it is.
 * @param mixed $args    An array with any of `ordering_key` and `idempotency_key`.
 * @return true|WP_Error True once the event is stored, or if a filter dropped it.
 */
function hookqueue_publish( $type, $payload, $args = array() ) {
	try {
		$event = Hookqueue\Input::event( $type, $payload, $args );
		return null === $event ? true : $GLOBALS['hookqueue']->dispatcher->store( array( $event ) );
	} catch ( Hookqueue\Failure $failure ) {
		return $failure->to_wp_error();
	}
}

/**
 * Publishes the built-in events of this process now instead of at its end. For workers that run for long.
 */
function hookqueue_flush(): void {
	$GLOBALS['hookqueue']->flush();
}
