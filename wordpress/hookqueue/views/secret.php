<?php
/**
 * An endpoint’s signing secret.
 *
 * @package Hookqueue
 */

declare( strict_types = 1 );

namespace Hookqueue\Admin;

defined( 'ABSPATH' ) || exit;
?>
<div class="notice notice-info inline">
	<p><strong><?php esc_html_e( 'Signing secret', 'hookqueue' ); ?></strong> · <?php View::url( $args ); ?></p>
	<p><code id="hookqueue-secret"><?php echo esc_html( $args['secret'] ); ?></code></p>
	<p><?php esc_html_e( 'Give it to the receiver, which can check each webhook with any Standard Webhooks library.', 'hookqueue' ); ?></p>
</div>
