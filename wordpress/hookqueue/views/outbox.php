<?php
/**
 * What waits, and what the engine refused.
 *
 * @package Hookqueue
 */

declare( strict_types = 1 );

namespace Hookqueue\Admin;

use Hookqueue\Backoff;

defined( 'ABSPATH' ) || exit;
?>
<p><?php esc_html_e( 'Events stay here until the engine confirms that it has them, which usually takes a moment.', 'hookqueue' ); ?></p>

<h2><?php esc_html_e( 'Waiting', 'hookqueue' ); ?></h2>
<?php if ( $args['waiting'] ) : ?>
	<p id="hookqueue-waiting">
		<?php
		/* translators: %s: a number. */
		echo esc_html( sprintf( _n( '%s event is waiting.', '%s events are waiting.', $args['waiting'], 'hookqueue' ), number_format_i18n( $args['waiting'] ) ) ), ' ';
		/* translators: %s: a length of time, such as "2 hours". */
		echo esc_html( sprintf( __( 'The oldest has waited for %s.', 'hookqueue' ), human_time_diff( $args['oldest'] ) ) );
		?>
	</p>
<?php endif; ?>
<?php if ( $args['sweeping'] ) : ?>
	<p><?php esc_html_e( 'Some changes, such as a renamed term or a new order, have not become events or webhooks yet.', 'hookqueue' ); ?></p>
<?php endif; ?>
<?php if ( $args['waiting'] || $args['sweeping'] ) : ?>
	<?php
	View::notice( 'warning', Backoff::last_error() );
	Outbox_Screen::button( 'send', __( 'Send now', 'hookqueue' ) );
	?>
<?php else : ?>
	<p><?php esc_html_e( 'Nothing is waiting.', 'hookqueue' ); ?></p>
<?php endif; ?>

<h2><?php esc_html_e( 'Refused by the engine', 'hookqueue' ); ?></h2>
<?php if ( $args['rows'] ) : ?>
	<div class="hookqueue-scroll">
		<table id="hookqueue-refused" class="widefat striped">
			<?php View::table_head( array( __( 'Event or URL', 'hookqueue' ), __( 'Reason', 'hookqueue' ), __( 'Created', 'hookqueue' ), __( 'Actions', 'hookqueue' ) ) ); ?>
			<tbody>
				<?php foreach ( $args['rows'] as $row ) : ?>
					<tr>
						<td class="hookqueue-long"><strong><?php View::url( array( 'url' => $row['title'] ) ); ?></strong></td>
						<td class="hookqueue-long"><?php echo esc_html( $row['reason'] ); ?></td>
						<td class="hookqueue-time"><?php View::time( $row['created'] ); ?></td>
						<td><?php Outbox_Screen::button( 'discard', __( 'Discard', 'hookqueue' ), array( 'row' => $row['id'] ), __( 'Discard this for good?', 'hookqueue' ) ); ?></td>
					</tr>
				<?php endforeach; ?>
			</tbody>
		</table>
	</div>
	<div class="hookqueue-toolbar">
		<?php
		/* translators: %s: the number of refused events. */
		Outbox_Screen::button( 'retry', sprintf( __( 'Offer all of them again (%s)', 'hookqueue' ), number_format_i18n( $args['refused'] ) ) );
		?>
	</div>
<?php else : ?>
	<p><?php esc_html_e( 'Nothing was refused.', 'hookqueue' ); ?></p>
<?php endif; ?>
