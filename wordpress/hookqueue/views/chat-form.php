<?php
/**
 * The form that sets up announcements from one URL.
 *
 * @package Hookqueue
 */

declare( strict_types = 1 );

namespace Hookqueue\Admin;

defined( 'ABSPATH' ) || exit;
?>
<h2><?php esc_html_e( 'Announce in Slack or Discord', 'hookqueue' ); ?></h2>
<form method="post" action="<?php echo esc_url( Endpoints_Screen::url() ); ?>">
	<?php
	Endpoints_Screen::fields( 'announce' );
	View::form_id();
	?>
	<div class="hookqueue-toolbar">
		<select name="announce" aria-label="<?php esc_attr_e( 'What to announce', 'hookqueue' ); ?>"><?php View::options( Chat::choices(), $args['announce'] ); ?></select>
		<input id="hookqueue-chat-url" name="url" type="text" inputmode="url" required autocomplete="off" class="regular-text code" aria-label="<?php esc_attr_e( 'The channel’s webhook URL', 'hookqueue' ); ?>" placeholder="<?php esc_attr_e( 'The channel’s webhook URL', 'hookqueue' ); ?>" value="<?php echo esc_textarea( $args['url'] ); ?>">
		<button id="hookqueue-announce" class="button"><?php esc_html_e( 'Announce them', 'hookqueue' ); ?></button>
	</div>
	<p class="description"><?php esc_html_e( 'In Slack, create an incoming webhook. In Discord, open the channel’s settings, then Integrations, then Webhooks.', 'hookqueue' ); ?></p>
</form>
