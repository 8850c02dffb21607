<?php
/**
 * The form for a new endpoint.
 *
 * @package Hookqueue
 */

declare( strict_types = 1 );

namespace Hookqueue\Admin;

use Hookqueue\Settings;
use Hookqueue\Triggers\Trigger;

defined( 'ABSPATH' ) || exit;
?>
<h2><?php esc_html_e( 'Add an endpoint', 'hookqueue' ); ?></h2>
<form method="post" action="<?php echo esc_url( Endpoints_Screen::url() ); ?>">
	<?php Endpoints_Screen::fields( 'add' ); ?>
	<table class="form-table" role="presentation">
		<tr>
			<th scope="row"><label for="hookqueue-url"><?php esc_html_e( 'URL', 'hookqueue' ); ?></label></th>
			<td><input id="hookqueue-url" name="url" type="text" inputmode="url" required class="regular-text code" placeholder="https://example.com/webhooks" value="<?php echo esc_attr( $args['url'] ); ?>"></td>
		</tr>
		<tr>
			<th scope="row"><label for="hookqueue-description"><?php esc_html_e( 'Description', 'hookqueue' ); ?></label></th>
			<td><input id="hookqueue-description" name="description" type="text" class="regular-text" value="<?php echo esc_attr( $args['description'] ); ?>"></td>
		</tr>
		<tr>
			<th scope="row"><?php esc_html_e( 'Events', 'hookqueue' ); ?></th>
			<td>
				<fieldset class="hookqueue-columns">
					<legend class="screen-reader-text"><?php esc_html_e( 'Events', 'hookqueue' ); ?></legend>
					<?php foreach ( array_unique( array_merge( Settings::EVENT_TYPES, array_column( Trigger::all(), 'type' ) ) ) as $event_type ) : ?>
						<label><input type="checkbox" name="event_types[]" value="<?php echo esc_attr( $event_type ); ?>" <?php checked( in_array( $event_type, $args['event_types'], true ) ); ?>> <?php echo esc_html( $event_type ); ?></label><br>
					<?php endforeach; ?>
				</fieldset>
				<p class="description"><?php esc_html_e( 'Choose none to get them all.', 'hookqueue' ); ?></p>
			</td>
		</tr>
		<tr>
			<th scope="row"><label for="hookqueue-other"><?php esc_html_e( 'Your own events', 'hookqueue' ); ?></label></th>
			<td><input id="hookqueue-other" name="other_types" type="text" class="regular-text code" placeholder="order.paid, member.*" value="<?php echo esc_attr( $args['other_types'] ); ?>"></td>
		</tr>
	</table>
	<?php submit_button( __( 'Add the endpoint', 'hookqueue' ) ); ?>
</form>
