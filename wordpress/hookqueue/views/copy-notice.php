<?php
/**
 * The question that a copy of the site asks on every screen.
 *
 * @package Hookqueue
 */

declare( strict_types = 1 );

namespace Hookqueue\Admin;

use Hookqueue\Site;

defined( 'ABSPATH' ) || exit;
?>
<div id="hookqueue-copy" class="notice notice-warning">
	<p><strong><?php esc_html_e( 'Webhooks are on hold', 'hookqueue' ); ?></strong></p>
	<p>
		<?php
		/* translators: 1: the site's former address, 2: its present address. */
		echo esc_html( sprintf( __( 'Hookqueue was set up on %1$s, but this site is %2$s. If it is a copy for tests, leave it so: nothing is sent, and events wait in the outbox.', 'hookqueue' ), Site::trusted_address(), Site::address() ) );
		?>
	</p>
	<div style="margin-bottom: 12px">
		<?php
		Outbox_Screen::button( 'trust', __( 'The site has moved: send what is waiting', 'hookqueue' ) );
		Outbox_Screen::button( 'trust_also', __( 'It is one site with both addresses: send what is waiting', 'hookqueue' ) );
		Outbox_Screen::button( 'discard_and_trust', __( 'Discard what is waiting, and send from now on', 'hookqueue' ) );
		?>
	</div>
</div>
