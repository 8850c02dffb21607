<?php
/**
 * The switch for WooCommerce's own webhooks, and who delivers each of them.
 *
 * @package Hookqueue
 */

declare( strict_types = 1 );

namespace Hookqueue\Admin;

defined( 'ABSPATH' ) || exit;
?>
<h2><?php esc_html_e( 'WooCommerce’s own webhooks', 'hookqueue' ); ?></h2>
<p class="hookqueue-narrow"><?php esc_html_e( 'Hookqueue can deliver the webhooks that you set up in WooCommerce. Receivers get the same body, headers and signature, now with retries and a log, and without waiting for WP-Cron.', 'hookqueue' ); ?></p>
<?php
if ( $args['is_on'] ) {
	Events_Screen::button( 'return_woocommerce', __( 'Let WooCommerce deliver them again', 'hookqueue' ) );
} else {
	Events_Screen::button( 'take_woocommerce', __( 'Let Hookqueue deliver them', 'hookqueue' ) );
}
?>
<p><a href="<?php echo esc_url( admin_url( 'admin.php?page=wc-settings&tab=advanced&section=webhooks' ) ); ?>"><?php esc_html_e( 'Add or edit them in WooCommerce', 'hookqueue' ); ?></a></p>
<?php if ( $args['rows'] ) : ?>
	<div class="hookqueue-scroll">
		<table id="hookqueue-woocommerce" class="widefat striped">
			<?php View::table_head( array( __( 'Name', 'hookqueue' ), __( 'Topic', 'hookqueue' ), __( 'Delivered by', 'hookqueue' ) ) ); ?>
			<tbody>
				<?php foreach ( $args['rows'] as list( $name, $topic, $carrier ) ) : ?>
					<tr>
						<td class="hookqueue-long"><?php echo esc_html( $name ); ?></td>
						<td class="hookqueue-long"><code><?php echo esc_html( $topic ); ?></code></td>
						<td class="hookqueue-carrier"><?php echo esc_html( $carrier ); ?></td>
					</tr>
				<?php endforeach; ?>
			</tbody>
		</table>
	</div>
<?php endif; ?>
