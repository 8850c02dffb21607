<?php

declare( strict_types = 1 );

namespace Hookqueue\Events;

use Hookqueue\Database\Fresh_Cache;
use Hookqueue\Database\Write;

/**
 * Something that is read before a request changes it, and again when the request ends.
 */
abstract class Watched {

	public const NAME = '';

	/**
	 * Whether the site sends any event that a change of these could give.
	 */
	abstract public function is_wanted(): bool;

	/**
	 * @return int[] Those that the statement may change.
	 */
	abstract public function touched( Write $write ): array;

	/**
	 * Call it within Fresh_Cache::read().
	 *
	 * @param int[] $ids
	 * @return array<int, array<string, mixed>|null> By id. One that is gone or of no interest is null, or left out.
	 */
	abstract public function states( array $ids ): array;

	/**
	 * @param int[] $ids
	 * @return array<int, array<string, mixed>|null> Their states just before they change.
	 */
	public function former_states( array $ids ): array {
		return Fresh_Cache::read( fn(): array => $this->states( $ids ) );
	}

	/**
	 * Whether the row that the statement inserts is a new one of these.
	 */
	public function is_created_by( Write $write ): bool {
		return false;
	}
}
