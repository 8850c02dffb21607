<?php
/**
 * The rows of an endpoint’s form that choose its events.
 *
 * @package Hookqueue
 */

declare( strict_types = 1 );

namespace Hookqueue\Admin;

defined( 'ABSPATH' ) || exit;

$typed  = $args['form']->texts['other_types'];
$chosen = array_diff( $args['form']->event_types, Pasted::event_types( $typed ) );
$others = array_filter( array_merge( array( $typed ), array_diff( $chosen, array_keys( $args['types'] ) ) ), 'strlen' );
?>
<?php if ( $args['form']->texts['direct_only'] ) : ?>
	<tr>
		<th scope="row"><?php esc_html_e( 'Events', 'hookqueue' ); ?></th>
		<td>
			<?php esc_html_e( 'No events: only the webhooks that are addressed to it', 'hookqueue' ); ?>
			<?php if ( $args['form']->follows_woocommerce() ) : ?>
				<p class="description"><?php esc_html_e( 'It delivers a webhook of WooCommerce. Change its URL and secret there.', 'hookqueue' ); ?></p>
			<?php endif; ?>
		</td>
	</tr>
<?php else : ?>
	<tr>
		<th scope="row"><?php esc_html_e( 'Events', 'hookqueue' ); ?></th>
		<td>
			<fieldset class="hookqueue-columns">
				<legend class="screen-reader-text"><?php esc_html_e( 'Events', 'hookqueue' ); ?></legend>
				<?php foreach ( $args['types'] as $event_type => $description ) : ?>
					<label title="<?php echo esc_attr( $description ); ?>"><input type="checkbox" name="event_types[]" value="<?php echo esc_attr( (string) $event_type ); ?>" <?php checked( in_array( (string) $event_type, $chosen, true ) ); ?>> <?php echo esc_html( (string) $event_type ); ?></label>
				<?php endforeach; ?>
			</fieldset>
			<p class="description"><?php esc_html_e( 'Choose none to get them all.', 'hookqueue' ); ?></p>
		</td>
	</tr>
	<tr>
		<th scope="row"><label for="hookqueue-other"><?php esc_html_e( 'Other types and patterns', 'hookqueue' ); ?></label></th>
		<td><input id="hookqueue-other" name="other_types" type="text" class="large-text code" placeholder="order.paid, member.*" value="<?php echo esc_textarea( implode( ', ', $others ) ); ?>" <?php echo 'event_types' === $args['wrong'] ? 'aria-invalid="true"' : ''; ?>></td>
	</tr>
<?php endif; ?>
