<?php
/**
 * One page of endpoints.
 *
 * @package Hookqueue
 */

declare( strict_types = 1 );

namespace Hookqueue\Admin;

defined( 'ABSPATH' ) || exit;
?>
<p><?php esc_html_e( 'An endpoint is a URL that gets a signed webhook for each event that it subscribes to.', 'hookqueue' ); ?></p>
<p id="hookqueue-sharing" class="description"><?php echo esc_html( Labels::sharing( $args['tenant'] ) ); ?></p>
<div class="hookqueue-scroll">
	<table id="hookqueue-endpoints" class="widefat striped">
		<?php View::table_head( array( __( 'Endpoint', 'hookqueue' ), __( 'Events', 'hookqueue' ), __( 'Status', 'hookqueue' ), __( 'Actions', 'hookqueue' ) ) ); ?>
		<tbody>
			<?php foreach ( $args['items'] ?? array() as $endpoint ) : ?>
				<?php
				$query  = array( 'endpoint' => $endpoint['id'] );
				$edit   = Endpoints_Screen::url( array( 'edit' => $endpoint['id'] ) );
				$lines  = array_filter( array( $endpoint['name'] ?? '', $endpoint['description'] ?? '', Mask::url( $endpoint['url'] ) ), 'strlen' );
				$format = $endpoint['format'] ?? 'json';
				$traits = array_filter(
					array(
						'json' === $format ? '' : Labels::formats()[ $format ] ?? $format,
						empty( $endpoint['filter'] ) ? '' : __( 'with a filter', 'hookqueue' ),
						empty( $endpoint['script'] ) ? '' : __( 'with a script', 'hookqueue' ),
					)
				);
				?>
				<tr>
					<td class="hookqueue-long">
						<a href="<?php echo esc_url( $edit ); ?>"><strong><?php echo esc_html( array_shift( $lines ) ); ?></strong></a>
						<?php foreach ( $lines as $line ) : ?>
							<div class="description"><?php echo esc_html( $line ); ?></div>
						<?php endforeach; ?>
						<div>
							<a href="<?php echo esc_url( $edit ); ?>"><?php esc_html_e( 'Edit', 'hookqueue' ); ?></a> |
							<a href="<?php echo esc_url( Deliveries_Screen::url( $query ) ); ?>"><?php esc_html_e( 'Deliveries', 'hookqueue' ); ?></a> |
							<a href="<?php echo esc_url( Endpoints_Screen::url( Endpoints_Screen::reveal( (int) $endpoint['id'] ) ) ); ?>"><?php esc_html_e( 'Show the secret', 'hookqueue' ); ?></a>
						</div>
					</td>
					<td class="hookqueue-long">
						<?php if ( empty( $endpoint['direct_only'] ) ) : ?>
							<?php echo esc_html( implode( ', ', array_diff( $endpoint['event_types'] ?? array(), array( '*' ) ) ) ?: __( 'All events', 'hookqueue' ) ); ?>
						<?php else : ?>
							<?php esc_html_e( 'No events: only the webhooks that are addressed to it', 'hookqueue' ); ?>
						<?php endif; ?>
						<div class="description"><?php echo esc_html( implode( ', ', $traits ) ); ?></div>
					</td>
					<td class="hookqueue-long">
						<?php View::state( Labels::endpoint_state( $endpoint ) ); ?>
						<div class="description"><?php echo esc_html( Labels::reason( $endpoint['disabled_reason'] ?? null ) ?: $endpoint['health']['last_error'] ?? '' ); ?></div>
					</td>
					<td class="hookqueue-actions">
						<?php
						Endpoints_Screen::button( 'test', __( 'Send a test', 'hookqueue' ), $query );
						if ( 'active' === $endpoint['status'] ) {
							Endpoints_Screen::button( 'pause', __( 'Pause', 'hookqueue' ), $query );
						} else {
							Endpoints_Screen::button( 'resume', __( 'Resume', 'hookqueue' ), $query );
						}
						Endpoints_Screen::button( 'delete', __( 'Delete', 'hookqueue' ), $query, __( 'Delete this endpoint? Its waiting webhooks will fail.', 'hookqueue' ) );
						?>
					</td>
				</tr>
			<?php endforeach; ?>
			<?php if ( empty( $args['items'] ) ) : ?>
				<tr><td colspan="4"><?php esc_html_e( 'There is no endpoint yet, so events go nowhere. Add one below.', 'hookqueue' ); ?></td></tr>
			<?php endif; ?>
		</tbody>
	</table>
</div>
<?php if ( ! empty( $args['next_cursor'] ) ) : ?>
	<p><a class="button" href="<?php echo esc_url( Endpoints_Screen::url( array( 'cursor' => $args['next_cursor'] ) ) ); ?>"><?php esc_html_e( 'Next page', 'hookqueue' ); ?></a></p>
<?php endif; ?>
