<?php
/**
 * One page of the log.
 *
 * @package Hookqueue
 */

declare( strict_types = 1 );

namespace Hookqueue\Admin;

defined( 'ABSPATH' ) || exit;

if ( $args['stopped_early'] ) {
	View::notice( 'info', __( 'The search has not reached the oldest webhooks yet.', 'hookqueue' ) );
}
?>
<div class="hookqueue-scroll">
	<table id="hookqueue-deliveries" class="widefat striped">
		<?php View::table_head( array( __( 'Webhook', 'hookqueue' ), __( 'URL', 'hookqueue' ), __( 'Status', 'hookqueue' ), __( 'Attempts', 'hookqueue' ), __( 'Created', 'hookqueue' ) ) ); ?>
		<tbody>
			<?php foreach ( $args['items'] as $webhook ) : ?>
				<?php $verdict = new Verdict( $webhook ); ?>
				<tr>
					<td class="hookqueue-long">
						<a href="<?php echo esc_url( Deliveries_Screen::url( array( 'webhook' => $webhook['id'] ) ) ); ?>"><strong><?php echo esc_html( ( $webhook['event_type'] ?? '' ) ?: '#' . $webhook['id'] ); ?></strong></a>
						<div class="description"><?php echo esc_html( Labels::subject( $webhook['payload'] ?? null ) ); ?></div>
					</td>
					<td class="hookqueue-long"><?php View::url( $webhook ); ?></td>
					<td>
						<?php View::state( $verdict->state ); ?>
						<div class="description"><?php echo esc_html( 'accepted' === $verdict->cause ? '' : $verdict->why() ); ?></div>
					</td>
					<td><?php echo (int) $webhook['attempts']; ?></td>
					<td class="hookqueue-time"><?php View::time( $webhook['created_at'] ?? null ); ?></td>
				</tr>
			<?php endforeach; ?>
			<?php if ( ! $args['items'] && '' === $args['next_cursor'] ) : ?>
				<tr><td colspan="5"><?php esc_html_e( 'No webhooks found. An event shows here only if an endpoint subscribes to it.', 'hookqueue' ); ?></td></tr>
			<?php endif; ?>
		</tbody>
	</table>
</div>
<?php if ( '' !== $args['next_cursor'] ) : ?>
	<p><a class="button" href="<?php echo esc_url( Deliveries_Screen::url( $args['filters'] + array( 'cursor' => $args['next_cursor'] ) ) ); ?>"><?php echo esc_html( $args['stopped_early'] ? __( 'Search older webhooks', 'hookqueue' ) : __( 'Next page', 'hookqueue' ) ); ?></a></p>
<?php endif; ?>
