<?php
// A stand-in for the little of WP-CLI that the plugin uses. It prints every format as JSON, except ids and count.

namespace {

	define( 'WP_CLI', true );

	class WP_CLI {

		private static $commands = array();
		private static $warnings = '';

		public static function add_command( $name, $command ) {
			self::$commands[ $name ] = $command;
		}

		public static function success( $text ) {
			echo "Success: $text\n";
		}

		public static function warning( $text ) {
			self::$warnings .= "Warning: $text\n";
		}

		public static function error( $text ) {
			self::$warnings .= "Error: $text\n";
			self::halt( 1 );
		}

		public static function halt( $code ) {
			throw new OverflowException( 'halt', $code );
		}

		// Prints what the command printed, and its exit code.
		public static function run( $name, $subcommand, ...$words ) {
			$command = self::$commands[ $name ];
			$method  = new ReflectionMethod( $command, 'list' === $subcommand ? 'list_' : $subcommand );
			$args    = array();
			$options = array();
			foreach ( $words as $word ) {
				if ( preg_match( '/^--([\w-]+)(?:=(.*))?$/s', $word, $option ) ) {
					preg_match( "/\* \[--$option[1][=\]]/", $method->getDocComment() ) or exit( "The help lacks $word" );
					$options[ $option[1] ] = $option[2] ?? true;
				} else {
					$args[] = $word;
				}
			}
			ob_start();
			try {
				$method->invoke( $command, $args, $options );
			} catch ( OverflowException $halt ) {
				$code = $halt->getCode();
			}
			echo wp_json_encode( array( 'Out' => ob_get_clean(), 'Err' => self::$warnings, 'Code' => $code ?? 0 ) );
		}
	}
}

namespace WP_CLI {

	class Formatter {

		private $format;
		private $fields;

		public function __construct( &$options, $fields ) {
			$this->format = $options['format'] ?? 'table';
			$this->fields = isset( $options['fields'] ) ? explode( ',', $options['fields'] ) : $fields;
		}

		public function display_item( $item ) {
			echo wp_json_encode( wp_array_slice_assoc( $item, $this->fields ) );
		}

		public function display_items( $items ) {
			if ( 'ids' === $this->format ) {
				echo implode( ' ', $items );
			} elseif ( 'count' === $this->format ) {
				echo count( $items );
			} else {
				echo wp_json_encode( array_map( fn( $item ) => wp_array_slice_assoc( $item, $this->fields ), $items ) );
			}
		}
	}
}
