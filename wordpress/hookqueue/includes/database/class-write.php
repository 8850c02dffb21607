<?php

declare( strict_types = 1 );

namespace Hookqueue\Database;

/**
 * An INSERT, UPDATE or DELETE that is about to run on one of WordPress's content tables. Its columns are in lower case.
 *
 * It understands what core writes: one table, and conditions like `a = 1` or `b IN (2, 3)`, joined by AND.
 */
final class Write {

	private const TABLES = array( 'posts', 'postmeta', 'terms', 'term_taxonomy', 'term_relationships', 'users', 'usermeta', 'comments' );

	private const HEAD      = '/^\s*(?|(insert)\s+into|(update)|(delete)\s+from)\s+`?(\w+)`?/i';
	private const ROW       = '/^\s*\(([^)]*)\)\s*values\s*\(([^)]*)\)/';
	private const CONDITION = '/^\s*(\w+)\s*(?|=\s*(\??\d+)|in\s*\(([\s\d?,]+)\))\s*$/';

	/**
	 * @var string insert, update or delete.
	 */
	public string $verb;

	/**
	 * @var string As $wpdb names it, without the prefix.
	 */
	public string $table;

	/**
	 * @var array<int, string> The quoted texts, each of which the parsed SQL shows as `?` and its key.
	 */
	private array $texts = array();

	/**
	 * @var array<string, string> What is written, by column.
	 */
	private array $values = array();

	/**
	 * @var array<string, string[]> The values that each column must have.
	 */
	private array $conditions = array();

	/**
	 * @var array<string, int[]> By query.
	 */
	private array $found = array();

	/**
	 * @return self|null Null for any other statement.
	 */
	public static function parse( string $sql ): ?self {
		if ( ! preg_match( self::HEAD, $sql, $head ) ) {
			return null;
		}
		foreach ( self::TABLES as $table ) {
			if ( $GLOBALS['wpdb']->$table === $head[2] ) {
				$write        = new self();
				$write->verb  = strtolower( $head[1] );
				$write->table = $table;

				$rest = $write->without_texts( substr( $sql, strlen( $head[0] ) ) );
				return ( 'insert' === $write->verb ? $write->read_row( $rest ) : $write->read_change( $rest ) ) ? $write : null;
			}
		}
		return null;
	}

	public function inserts_into( string $table ): bool {
		return $this->table === $table && 'insert' === $this->verb;
	}

	/**
	 * Whether it deletes rows of the table, or sets one of these columns in them.
	 *
	 * @param string[] $columns
	 */
	public function changes( string $table, array $columns = array() ): bool {
		$sets_one = 'update' === $this->verb && array_intersect( $columns, array_keys( $this->values ) );
		return $this->table === $table && ( 'delete' === $this->verb || $sets_one );
	}

	public function value( string $column ): ?string {
		return $this->values[ $column ] ?? null;
	}

	/**
	 * @param array<string, string[]> $hint Conditions that narrow the search, if the table has to be asked.
	 * @return int[] What the column holds in the rows that are written.
	 */
	public function ids( string $column, array $hint = array() ): array {
		if ( 'insert' === $this->verb ) {
			return array_filter( array( (int) $this->value( $column ) ) );
		}
		if ( isset( $this->conditions[ $column ] ) ) {
			return array_map( 'intval', $this->conditions[ $column ] );
		}
		$conditions = array();
		foreach ( $this->conditions + $hint as $name => $values ) {
			$conditions[] = "`$name` IN " . Sql::in( $values );
		}
		$sql = "SELECT DISTINCT $column FROM {$GLOBALS['wpdb']->{$this->table}} WHERE " . implode( ' AND ', $conditions );

		$this->found[ $sql ] ??= Sql::ids( $sql );
		return $this->found[ $sql ];
	}

	/**
	 * @param string   $type post or user.
	 * @param string[] $keys
	 * @return int[] The objects whose meta of one of these keys is written.
	 */
	public function meta_owners( string $type, array $keys ): array {
		if ( "{$type}meta" !== $this->table ) {
			return array();
		}
		$named = array_merge( (array) $this->value( 'meta_key' ), $this->conditions['meta_key'] ?? array() );
		// The database ignores the case of a key.
		if ( array_uintersect( $named, $keys, 'strcasecmp' ) ) {
			return $this->ids( "{$type}_id" );
		}
		$keys_are_known = 'insert' === $this->verb || isset( $this->conditions['meta_key'] );
		return $keys_are_known ? array() : $this->ids( "{$type}_id", array( 'meta_key' => $keys ) );
	}

	/**
	 * Takes the texts out, so that nothing in a post's content can pass for SQL.
	 */
	private function without_texts( string $sql ): string {
		$escapes = array(
			'\\\\' => '\x5c',
			"\\'"  => '\x27',
		);

		$rest = '';
		foreach ( explode( "'", strtr( $sql, $escapes ) ) as $n => $piece ) {
			if ( $n % 2 ) {
				$this->texts[ $n ] = $piece;
				$piece             = "?$n";
			}
			$rest .= $piece;
		}
		return strtolower( str_replace( '`', '', $rest ) );
	}

	private function read_row( string $sql ): bool {
		if ( ! preg_match( self::ROW, $sql, $row ) || substr_count( $row[1], ',' ) !== substr_count( $row[2], ',' ) ) {
			return false;
		}
		$this->values = array_combine( array_map( 'trim', explode( ',', $row[1] ) ), $this->literals( $row[2] ) );
		return true;
	}

	private function read_change( string $sql ): bool {
		$clauses = preg_split( '/\swhere\s/', $sql );
		if ( 2 !== count( $clauses ) || ! preg_match( '/^\s*(set\s|$)/', $clauses[0] ) ) {
			return false;
		}
		preg_match_all( '/(\w+)\s*=([^,]*)/', $clauses[0], $assignments, PREG_SET_ORDER );
		foreach ( $assignments as list( , $column, $value ) ) {
			$this->values[ $column ] = $this->literals( $value )[0];
		}
		foreach ( preg_split( '/\sand\s/', $clauses[1] ) as $condition ) {
			if ( ! preg_match( self::CONDITION, $condition, $parts ) ) {
				return false;
			}
			$this->conditions[ $parts[1] ] = $this->literals( $parts[2] );
		}
		return true;
	}

	/**
	 * @return string[]
	 */
	private function literals( string $list ): array {
		$read = fn( string $item ): string => preg_match( '/^\?(\d+)$/', $item, $key ) ? stripcslashes( $this->texts[ $key[1] ] ?? '' ) : $item;
		return array_map( $read, array_map( 'trim', explode( ',', $list ) ) );
	}
}
