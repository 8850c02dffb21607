<?php
/**
 * The part of an endpoint’s form that asks for a preview, and shows it.
 *
 * @package Hookqueue
 */

declare( strict_types = 1 );

namespace Hookqueue\Admin;

defined( 'ABSPATH' ) || exit;

$preview = $args['preview'];
$types   = array_keys( $args['types'] );
?>
<h2><?php esc_html_e( 'Preview', 'hookqueue' ); ?></h2>
<p><?php esc_html_e( 'See the request that the values above would make. Nothing is saved or sent.', 'hookqueue' ); ?></p>
<table class="form-table" role="presentation">
	<tr>
		<th scope="row"><label for="hookqueue-preview-type"><?php esc_html_e( 'Event type', 'hookqueue' ); ?></label></th>
		<td><select id="hookqueue-preview-type" name="preview_type"><?php View::options( array_combine( $types, $types ), (string) $args['preview_type'] ); ?></select></td>
	</tr>
	<tr>
		<th scope="row"><label for="hookqueue-payload"><?php esc_html_e( 'Payload', 'hookqueue' ); ?></label></th>
		<td>
			<textarea id="hookqueue-payload" name="payload" rows="2" spellcheck="false" class="large-text code" <?php echo 'payload' === $args['wrong'] ? 'aria-invalid="true"' : ''; ?>><?php echo esc_textarea( $args['payload'] ); ?></textarea>
			<p class="description"><?php esc_html_e( 'Leave it empty to use the newest event of that type.', 'hookqueue' ); ?></p>
		</td>
	</tr>
</table>
<p><button class="button" name="preview" value="1" formaction="<?php echo esc_url( $args['target'] . '#hookqueue-preview' ); ?>"><?php esc_html_e( 'Show the preview', 'hookqueue' ); ?></button></p>

<?php if ( $preview ) : ?>
	<div id="hookqueue-preview">
		<?php
		if ( ! $preview['subscribed'] && ! $args['form']->texts['direct_only'] ) {
			View::notice( 'warning', __( 'The endpoint would not get this event: it does not subscribe to its type.', 'hookqueue' ) );
		} elseif ( ! $preview['passes_filter'] ) {
			View::notice( 'warning', __( 'The endpoint would not get this event: it does not pass the filter.', 'hookqueue' ) );
		}
		if ( $preview['cancelled'] ) {
			View::notice( 'info', __( 'The script skips this event, so nothing would be sent.', 'hookqueue' ) );
		}
		if ( isset( $preview['error']['line'] ) ) {
			/* translators: 1: the number of a line, 2: the JavaScript error, in English. */
			View::notice( 'error', sprintf( __( 'The script failed on line %1$d: %2$s', 'hookqueue' ), $preview['error']['line'], $preview['error']['message'] ) );
		} elseif ( $preview['error'] ) {
			/* translators: %s: the engine's own words, in English. */
			View::notice( 'error', sprintf( __( 'No request can be made: %s', 'hookqueue' ), $preview['error']['message'] ) );
		}
		if ( $preview['request'] ) {
			$lines = array( $preview['request']['method'] . ' ' . $preview['request']['url'] );
			foreach ( $preview['request']['headers'] as $name => $value ) {
				$lines[] = "$name: $value";
			}
			printf( '<pre class="hookqueue-payload" tabindex="0">%s</pre>', esc_textarea( implode( "\n", $lines ) . "\n\n" . $preview['request']['body'] ) );
		}
		if ( $preview['console'] ) {
			printf( '<h3>console.log</h3><pre class="hookqueue-payload" tabindex="0">%s</pre>', esc_textarea( implode( "\n", $preview['console'] ) ) );
		}
		?>
	</div>
<?php endif; ?>
