<?php

declare( strict_types = 1 );

namespace Hookqueue\Cli;

use Hookqueue\Client;
use Hookqueue\Failure;
use Hookqueue\Plugin;
use WP_CLI;

/**
 * Sends webhooks, and shows what became of them.
 *
 * ## EXAMPLES
 *
 *     # Retry every webhook that failed.
 *     $ wp hookqueue retry $(wp hookqueue list --status=failed --limit=0 --format=ids)
 */
final class Command {

	private Plugin $plugin;

	public function __construct( Plugin $plugin ) {
		$this->plugin = $plugin;
	}

	/**
	 * Checks the engine, the outbox and the endpoints.
	 *
	 * Exits with 1 if the engine cannot be used, if events have waited for ten minutes, or if an endpoint is disabled.
	 *
	 * ## OPTIONS
	 *
	 * [--field=<field>]
	 * : Print only this field.
	 *
	 * [--fields=<fields>]
	 * : Print only these fields, of: health, engine, mode, waiting, refused, oldest_seconds.
	 *
	 * [--format=<format>]
	 * : Render output in a particular format.
	 * ---
	 * default: table
	 * options:
	 *   - table
	 *   - csv
	 *   - json
	 *   - yaml
	 * ---
	 *
	 * ## EXAMPLES
	 *
	 *     $ wp hookqueue status --field=waiting
	 *     0
	 *
	 * @param string[]              $args
	 * @param array<string, string> $options
	 */
	public function status( array $args, array $options ): void {
		$this->run( fn() => ( new Status( $this->plugin ) )->show( $options ) );
	}

	/**
	 * Hands all that waits in the outbox to the engine now.
	 *
	 * Exits with 1 if something still waits, or if the engine refuses something.
	 *
	 * ## OPTIONS
	 *
	 * [--refused]
	 * : Also offer again what the engine refused before.
	 *
	 * ## EXAMPLES
	 *
	 *     $ wp hookqueue flush
	 *     Success: Nothing is waiting any more.
	 *
	 * @param string[]                   $args
	 * @param array<string, string|bool> $options
	 */
	public function flush( array $args, array $options ): void {
		$this->run( fn() => ( new Sending( $this->plugin ) )->flush( ! empty( $options['refused'] ) ) );
	}

	/**
	 * Sends a webhook to one URL, or publishes an event.
	 *
	 * If the engine is down, it waits in the outbox: the command warns, and exits with 0.
	 *
	 * ## OPTIONS
	 *
	 * <url-or-type>
	 * : A URL, or an event type such as order.paid.
	 *
	 * [<payload>]
	 * : JSON. Without it, the command reads standard input.
	 *
	 * [--ordering-key=<key>]
	 * : Webhooks with the same key and destination go one at a time.
	 *
	 * [--idempotency-key=<key>]
	 * : Sending the same again with this key has no effect.
	 *
	 * [--headers=<json>]
	 * : More request headers, as a JSON object. For a URL only.
	 *
	 * [--deliver-at=<time>]
	 * : Not before this time, such as "+1 hour". For a URL only.
	 *
	 * ## EXAMPLES
	 *
	 *     $ wp hookqueue send https://example.com/hook '{"order": 7}'
	 *     Success: The engine has it.
	 *
	 *     $ wp hookqueue send order.paid < order.json
	 *     Success: The engine has it.
	 *
	 * @param string[]              $args
	 * @param array<string, string> $options
	 */
	public function send( array $args, array $options ): void {
		$payload = $args[1] ?? (string) file_get_contents( 'php://stdin' );
		$this->run( fn() => ( new Sending( $this->plugin ) )->send( $args[0], $payload, $options ) );
	}

	/**
	 * Lists webhooks, the newest first.
	 *
	 * ## OPTIONS
	 *
	 * [<search>]
	 * : A title, an order number, an e-mail address or any other value, as on the Deliveries screen.
	 *
	 * [--status=<status>]
	 * : Only those with this status.
	 * ---
	 * options:
	 *   - pending
	 *   - processing
	 *   - completed
	 *   - failed
	 * ---
	 *
	 * [--type=<type>]
	 * : Only those of this event type.
	 *
	 * [--endpoint=<id>]
	 * : Only those of this endpoint.
	 *
	 * [--limit=<number>]
	 * : How many at most; 0 for all. It is 25 unless given, and all for --format=count.
	 *
	 * [--field=<field>]
	 * : Print only this field of each.
	 *
	 * [--fields=<fields>]
	 * : Print only these fields.
	 *
	 * [--format=<format>]
	 * : Render output in a particular format.
	 * ---
	 * default: table
	 * options:
	 *   - table
	 *   - csv
	 *   - json
	 *   - yaml
	 *   - ids
	 *   - count
	 * ---
	 *
	 * ## AVAILABLE FIELDS
	 *
	 * By default: id, type, subject, url, state, cause, attempts, created_at. Also: status, action, endpoint_id, webhook_id.
	 *
	 * ## EXAMPLES
	 *
	 *     $ wp hookqueue list ana@example.com --status=failed --format=count
	 *     2
	 *
	 * @subcommand list
	 *
	 * @param string[]              $args
	 * @param array<string, string> $options
	 */
	public function list_( array $args, array $options ): void {
		$this->run( fn() => $this->log()->show( $args[0] ?? '', $options ) );
	}

	/**
	 * Sends webhooks again.
	 *
	 * Exits with 1 if one of them cannot be retried.
	 *
	 * ## OPTIONS
	 *
	 * <id>...
	 * : One or more ids of webhooks.
	 *
	 * ## EXAMPLES
	 *
	 *     $ wp hookqueue retry 1207
	 *     Success: Retried 1 of 1.
	 *
	 * @param string[] $args
	 */
	public function retry( array $args ): void {
		$this->run( fn() => $this->log()->retry( $args ) );
	}

	private function log(): Deliveries {
		return new Deliveries( new Client( Client::PATIENT ) );
	}

	private function run( callable $work ): void {
		try {
			$work();
		} catch ( Failure $failure ) {
			WP_CLI::error( $failure->getMessage() );
		}
	}
}
