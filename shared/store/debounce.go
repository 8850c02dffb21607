package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"slices"

	"github.com/hookqueue/hookqueue/shared/batch"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

// debouncing is the value of parked for a row that waits for newer ones. Its next_attempt_at is when its wait would end.
//
// Such rows of one endpoint, or of one ordering key there, are a burst. When the wait of any of them ends,
// the newest goes, and the others are merged.
const debouncing = 2

// burstPage is how many rows are merged before looking again: far more than the two of each burst that stay to the end.
const burstPage = 20 * Batch

var selectDebounced = define("selectDebounced", `
	SELECT DISTINCT destination FROM {queue} {by_due} WHERE status = 'pending' AND parked = 2 AND {due}`)

// Debounced lists the endpoints that have a burst whose wait is over.
func (s *Store) Debounced(ctx context.Context) ([]webhook.DestinationID, error) {
	return collect(ctx, s, s.reader, scalar[webhook.DestinationID], s.bind(selectDebounced, nil))
}

// burst is known by its ordering key, or by none. Its first row is the oldest whose wait is over.
type burst struct {
	key           string
	first, newest int64
}

func burstNewest(b burst) int64 { return b.newest }

var selectBursts = define("selectBursts", `
	SELECT burst, MIN(CASE WHEN is_due THEN id END), MAX(id) FROM (
		SELECT id, {due} AS is_due, CASE WHEN :by_key THEN COALESCE(ordering_key, '') ELSE '' END AS burst FROM {queue} {by_due}
		WHERE status = 'pending' AND parked = 2 AND destination = :destination AND id NOT IN (:aside)) waiting
	GROUP BY burst HAVING MAX(is_due) LIMIT :limit`)

// EndBursts takes up to a Batch of an endpoint's bursts whose wait is over, and lets out the newest row of each.
// It says how many bursts it took.
func (s *Store) EndBursts(ctx context.Context, e webhook.Endpoint) (int, error) {
	id, byKey := webhook.DestinationID(e.ID), e.Rules.DebounceBy == webhook.ByOrderingKey
	named := args{"destination": id, "by_key": byKey, "aside": s.aside.resting("queue"), "limit": Batch}
	bursts, err := collect(ctx, s, s.reader, func(b *burst) []any { return []any{&b.key, &b.first, &b.newest} }, s.bind(selectBursts, named))
	for more := len(bursts) > 0; more && err == nil; {
		more, err = s.mergeMiddles(ctx, e, bursts)
	}
	if err == nil {
		defer s.noteDue(id)
		err = s.releaseNewest(ctx, bursts)
	}
	return len(bursts), unlessOvertaken(err)
}

// unlessOvertaken drops the error of a step that the next pass will take afresh.
func unlessOvertaken(err error) error {
	if errors.Is(err, errOvertaken) {
		return nil
	}
	return err
}

var (
	selectInBursts = define("selectInBursts", `
	SELECT {candidate}, {edited}, CASE WHEN :by_key THEN COALESCE(ordering_key, '') ELSE '' END FROM {queue} {by_due}
	WHERE status = 'pending' AND parked = 2 AND destination = :destination AND id <= :newest AND id NOT IN (:aside)
		AND (NOT :by_key OR COALESCE(ordering_key, '') IN (:keys))
	LIMIT :limit`)

	mergeIfDebouncing = define("mergeIfDebouncing", `
	UPDATE {queue} {by_id} SET status = 'completed', reason = 'merged', next_attempt_at = NULL,
		destination = 0, line = -ABS(line), parked = 0
	WHERE id IN (:ids) AND status = 'pending' AND parked = 2`)
)

// mergeMiddles merges a page of the rows between a burst's first and its newest.
// A row leaves its burst if SQL has changed it, or if the endpoint's rules would no longer merge it.
func (s *Store) mergeMiddles(ctx context.Context, e webhook.Endpoint, bursts []burst) (more bool, err error) {
	byKey := e.Rules.DebounceBy == webhook.ByOrderingKey
	type row struct {
		Candidate
		burst string
	}
	rows, err := collect(ctx, s, s.reader, func(r *row) []any { return append(candidateFields(&r.Candidate), &r.burst) },
		s.bind(selectInBursts, args{
			"destination": e.ID, "by_key": byKey, "keys": batch.Map(bursts, func(b burst) key { return key(b.key) }),
			"newest": slices.Max(batch.Map(bursts, burstNewest)), "aside": s.aside.resting("queue"), "limit": burstPage,
		}))
	if err != nil {
		return false, err
	}
	var changed, middles []int64
	byBurst := batch.Group(bursts, func(b burst) string { return b.key })
	for _, r := range rows {
		b := byBurst[r.burst]
		switch {
		case r.Changed(), e.Rules.DebounceFor(r.burst) == 0:
			changed = append(changed, r.ID)
		case len(b) > 0 && r.ID < b[0].newest && r.ID != b[0].first:
			middles = append(middles, r.ID)
		}
	}
	if len(changed) > 0 {
		return false, cmp.Or(s.Unsort(ctx, changed), errOvertaken) // If the newest is among them, none may be merged into it.
	}
	merged, err := s.updateBySize(ctx, Debouncing, mergeIfDebouncing, middles, nil)
	return len(rows) == burstPage && merged > 0, err
}

var releaseIfDebouncing = define("releaseIfDebouncing", `
	UPDATE {queue} {by_id} SET parked = {keyed}, planned_at = CURRENT_TIMESTAMP, next_attempt_at = CURRENT_TIMESTAMP, due_since = {now}
	WHERE id IN (:ids) AND status = 'pending' AND parked = 2`)

// releaseNewest merges each burst's first row and releases its newest, in one commit and only if both still wait.
// So if two producers end the same burst, one row goes. If the two cannot be written, the first is set aside.
func (s *Store) releaseNewest(ctx context.Context, bursts []burst) error {
	var firsts, newest []int64
	newestOf := map[int64]int64{}
	for _, b := range bursts {
		firsts, newest, newestOf[b.first] = append(firsts, b.first), append(newest, b.newest), b.newest
	}
	release := func(firsts []int64) error {
		going := batch.Map(firsts, func(id int64) int64 { return newestOf[id] })
		merging := batch.Keep(firsts, func(id int64) bool { return newestOf[id] != id })
		return unlessOvertaken(s.transact(ctx, func(tx *sql.Tx) error {
			merged, err := s.execOn(ctx, tx, s.bind(mergeIfDebouncing, args{"ids": merging}))
			if err != nil {
				return err
			}
			released, err := s.execOn(ctx, tx, s.bind(releaseIfDebouncing, args{"ids": going}))
			if err == nil && merged+released < len(merging)+len(going) {
				return errOvertaken
			}
			return err
		}))
	}
	keys, err := s.bySize(ctx, firsts, func(ids []int64) error {
		_, err := s.take(ctx, Debouncing, ids, release)
		return err
	})
	if err != nil {
		return err
	}
	released, err := collect(ctx, s, s.reader, sizedRowFields, s.bind(selectSizes, args{"ids": newest}))
	return cmp.Or(err, s.advanceKeys(ctx, append(keys, batch.Map(released, func(r sizedRow) key { return r.key })...)))
}
