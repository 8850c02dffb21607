<?php
/**
 * The choice of events, post types and custom fields.
 *
 * @package Hookqueue
 */

declare( strict_types = 1 );

namespace Hookqueue\Admin;

use Hookqueue\Settings;

defined( 'ABSPATH' ) || exit;
?>
<form method="post" action="<?php echo esc_url( Events_Screen::url() ); ?>">
	<?php Events_Screen::fields( 'save' ); ?>
	<table class="form-table" role="presentation">
		<tr>
			<th scope="row"><?php esc_html_e( 'Publish an event when', 'hookqueue' ); ?></th>
			<td>
				<fieldset>
					<legend class="screen-reader-text"><?php esc_html_e( 'Publish an event when', 'hookqueue' ); ?></legend>
					<?php foreach ( Event_Labels::all() as $event_type => $label ) : ?>
						<label><input type="checkbox" name="event_types[]" value="<?php echo esc_attr( $event_type ); ?>" <?php checked( Settings::sends( $event_type ) ); ?>> <?php echo esc_html( $label ); ?> <code><?php echo esc_html( $event_type ); ?></code></label><br>
					<?php endforeach; ?>
				</fieldset>
			</td>
		</tr>
		<tr>
			<th scope="row"><?php esc_html_e( 'Post types', 'hookqueue' ); ?></th>
			<td>
				<fieldset>
					<legend class="screen-reader-text"><?php esc_html_e( 'Post types', 'hookqueue' ); ?></legend>
					<?php foreach ( $args['post_types'] as $name => $definition ) : ?>
						<label><input type="checkbox" name="post_types[]" value="<?php echo esc_attr( $name ); ?>" <?php checked( in_array( $name, Settings::post_types(), true ) ); ?>> <?php echo esc_html( $definition->label ); ?></label><br>
					<?php endforeach; ?>
				</fieldset>
			</td>
		</tr>
		<tr>
			<th scope="row"><label for="hookqueue-meta"><?php esc_html_e( 'Custom fields', 'hookqueue' ); ?></label></th>
			<td>
				<textarea id="hookqueue-meta" name="meta_keys" rows="4" class="regular-text code"><?php echo esc_textarea( implode( "\n", Settings::typed_meta_keys() ) ); ?></textarea>
				<p class="description"><?php esc_html_e( 'One name a line. Only these are sent, and never those of a private or protected post.', 'hookqueue' ); ?></p>
			</td>
		</tr>
	</table>
	<?php submit_button( __( 'Save changes', 'hookqueue' ) ); ?>
</form>
