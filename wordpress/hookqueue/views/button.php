<?php
/**
 * A form that is one button.
 *
 * @package Hookqueue
 */

declare( strict_types = 1 );

namespace Hookqueue\Admin;

defined( 'ABSPATH' ) || exit;
?>
<form class="hookqueue-button" method="post" action="<?php echo esc_url( $args['url'] ); ?>" data-question="<?php echo esc_attr( $args['question'] ); ?>" onsubmit="return ! this.dataset.question || confirm( this.dataset.question )" style="display: inline-block">
	<?php $args['screen']::fields( $args['action'] ); ?>
	<button class="button" value="<?php echo esc_attr( $args['action'] ); ?>"><?php echo esc_html( $args['label'] ); ?></button>
</form>
