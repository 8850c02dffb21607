<?php

declare( strict_types = 1 );

namespace Hookqueue\WooCommerce;

use Hookqueue\Dispatcher;
use Hookqueue\Input;
use Hookqueue\Own_Work;
use Hookqueue\Settings;
use Hookqueue\Site;

/**
 * Stores the finished request of a WooCommerce webhook, at the moment when WordPress would send it.
 * A request that cannot be stored is left alone, and so WooCommerce delivers it.
 */
final class Capture {

	private const MARK = 'hookqueue_webhook';

	private Dispatcher $dispatcher;
	private Endpoints $endpoints;

	public function __construct( Dispatcher $dispatcher, Endpoints $endpoints ) {
		$this->dispatcher = $dispatcher;
		$this->endpoints  = $endpoints;
	}

	public function register(): void {
		add_filter( 'woocommerce_webhook_http_args', array( $this, 'mark' ), PHP_INT_MAX, 3 );
		add_filter( 'pre_http_request', array( $this, 'answer' ), PHP_INT_MAX, 2 );
	}

	/**
	 * @param array<string, mixed> $request
	 * @param mixed                $arg
	 * @param int                  $webhook_id
	 * @return array<string, mixed>
	 */
	public function mark( $request, $arg, $webhook_id ) {
		if ( Settings::delivers_for_woocommerce() ) {
			$request[ self::MARK ] = array( (int) $webhook_id, $arg );
		}
		return $request;
	}

	/**
	 * @param mixed                $response False unless another plugin has answered.
	 * @param array<string, mixed> $request
	 * @return mixed
	 */
	public function answer( $response, $request ) {
		if ( false !== $response || ! isset( $request[ self::MARK ] ) ) {
			return $response;
		}
		if ( ! Own_Work::attempt( fn(): bool => $this->store( $request, ...$request[ self::MARK ] ) ) ) {
			return false;
		}
		return array(
			'headers'  => array(),
			'body'     => '',
			'cookies'  => array(),
			'filename' => null,
			'response' => array(
				'code'    => 202,
				'message' => 'Stored by Hookqueue',
			),
		);
	}

	/**
	 * @param array<string, mixed> $request
	 * @param mixed                $arg
	 */
	private function store( array $request, int $webhook_id, $arg ): bool {
		$webhook     = wc_get_webhook( $webhook_id );
		$is_plain    = 'POST' === $request['method'] && empty( $request['cookies'] );
		$endpoint_id = $webhook && $is_plain ? $this->endpoints->id_of( $webhook ) : null;
		if ( null === $endpoint_id ) {
			return false;
		}
		$args    = array(
			'headers'      => $request['headers'] + array( 'User-Agent' => $request['user-agent'] ),
			'ordering_key' => is_numeric( $arg ) ? Site::ordering_key( "woocommerce.{$webhook->get_resource()}", (int) $arg ) : null,
		);
		$message = Input::webhook_for_endpoint( $endpoint_id, $request['body'], $args );
		return $message->payload === $request['body'] && $this->dispatcher->store( array( $message ) );
	}
}
