<?php
/**
 * The form that adds or edits an endpoint.
 *
 * Values go through esc_textarea(), since esc_attr() would give a typed &amp; back as &.
 *
 * @package Hookqueue
 */

declare( strict_types = 1 );

namespace Hookqueue\Admin;

defined( 'ABSPATH' ) || exit;

$texts     = $args['form']->texts;
$has_more  = $args['id'] || array_diff( wp_array_slice_assoc( $texts, array( 'format', 'method', 'headers', 'filter', 'script' ) ), array( '', 'POST' ) );
$is_masked = false !== strpos( $texts['headers'] . $texts['script'], '********' );
$formats   = ( $args['id'] ? array() : array( '' => __( 'Choose by the URL', 'hookqueue' ) ) ) + Labels::formats();
$methods   = array( 'POST', 'PUT', 'PATCH', 'GET', 'DELETE' );
$target    = Endpoints_Screen::url( array( 'edit' => $args['id'] ) );

$field = static function ( string $name ) use ( $args ): void {
	printf( 'id="hookqueue-%1$s" name="%1$s"%2$s', esc_attr( $name ), $name === $args['wrong'] ? ' aria-invalid="true"' : '' );
	echo $args['form']->follows_woocommerce() && in_array( $name, array( 'url', 'name', 'description' ), true ) ? ' readonly' : '';
};
?>
<?php if ( $args['id'] ) : ?>
	<p><a href="<?php echo esc_url( Endpoints_Screen::url() ); ?>">&larr; <?php esc_html_e( 'Show all', 'hookqueue' ); ?></a></p>
<?php endif; ?>
<h2><?php echo esc_html( $args['id'] ? __( 'Edit the endpoint', 'hookqueue' ) : __( 'Add an endpoint', 'hookqueue' ) ); ?></h2>
<form class="hookqueue-form" method="post" action="<?php echo esc_url( $target ); ?>">
	<?php
	Endpoints_Screen::fields( $args['id'] ? 'save' : 'add' );
	View::form_id();
	?>
	<input type="hidden" name="version" value="<?php echo esc_attr( $texts['version'] ); ?>">
	<input type="hidden" name="direct_only" value="<?php echo esc_attr( $texts['direct_only'] ); ?>">
	<table class="form-table" role="presentation">
		<tr>
			<th scope="row"><label for="hookqueue-url"><?php esc_html_e( 'URL', 'hookqueue' ); ?></label></th>
			<td><input <?php $field( 'url' ); ?> type="text" inputmode="url" required class="large-text code" placeholder="https://example.com/webhooks" value="<?php echo esc_textarea( $texts['url'] ); ?>"></td>
		</tr>
		<tr>
			<th scope="row"><label for="hookqueue-name"><?php esc_html_e( 'Name', 'hookqueue' ); ?></label></th>
			<td><input <?php $field( 'name' ); ?> type="text" autocomplete="off" class="regular-text" value="<?php echo esc_textarea( $texts['name'] ); ?>"></td>
		</tr>
		<tr>
			<th scope="row"><label for="hookqueue-description"><?php esc_html_e( 'Description', 'hookqueue' ); ?></label></th>
			<td><input <?php $field( 'description' ); ?> type="text" class="large-text" value="<?php echo esc_textarea( $texts['description'] ); ?>"></td>
		</tr>
		<?php View::show( 'endpoint-events', $args ); ?>
	</table>

	<details <?php echo $has_more ? 'open' : ''; ?>>
		<summary><?php esc_html_e( 'Format, headers, filter and script', 'hookqueue' ); ?></summary>
		<?php if ( $args['id'] && $is_masked ) : ?>
			<p>
				<?php esc_html_e( 'Asterisks stand for a saved secret. Leave them to keep it.', 'hookqueue' ); ?>
				<a id="hookqueue-reveal" href="<?php echo esc_url( Endpoints_Screen::url( array( 'edit' => $args['id'] ) + Endpoints_Screen::reveal( $args['id'] ) ) ); ?>"><?php esc_html_e( 'Reload with the saved headers and script shown', 'hookqueue' ); ?></a>
			</p>
		<?php endif; ?>
		<table class="form-table" role="presentation">
			<tr>
				<th scope="row"><label for="hookqueue-format"><?php esc_html_e( 'Format', 'hookqueue' ); ?></label></th>
				<td><select <?php $field( 'format' ); ?> <?php disabled( $args['id'] && '' === $texts['format'] ); ?>><?php View::options( $formats, $texts['format'] ); ?></select></td>
			</tr>
			<tr>
				<th scope="row"><label for="hookqueue-method"><?php esc_html_e( 'Method', 'hookqueue' ); ?></label></th>
				<td><select <?php $field( 'method' ); ?> <?php disabled( $args['id'] && '' === $texts['method'] ); ?>><?php View::options( array_combine( $methods, $methods ), $texts['method'] ); ?></select></td>
			</tr>
			<tr>
				<th scope="row"><label for="hookqueue-headers"><?php esc_html_e( 'Headers', 'hookqueue' ); ?></label></th>
				<td>
					<textarea <?php $field( 'headers' ); ?> rows="3" spellcheck="false" class="large-text code" placeholder="Authorization: Bearer abc123"><?php echo esc_textarea( $texts['headers'] ); ?></textarea>
					<p class="description"><?php esc_html_e( 'One on each line, as Name: value.', 'hookqueue' ); ?></p>
				</td>
			</tr>
			<?php if ( ! $texts['direct_only'] ) : ?>
				<tr>
					<th scope="row"><label for="hookqueue-filter"><?php esc_html_e( 'Filter', 'hookqueue' ); ?></label></th>
					<td>
						<textarea <?php $field( 'filter' ); ?> rows="5" spellcheck="false" class="large-text code" placeholder='{"data": {"post_type": "post"}}'><?php echo esc_textarea( $texts['filter'] ); ?></textarea>
						<p class="description"><?php esc_html_e( 'The endpoint gets only the events whose payload contains this JSON.', 'hookqueue' ); ?></p>
					</td>
				</tr>
			<?php endif; ?>
			<tr>
				<th scope="row"><label for="hookqueue-script"><?php esc_html_e( 'Script', 'hookqueue' ); ?></label></th>
				<td>
					<textarea <?php $field( 'script' ); ?> rows="8" spellcheck="false" class="large-text code" placeholder="function handler(webhook) {&#10;  webhook.payload = { title: webhook.payload.data.title };&#10;  return webhook;&#10;}"><?php echo esc_textarea( $texts['script'] ); ?></textarea>
					<p class="description">
						<?php esc_html_e( 'JavaScript that changes each request before it is sent.', 'hookqueue' ); ?>
						<?php echo $args['id'] ? '' : esc_html__( 'To preview it, add the endpoint and then edit it.', 'hookqueue' ); ?>
					</p>
				</td>
			</tr>
		</table>
	</details>
	<?php
	submit_button( $args['id'] ? __( 'Save changes', 'hookqueue' ) : __( 'Add the endpoint', 'hookqueue' ) );
	if ( $args['id'] ) {
		View::show( 'endpoint-preview', $args + compact( 'target' ) );
	}
	?>
</form>
