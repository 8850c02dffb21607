<?php
/**
 * The search form of the log.
 *
 * @package Hookqueue
 */

declare( strict_types = 1 );

namespace Hookqueue\Admin;

defined( 'ABSPATH' ) || exit;
?>
<form class="hookqueue-search" method="get" action="<?php echo esc_url( admin_url( 'admin.php' ) ); ?>">
	<input type="hidden" name="page" value="<?php echo esc_attr( Deliveries_Screen::SLUG ); ?>">
	<input type="hidden" name="endpoint" value="<?php echo esc_attr( (string) $args['endpoint'] ); ?>">
	<input type="search" name="search" size="46" value="<?php echo esc_textarea( $args['search'] ); ?>" aria-label="<?php esc_attr_e( 'Search', 'hookqueue' ); ?>" placeholder="<?php esc_attr_e( 'Title, order number, email or any value', 'hookqueue' ); ?>">
	<select name="object" aria-label="<?php esc_attr_e( 'About', 'hookqueue' ); ?>">
		<?php View::options( array( '' => __( 'Any subject', 'hookqueue' ) ) + Labels::objects(), $args['object'] ); ?>
	</select>
	<select name="status" aria-label="<?php esc_attr_e( 'Status', 'hookqueue' ); ?>">
		<?php View::options( array( '' => __( 'Any status', 'hookqueue' ) ) + Labels::statuses(), $args['status'] ); ?>
	</select>
	<button id="hookqueue-search" class="button"><?php esc_html_e( 'Search', 'hookqueue' ); ?></button>
	<?php if ( array_filter( $args ) ) : ?>
		<a href="<?php echo esc_url( Deliveries_Screen::url() ); ?>"><?php esc_html_e( 'Show all', 'hookqueue' ); ?></a>
	<?php endif; ?>
</form>
