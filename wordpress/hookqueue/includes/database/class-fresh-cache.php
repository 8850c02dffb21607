<?php

declare( strict_types = 1 );

namespace Hookqueue\Database;

/**
 * Stands in for the object cache while the plugin reads, and starts empty. So WordPress's functions, and the filters
 * on them, see the database, whatever another request or a rollback has left in the real cache. That one is not changed.
 *
 * The parameters are untyped because each cache plugin passes them in its own way.
 */
final class Fresh_Cache {

	/**
	 * WordPress's groups, and then WooCommerce's.
	 */
	private const CONTENT_GROUPS = '/^(
		posts|terms|users|comment|(post|term|user|comment)(_meta|-queries)|user(logins|email|slugs)|.+_relationships
		|orders(_data|_meta)?|order(-items|_item_meta|_objects)|products|product_objects
	)$/x';

	private object $real;

	/**
	 * @var array<int, array<string, array<int|string, mixed>>> By site, group and key.
	 */
	private array $items = array();

	/**
	 * @param callable $read Gets the cache.
	 * @return mixed What it returned.
	 */
	public static function read( callable $read ) {
		global $wp_object_cache;

		$outer           = $wp_object_cache;
		$wp_object_cache = new self( $outer instanceof self ? $outer->real : $outer );
		try {
			return $read( $wp_object_cache );
		} finally {
			$wp_object_cache = $outer;
		}
	}

	/**
	 * Gives the rest of a read the real cache, for code that goes on to write.
	 */
	public static function leave(): void {
		global $wp_object_cache;

		if ( $wp_object_cache instanceof self ) {
			$wp_object_cache = $wp_object_cache->real;
		}
	}

	public static function is_in_use(): bool {
		return $GLOBALS['wp_object_cache'] instanceof self;
	}

	private function __construct( object $real ) {
		$this->real = $real;
	}

	public function get( $key, $group = '', $force = false, &$found = null ) {
		if ( ! $this->holds( $group ) ) {
			return $this->real->get( $key, $group, $force, $found );
		}
		$value = $this->items[ get_current_blog_id() ][ $group ][ $key ] ?? false;
		$found = false !== $value;
		return is_object( $value ) ? clone $value : $value;
	}

	public function get_multiple( $keys, $group = '' ): array {
		return array_combine( $keys, array_map( fn( $key ) => $this->get( $key, $group ), $keys ) );
	}

	public function set( $key, $value, $group = '', ...$more ) {
		if ( ! $this->holds( $group ) ) {
			return $this->real->set( $key, $value, $group, ...$more );
		}
		$this->items[ get_current_blog_id() ][ $group ][ $key ] = is_object( $value ) ? clone $value : $value;
		return true;
	}

	public function add( $key, $value, $group = '', ...$more ) {
		if ( ! $this->holds( $group ) ) {
			return $this->real->add( $key, $value, $group, ...$more );
		}
		return false === $this->get( $key, $group ) && $this->set( $key, $value, $group );
	}

	public function set_multiple( array $values, $group = '', ...$more ): array {
		$keys = array_keys( $values );
		return array_combine( $keys, array_map( fn( $key ) => $this->set( $key, $values[ $key ], $group, ...$more ), $keys ) );
	}

	public function add_multiple( array $values, $group = '', ...$more ): array {
		$keys = array_keys( $values );
		return array_combine( $keys, array_map( fn( $key ) => $this->add( $key, $values[ $key ], $group, ...$more ), $keys ) );
	}

	/**
	 * @param array<mixed> $arguments
	 */
	public function __call( string $method, array $arguments ) {
		return $this->real->$method( ...$arguments );
	}

	public function __get( string $property ) {
		return $this->real->$property;
	}

	private function holds( $group ): bool {
		return 1 === preg_match( self::CONTENT_GROUPS, (string) $group );
	}
}
