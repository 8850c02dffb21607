<?php
/**
 * One webhook, with its attempts and payload.
 *
 * @package Hookqueue
 */

declare( strict_types = 1 );

namespace Hookqueue\Admin;

defined( 'ABSPATH' ) || exit;

$query   = array( 'webhook' => $args['id'] );
$subject = Labels::subject( json_decode( $args['payload'], true ) );
$verdict = new Verdict( $args );
$step    = $verdict->next_step( Admin::is_administrator() );
?>
<p><a href="<?php echo esc_url( Deliveries_Screen::url() ); ?>">&larr; <?php esc_html_e( 'Show all', 'hookqueue' ); ?></a></p>
<table id="hookqueue-delivery" class="widefat striped hookqueue-narrow">
	<tr><th scope="row"><?php esc_html_e( 'Status', 'hookqueue' ); ?></th><td><?php View::state( $verdict->state ); ?> <?php echo esc_html( $verdict->why() ); ?></td></tr>
	<?php if ( '' !== $verdict->time_label() ) : ?>
		<tr><th scope="row"><?php echo esc_html( $verdict->time_label() ); ?></th><td><?php View::time( $verdict->at ); ?></td></tr>
	<?php endif; ?>
	<?php if ( '' !== $step ) : ?>
		<tr><th scope="row"><?php esc_html_e( 'What to do', 'hookqueue' ); ?></th><td><?php echo esc_html( $step ); ?></td></tr>
	<?php endif; ?>
	<?php if ( ! empty( $args['event_type'] ) ) : ?>
		<tr><th scope="row"><?php esc_html_e( 'Event', 'hookqueue' ); ?></th><td><code><?php echo esc_html( $args['event_type'] ); ?></code> <?php echo esc_html( $subject ); ?></td></tr>
	<?php endif; ?>
	<tr><th scope="row"><?php esc_html_e( 'URL', 'hookqueue' ); ?></th><td class="hookqueue-long"><?php View::url( $args ); ?></td></tr>
	<tr><th scope="row">webhook-id</th><td class="hookqueue-long"><?php echo esc_html( $args['webhook_id'] ?? '' ); ?></td></tr>
	<tr><th scope="row"><?php esc_html_e( 'Created', 'hookqueue' ); ?></th><td><?php View::time( $args['created_at'] ?? null ); ?></td></tr>
</table>
<div class="hookqueue-toolbar">
	<?php
	if ( $verdict->needs_resuming() && Admin::is_administrator() ) {
		Endpoints_Screen::button( 'resume', __( 'Resume the endpoint', 'hookqueue' ), array( 'endpoint' => $verdict->endpoint_id ) );
	}
	if ( $verdict->can_retry ) {
		$label = 'completed' === $args['status'] ? __( 'Send again', 'hookqueue' ) : __( 'Retry now', 'hookqueue' );
		Deliveries_Screen::button( 'retry', $label, $query + array( 'version' => $args['version'] ?? '' ) );
	}
	?>
	<a class="button" href="<?php echo esc_url( Deliveries_Screen::url( $query ) ); ?>"><?php esc_html_e( 'Refresh', 'hookqueue' ); ?></a>
</div>

<h2><?php esc_html_e( 'Attempts', 'hookqueue' ); ?></h2>
<div class="hookqueue-scroll">
	<table id="hookqueue-attempts" class="widefat striped">
		<?php View::table_head( array( __( 'Started', 'hookqueue' ), __( 'Result', 'hookqueue' ), __( 'Duration', 'hookqueue' ), __( 'Answer', 'hookqueue' ) ) ); ?>
		<tbody>
			<?php foreach ( $args['attempt_log'] ?? array() as $attempt ) : ?>
				<tr>
					<td class="hookqueue-time"><?php View::time( $attempt['started_at'] ); ?></td>
					<td class="hookqueue-long">
						<strong><?php echo esc_html( empty( $attempt['status_code'] ) ? __( 'No answer', 'hookqueue' ) : 'HTTP ' . $attempt['status_code'] ); ?></strong>
						<?php echo empty( $attempt['counted'] ) ? esc_html__( '(not counted)', 'hookqueue' ) : ''; ?>
						<div class="description"><?php echo esc_html( $attempt['error'] ?? '' ); ?></div>
					</td>
					<td class="hookqueue-time"><?php echo esc_html( number_format_i18n( $attempt['duration_ms'] ?? 0 ) ); ?> ms</td>
					<td class="hookqueue-long hookqueue-text"><?php echo esc_html( $attempt['response'] ?? '' ); ?></td>
				</tr>
			<?php endforeach; ?>
			<?php if ( empty( $args['attempt_log'] ) ) : ?>
				<tr><td colspan="4"><?php esc_html_e( 'No attempt has finished yet.', 'hookqueue' ); ?></td></tr>
			<?php endif; ?>
		</tbody>
	</table>
</div>

<h2><?php esc_html_e( 'Payload', 'hookqueue' ); ?></h2>
<pre class="hookqueue-payload" tabindex="0"><?php echo esc_textarea( $args['payload'] ); ?></pre>
