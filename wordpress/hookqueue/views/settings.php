<?php
/**
 * The connection form. The API key is never printed.
 *
 * @package Hookqueue
 */

declare( strict_types = 1 );

namespace Hookqueue\Admin;

use Hookqueue\Settings;

defined( 'ABSPATH' ) || exit;

$hint = static function ( string $name, string $text ): void {
	/* translators: %s: the name of a PHP constant. */
	printf( '<p class="description">%s</p>', esc_html( Settings::is_fixed( $name ) ? sprintf( __( 'Set by %s in wp-config.php.', 'hookqueue' ), Settings::constant( $name ) ) : $text ) );
};
?>
<form method="post" action="<?php echo esc_url( Settings_Screen::url() ); ?>">
	<?php Settings_Screen::fields( 'save' ); ?>
	<table class="form-table" role="presentation">
		<tr>
			<th scope="row"><label for="hookqueue-url"><?php esc_html_e( 'Engine URL', 'hookqueue' ); ?></label></th>
			<td>
				<input id="hookqueue-url" name="url" type="text" inputmode="url" class="regular-text code" placeholder="http://127.0.0.1:8080" value="<?php echo esc_attr( $args['url'] ); ?>" <?php disabled( Settings::is_fixed( 'url' ) ); ?>>
				<?php $hint( 'url', __( 'The address at which this server reaches the engine.', 'hookqueue' ) ); ?>
			</td>
		</tr>
		<tr>
			<th scope="row"><label for="hookqueue-token"><?php esc_html_e( 'API key', 'hookqueue' ); ?></label></th>
			<td>
				<input id="hookqueue-token" name="token" type="password" class="regular-text code" autocomplete="new-password" placeholder="<?php echo esc_attr( '' === Settings::token() ? '' : '••••••••••••' ); ?>" <?php disabled( Settings::is_fixed( 'token' ) ); ?>>
				<?php $hint( 'token', '' === Settings::token() ? __( 'The engine’s token, or a key made with “hookqueue key”.', 'hookqueue' ) : __( 'A key is saved. Leave this empty to keep it.', 'hookqueue' ) ); ?>
			</td>
		</tr>
		<tr>
			<th scope="row"><?php esc_html_e( 'Hand events over', 'hookqueue' ); ?></th>
			<td>
				<fieldset <?php disabled( Settings::is_fixed( 'shared_database' ) ); ?>>
					<legend class="screen-reader-text"><?php esc_html_e( 'Hand events over', 'hookqueue' ); ?></legend>
					<label><input type="radio" name="mode" value="endpoint" <?php checked( ! Settings::shares_database() ); ?>> <?php esc_html_e( 'Through the engine’s URL, which works on any host', 'hookqueue' ); ?></label><br>
					<label><input type="radio" name="mode" value="shared" <?php checked( Settings::shares_database() ); ?>> <?php esc_html_e( 'Straight into its tables, if the engine uses this site’s database', 'hookqueue' ); ?></label>
				</fieldset>
				<?php $hint( 'shared_database', __( 'Either way, saving never waits for the engine.', 'hookqueue' ) ); ?>
			</td>
		</tr>
	</table>
	<?php submit_button( __( 'Save and test the connection', 'hookqueue' ) ); ?>
</form>

<h2><?php esc_html_e( 'Which scope the key needs', 'hookqueue' ); ?></h2>
<table class="widefat striped hookqueue-narrow">
	<?php View::table_head( array( __( 'Task', 'hookqueue' ), __( 'Scope', 'hookqueue' ) ) ); ?>
	<tbody>
		<tr><td><?php esc_html_e( 'Handing events over through the URL', 'hookqueue' ); ?></td><td><code>publish</code> <?php esc_html_e( 'or', 'hookqueue' ); ?> <code>admin</code></td></tr>
		<tr><td><?php esc_html_e( 'Deliveries and Endpoints: looking', 'hookqueue' ); ?></td><td><code>read</code>, <code>support</code> <?php esc_html_e( 'or', 'hookqueue' ); ?> <code>admin</code></td></tr>
		<tr><td><?php esc_html_e( 'Deliveries: retrying', 'hookqueue' ); ?></td><td><code>support</code> <?php esc_html_e( 'or', 'hookqueue' ); ?> <code>admin</code></td></tr>
		<tr><td><?php esc_html_e( 'Endpoints: adding, testing, changing, showing a secret', 'hookqueue' ); ?></td><td><code>admin</code></td></tr>
		<tr><td><?php esc_html_e( 'Erasing a person’s data', 'hookqueue' ); ?></td><td><code>admin</code></td></tr>
		<tr><td><?php esc_html_e( 'Events, Outbox and Settings', 'hookqueue' ); ?></td><td><?php esc_html_e( 'Any', 'hookqueue' ); ?></td></tr>
	</tbody>
</table>

<h2><?php esc_html_e( 'Support staff', 'hookqueue' ); ?></h2>
<p class="hookqueue-narrow">
	<?php esc_html_e( 'To let somebody read and retry deliveries, and nothing else, edit that user and tick “Webhook support”.', 'hookqueue' ); ?>
	<a href="<?php echo esc_url( get_admin_url( get_main_site_id(), 'users.php' ) ); ?>"><?php esc_html_e( 'Open the list of users', 'hookqueue' ); ?></a>
</p>
