<?php
/**
 * The search form and one page of the log.
 *
 * @package Hookqueue
 */

declare( strict_types = 1 );

namespace Hookqueue\Admin;

defined( 'ABSPATH' ) || exit;

$filters = $args['filters'];
?>
<form class="hookqueue-search" method="get" action="<?php echo esc_url( admin_url( 'admin.php' ) ); ?>">
	<input type="hidden" name="page" value="<?php echo esc_attr( Deliveries_Screen::SLUG ); ?>">
	<input type="hidden" name="endpoint" value="<?php echo esc_attr( (string) $filters['endpoint'] ); ?>">
	<select name="status" aria-label="<?php esc_attr_e( 'Status', 'hookqueue' ); ?>">
		<option value=""><?php esc_html_e( 'Any status', 'hookqueue' ); ?></option>
		<?php foreach ( array( 'pending', 'processing', 'completed', 'failed' ) as $value ) : ?>
			<option value="<?php echo esc_attr( $value ); ?>" <?php selected( $filters['status'], $value ); ?>><?php echo esc_html( Labels::status( $value ) ); ?></option>
		<?php endforeach; ?>
	</select>
	<select name="object" aria-label="<?php esc_attr_e( 'About', 'hookqueue' ); ?>">
		<?php foreach ( Labels::objects() as $value => $label ) : ?>
			<option value="<?php echo esc_attr( $value ); ?>" <?php selected( $filters['object'], $value ); ?>><?php echo esc_html( $label ); ?></option>
		<?php endforeach; ?>
	</select>
	<input type="search" name="search" size="32" value="<?php echo esc_attr( $filters['search'] ); ?>" aria-label="<?php esc_attr_e( 'ID, title, username or email', 'hookqueue' ); ?>" placeholder="<?php esc_attr_e( 'ID, title, username or email', 'hookqueue' ); ?>">
	<button id="hookqueue-search" class="button"><?php esc_html_e( 'Search', 'hookqueue' ); ?></button>
	<?php if ( $filters['status'] || $filters['search'] || $filters['endpoint'] ) : ?>
		<a href="<?php echo esc_url( Deliveries_Screen::url() ); ?>"><?php esc_html_e( 'Show all', 'hookqueue' ); ?></a>
	<?php endif; ?>
</form>
<div class="hookqueue-scroll">
	<table id="hookqueue-deliveries" class="widefat striped">
		<?php View::table_head( array( __( 'Webhook', 'hookqueue' ), __( 'URL', 'hookqueue' ), __( 'Status', 'hookqueue' ), __( 'Attempts', 'hookqueue' ), __( 'Created', 'hookqueue' ) ) ); ?>
		<tbody>
			<?php foreach ( $args['items'] ?? array() as $webhook ) : ?>
				<tr>
					<td class="hookqueue-long">
						<a href="<?php echo esc_url( Deliveries_Screen::url( array( 'webhook' => $webhook['id'] ) ) ); ?>"><strong><?php echo esc_html( ( $webhook['event_type'] ?? '' ) ?: '#' . $webhook['id'] ); ?></strong></a>
						<div class="description"><?php echo esc_html( Labels::subject( $webhook['payload'] ?? null ) ); ?></div>
					</td>
					<td class="hookqueue-long"><?php View::url( $webhook ); ?></td>
					<td>
						<?php View::status( $webhook['status'] ); ?>
						<div class="description"><?php echo esc_html( Labels::reason( $webhook['reason'] ?? null ) ); ?></div>
					</td>
					<td><?php echo (int) $webhook['attempts']; ?></td>
					<td class="hookqueue-time"><?php View::time( $webhook['created_at'] ?? null ); ?></td>
				</tr>
			<?php endforeach; ?>
			<?php if ( empty( $args['items'] ) ) : ?>
				<tr><td colspan="5"><?php esc_html_e( 'No webhooks found. An event shows here only if an endpoint subscribes to it.', 'hookqueue' ); ?></td></tr>
			<?php endif; ?>
		</tbody>
	</table>
</div>
<?php if ( ! empty( $args['next_cursor'] ) ) : ?>
	<p><a class="button" href="<?php echo esc_url( Deliveries_Screen::url( $filters + array( 'cursor' => $args['next_cursor'] ) ) ); ?>"><?php echo esc_html( empty( $args['stopped_early'] ) ? __( 'Next page', 'hookqueue' ) : __( 'Search older webhooks', 'hookqueue' ) ); ?></a></p>
<?php endif; ?>
