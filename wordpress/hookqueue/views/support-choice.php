<?php
/**
 * The checkbox on a user’s profile that grants the support capability.
 *
 * @package Hookqueue
 */

declare( strict_types = 1 );

namespace Hookqueue\Admin;

defined( 'ABSPATH' ) || exit;
?>
<h2>Hookqueue</h2>
<table class="form-table" role="presentation">
	<tr>
		<th scope="row"><?php esc_html_e( 'Webhook support', 'hookqueue' ); ?></th>
		<td>
			<input type="hidden" name="<?php echo esc_attr( Support::CAPABILITY ); ?>" value="0">
			<label>
				<input type="checkbox" name="<?php echo esc_attr( Support::CAPABILITY ); ?>" value="1" <?php checked( $args['granted'] ); ?> <?php disabled( $args['by_role'] ); ?>>
				<?php esc_html_e( 'May read and retry deliveries', 'hookqueue' ); ?>
			</label>
			<p class="description">
				<?php esc_html_e( 'Payloads can hold personal data. Secrets, endpoints and settings stay hidden.', 'hookqueue' ); ?>
				<?php echo $args['by_role'] ? esc_html__( 'This user’s role grants it.', 'hookqueue' ) : ''; ?>
			</p>
		</td>
	</tr>
</table>
