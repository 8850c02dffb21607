<?php

declare( strict_types = 1 );

namespace Hookqueue\Admin;

/**
 * The engine's verdict on a webhook, in the user's language: what became of it, why, and what to do.
 */
final class Verdict {

	/**
	 * For an engine that is older than verdicts.
	 */
	private const STATES_BY_STATUS = array(
		'pending'    => 'waiting',
		'processing' => 'sending',
		'completed'  => 'delivered',
		'failed'     => 'not_delivered',
	);

	public string $state;
	public string $cause;
	public string $action;
	public ?string $at;
	public int $endpoint_id;
	public bool $can_retry;

	/**
	 * @param array<string, mixed> $webhook
	 */
	public function __construct( array $webhook ) {
		$verdict           = $webhook['verdict'] ?? array();
		$this->state       = $verdict['state'] ?? self::STATES_BY_STATUS[ $webhook['status'] ] ?? $webhook['status'];
		$this->cause       = $verdict['cause'] ?? $webhook['reason'] ?? '';
		$this->action      = $verdict['action'] ?? 'none';
		$this->at          = $verdict['at'] ?? null;
		$this->endpoint_id = $verdict['endpoint_id'] ?? 0;
		$this->can_retry   = $verdict['can_retry'] ?? 'processing' !== $webhook['status'];
	}

	public function why(): string {
		return array(
			'accepted'               => __( 'The receiver accepted it.', 'hookqueue' ),
			'accepted_before_cancel' => __( 'It was cancelled too late, and the receiver accepted it.', 'hookqueue' ),
			'marked'                 => __( 'Another program set this status.', 'hookqueue' ),
			'awaiting_answer'        => __( 'The receiver has not answered yet.', 'hookqueue' ),
			'cancelled_in_flight'    => __( 'It was cancelled, but its request had already left.', 'hookqueue' ),
			'endpoint_paused'        => __( 'Its endpoint is paused.', 'hookqueue' ),
			'endpoint_disabled'      => __( 'Its endpoint is disabled.', 'hookqueue' ),
			'secrets_unreadable'     => __( 'The engine cannot read its endpoint’s secret: HOOKQUEUE_ENCRYPTION_KEY is wrong or missing.', 'hookqueue' ),
			'no_consumer'            => __( 'The engine has no consumer running, so it sends nothing.', 'hookqueue' ),
			'circuit_open'           => __( 'The receiver is down. The engine keeps checking, and sends it once the receiver answers.', 'hookqueue' ),
			'debouncing'             => __( 'Its endpoint debounces, so a newer webhook may take its place.', 'hookqueue' ),
			'retry_after'            => __( 'The receiver asked for this wait.', 'hookqueue' ),
			'backoff'                => __( 'An attempt failed. The engine will try again.', 'hookqueue' ),
			'scheduled'              => __( 'It is scheduled for later.', 'hookqueue' ),
			'in_line'                => __( 'An older webhook with the same ordering key must go first.', 'hookqueue' ),
			'rate_limited'           => __( 'Its endpoint is at its rate limit.', 'hookqueue' ),
			'due'                    => __( 'It goes as soon as there is room for another request.', 'hookqueue' ),
		)[ $this->cause ] ?? Labels::reason( $this->cause );
	}

	/**
	 * @return string What `at` is the time of; empty if it says nothing of use.
	 */
	public function time_label(): string {
		if ( null === $this->at || 'waiting' !== $this->state ) {
			return '';
		}
		return 'circuit_open' === $this->cause ? __( 'Down since', 'hookqueue' ) : __( 'Next attempt', 'hookqueue' );
	}

	public function needs_resuming(): bool {
		return in_array( $this->action, array( 'resume', 'resume_and_retry' ), true );
	}

	/**
	 * @return string Empty if nobody has to do anything.
	 */
	public function next_step( bool $is_administrator ): string {
		if ( $this->needs_resuming() && ! $is_administrator ) {
			return __( 'Ask an administrator to resume its endpoint.', 'hookqueue' );
		}
		return array(
			'none'             => '',
			'wait'             => '',
			'retry'            => __( 'Correct the cause, and then retry.', 'hookqueue' ),
			'retry_elsewhere'  => __( 'It needs another URL. An administrator can give one in the engine’s dashboard.', 'hookqueue' ),
			'resume'           => __( 'Resume the endpoint to send it.', 'hookqueue' ),
			'resume_and_retry' => __( 'Resume the endpoint, and then retry.', 'hookqueue' ),
			'publish_again'    => __( 'Correct the code that published it, and publish it again.', 'hookqueue' ),
			'ask_operator'     => __( 'Show this to whoever runs the engine.', 'hookqueue' ),
		)[ $this->action ] ?? $this->action;
	}

	/**
	 * What to say when this is the verdict right after a retry.
	 */
	public function after_retry( bool $is_administrator ): Notice {
		$step = $this->next_step( $is_administrator );
		if ( '' === $step && 'circuit_open' !== $this->cause ) {
			return Notice::success( __( 'The webhook is in the queue again.', 'hookqueue' ) );
		}
		return Notice::warning( __( 'The retry was accepted, but the webhook cannot go yet.', 'hookqueue' ), $this->why(), $step );
	}
}
