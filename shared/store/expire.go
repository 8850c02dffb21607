package store

import (
	"context"
	"database/sql"
	"time"

	"github.com/hookqueue/hookqueue/shared/batch"
)

var lockToExpire = define("lockToExpire", `
	SELECT id FROM {queue} {by_id} WHERE id IN (:ids) AND status IN ('completed', 'failed') {for_update}`)

// Expire deletes those of the rows that are finished, with their attempts, and says how many.
// A row that cannot be deleted is left for the next time.
func (s *Store) Expire(ctx context.Context, ids []int64) (expired int, err error) {
	expire := func(ids []int64) error {
		var finished []int64
		err := s.transact(ctx, func(tx *sql.Tx) (err error) {
			if finished, err = collect(ctx, s, tx, scalar[int64], s.bind(lockToExpire, args{"ids": ids})); err != nil || len(finished) == 0 {
				return err
			}
			return s.execAll(ctx, tx, s.bind(deleteAttempts, args{"ids": finished}), s.bind(deleteWebhooks, args{"ids": finished}))
		})
		if err == nil {
			expired += len(finished)
		}
		return err
	}
	_, err = s.bySize(ctx, ids, func(ids []int64) error {
		_, err := s.isolate(ctx, "queue", ids, expire)
		return err
	})
	return expired, err
}

var selectEventsAfter = define("selectEventsAfter", `SELECT id FROM {events} WHERE id > :after ORDER BY id LIMIT :limit`)

// EachEventBatch visits the ids of the events from the oldest, while visit asks for more.
func (s *Store) EachEventBatch(ctx context.Context, visit func(ids []int64) (more bool, err error)) error {
	for after := int64(0); ; {
		ids, err := s.EventsAfter(ctx, after)
		if err != nil || len(ids) == 0 {
			return err
		}
		if more, err := visit(ids); err != nil || !more {
			return err
		}
		after = ids[len(ids)-1]
	}
}

// EventsAfter pages through the ids of the events, oldest first.
func (s *Store) EventsAfter(ctx context.Context, after int64) ([]int64, error) {
	return collect(ctx, s, s.searcher, scalar[int64], s.bind(selectEventsAfter, args{"after": after, "limit": Batch}))
}

var selectOldEvents = define("selectOldEvents", `
	SELECT id, status NOT IN ('pending', 'fanning_out') AND NOT EXISTS (SELECT 1 FROM {queue} q {by_event} WHERE q.event_id = e.id)
	FROM {events} e {by_id} WHERE id IN (:ids) AND created_at < :before`)

// ExpireEvents deletes those of the events that are older than a time and have no webhook left.
// It reports whether any of them was that old.
func (s *Store) ExpireEvents(ctx context.Context, ids []int64, before time.Time) (bool, error) {
	old, err := collect(ctx, s, s.searcher, pair[int64], s.bind(selectOldEvents, args{"ids": ids, "before": timestamp(before)}))
	if err != nil || len(old) == 0 {
		return false, err
	}
	spent := batch.Keep(old, func(r [2]int64) bool { return r[1] != 0 })
	_, err = s.isolate(ctx, "events", batch.Map(spent, first), s.updater(ctx, deleteEvents, nil, new(int)))
	return true, err
}
