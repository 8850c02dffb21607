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
<p id="hookqueue-sharing"><?php echo esc_html( Labels::sharing( $args['tenant'] ) ); ?></p>
<p><?php esc_html_e( 'An endpoint is a URL that gets a signed webhook for each event that it subscribes to.', 'hookqueue' ); ?></p>
<div class="hookqueue-scroll">
	<table id="hookqueue-endpoints" class="widefat striped">
		<?php View::table_head( array( __( 'URL', 'hookqueue' ), __( 'Events', 'hookqueue' ), __( 'Status', 'hookqueue' ), __( 'Actions', 'hookqueue' ) ) ); ?>
		<tbody>
			<?php foreach ( $args['items'] ?? array() as $endpoint ) : ?>
				<?php $query = array( 'endpoint' => $endpoint['id'] ); ?>
				<tr>
					<td class="hookqueue-long">
						<strong><?php View::url( $endpoint ); ?></strong>
						<div class="description"><?php echo esc_html( $endpoint['description'] ?? '' ); ?></div>
						<a href="<?php echo esc_url( Deliveries_Screen::url( $query ) ); ?>"><?php esc_html_e( 'Deliveries', 'hookqueue' ); ?></a> |
						<a href="<?php echo esc_url( Endpoints_Screen::url( Endpoints_Screen::reveal( (int) $endpoint['id'] ) ) ); ?>"><?php esc_html_e( 'Show the secret', 'hookqueue' ); ?></a>
					</td>
					<td><?php echo esc_html( implode( ', ', array_diff( $endpoint['event_types'] ?? array(), array( '*' ) ) ) ?: __( 'All events', 'hookqueue' ) ); ?></td>
					<td>
						<?php View::status( $endpoint['status'] ); ?>
						<div class="description"><?php echo esc_html( Labels::reason( $endpoint['disabled_reason'] ?? null ) ); ?></div>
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
