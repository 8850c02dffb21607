<?php
/**
 * The actions that become events, each with its last payload, and the form for a new one.
 *
 * @package Hookqueue
 */

declare( strict_types = 1 );

namespace Hookqueue\Admin;

use Hookqueue\Triggers\Listener;
use Hookqueue\Triggers\Log;

defined( 'ABSPATH' ) || exit;
?>
<h2><?php esc_html_e( 'Triggers', 'hookqueue' ); ?></h2>
<p class="hookqueue-narrow">
	<?php
	/* translators: %d: a number of events. */
	echo esc_html( sprintf( __( 'A trigger publishes an event each time an action of WordPress, a theme or a plugin fires. In one request it gives at most %d events; the rest are dropped, and counted here.', 'hookqueue' ), Listener::MOST_IN_A_REQUEST ) );
	?>
</p>
<?php View::notice( 'warning', __( 'The action’s arguments leave the site. Fields with names like “password” or “token” are left out, but a secret with another name, or with none, is sent. Check the last payload.', 'hookqueue' ) ); ?>

<?php if ( $args['triggers'] ) : ?>
	<div class="hookqueue-scroll">
		<table id="hookqueue-triggers" class="widefat striped">
			<?php View::table_head( array( __( 'Action', 'hookqueue' ), __( 'Event type', 'hookqueue' ), __( 'Last payload', 'hookqueue' ), __( 'Dropped', 'hookqueue' ), __( 'Actions', 'hookqueue' ) ) ); ?>
			<tbody>
				<?php foreach ( $args['triggers'] as $trigger_id => $trigger ) : ?>
					<?php $log = Log::of( $trigger_id ); ?>
					<tr>
						<td class="hookqueue-long"><code><?php echo esc_html( $trigger->action ); ?></code></td>
						<td class="hookqueue-long"><code><?php echo esc_html( $trigger->type ); ?></code></td>
						<td class="hookqueue-long">
							<?php if ( null === $log['payload'] ) : ?>
								<?php esc_html_e( 'None yet', 'hookqueue' ); ?>
							<?php else : ?>
								<details>
									<summary><?php View::time( $log['time'] ); ?></summary>
									<pre class="hookqueue-payload"><?php echo esc_textarea( (string) wp_json_encode( json_decode( $log['payload'] ), JSON_PRETTY_PRINT | JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE ) ); ?></pre>
								</details>
							<?php endif; ?>
						</td>
						<td class="hookqueue-dropped"><?php echo esc_html( number_format_i18n( $log['dropped'] ) ); ?></td>
						<td><?php Events_Screen::button( 'remove_trigger', __( 'Remove', 'hookqueue' ), array( 'trigger' => $trigger_id ) ); ?></td>
					</tr>
				<?php endforeach; ?>
			</tbody>
		</table>
	</div>
<?php endif; ?>

<form method="post" action="<?php echo esc_url( Events_Screen::url() ); ?>">
	<?php Events_Screen::fields( 'add_trigger' ); ?>
	<table class="form-table" role="presentation">
		<tr>
			<th scope="row"><label for="hookqueue-trigger-action"><?php esc_html_e( 'Action', 'hookqueue' ); ?></label></th>
			<td><input id="hookqueue-trigger-action" name="trigger_action" type="text" required class="regular-text code" placeholder="shop_signed_up" value="<?php echo esc_attr( $args['action'] ); ?>"></td>
		</tr>
		<tr>
			<th scope="row"><label for="hookqueue-trigger-type"><?php esc_html_e( 'Event type', 'hookqueue' ); ?></label></th>
			<td><input id="hookqueue-trigger-type" name="trigger_type" type="text" required class="regular-text code" placeholder="shop.signed_up" value="<?php echo esc_attr( $args['type'] ); ?>"></td>
		</tr>
	</table>
	<?php submit_button( __( 'Add the trigger', 'hookqueue' ), 'secondary', 'hookqueue-add-trigger' ); ?>
</form>
