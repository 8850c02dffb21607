<?php

declare( strict_types = 1 );

namespace Hookqueue\Events;

/**
 * How one object was before this request touched it.
 */
final class Note {

	public Watched $watched;
	public int $site_id;
	public int $id;
	public float $time;

	/**
	 * @var array<string, mixed>|null
	 */
	public ?array $before;

	/**
	 * @param array<string, mixed>|null $before
	 */
	public function __construct( Watched $watched, int $site_id, int $id, ?array $before, float $time ) {
		$this->watched = $watched;
		$this->site_id = $site_id;
		$this->id      = $id;
		$this->before  = $before;
		$this->time    = $time;
	}

	public static function key( Watched $watched, int $site_id, int $id ): string {
		return $watched::NAME . ":$site_id:$id";
	}
}
