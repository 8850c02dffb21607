package store

import (
	"context"
	"database/sql"
	"time"
)

// Erase deletes rows whatever their status, with their attempts and the events they came from, and says how many.
func (s *Store) Erase(ctx context.Context, ids []int64) (int, error) {
	return s.bySize(ctx, ids, func(ids []int64) (int, error) { return s.delete(ctx, ids, true) })
}

// Expire deletes those of the rows that are finished, with their attempts, and says how many.
func (s *Store) Expire(ctx context.Context, ids []int64) (int, error) {
	return s.bySize(ctx, ids, func(ids []int64) (int, error) { return s.delete(ctx, ids, false) })
}

func (s *Store) delete(ctx context.Context, ids []int64, erase bool) (deleted int, err error) {
	guard := " AND status IN ('completed', 'failed')"
	if erase {
		guard = ""
	}
	err = s.transact(ctx, func(tx *sql.Tx) error {
		rows, err := collect(ctx, s, tx, func(r *[2]int64) []any { return []any{&r[0], &r[1]} },
			"SELECT id, COALESCE(event_id, 0) FROM {queue} {by_id} WHERE id IN "+list(ids)+guard+" {for_update}")
		if deleted = len(rows); err != nil || deleted == 0 {
			return err
		}
		rowIDs := listOf(rows, func(r [2]int64) int64 { return r[0] })
		if _, err := s.execOn(ctx, tx, "DELETE FROM {attempts} WHERE queue_id IN "+rowIDs); err != nil {
			return err
		}
		if erase {
			if _, err := s.execOn(ctx, tx, s.deleteByID("{events}", listOf(rows, func(r [2]int64) int64 { return r[1] }))); err != nil {
				return err
			}
		}
		_, err = s.execOn(ctx, tx, s.deleteByID("{queue}", rowIDs))
		return err
	})
	return deleted, err
}

// deleteByID forces the primary key, since a DELETE that scans a small table locks it against INSERTs.
// MySQL takes the hint only in its syntax for several tables.
func (s *Store) deleteByID(table, ids string) string {
	if s.cfg.MySQL == nil {
		return "DELETE FROM " + table + " WHERE id IN " + ids
	}
	return "DELETE t FROM " + table + " t {by_id} WHERE id IN " + ids
}

// EventsAfter pages through the ids of the events, oldest first.
func (s *Store) EventsAfter(ctx context.Context, after int64) ([]int64, error) {
	return collect(ctx, s, s.walker, scalar[int64], "SELECT id FROM {events} WHERE id > ? ORDER BY id LIMIT ?", after, Batch)
}

// EraseEvents deletes those of the events that the search matches, and says how many.
func (s *Store) EraseEvents(ctx context.Context, ids []int64, search Search) (int, error) {
	where, args := "", []any{}
	and := func(condition string, values ...any) { where, args = where+" AND "+condition, append(args, values...) }
	if search.EventType != "" {
		and("type = ?", search.EventType)
	}
	if !search.Since.IsZero() {
		and("created_at >= ?", timestamp(search.Since))
	}
	if !search.Until.IsZero() {
		and("created_at < ?", timestamp(search.Until.Add(time.Second-1)))
	}
	for _, field := range search.Fields {
		and(s.dialect.fieldIs, field.Path, field.Value)
	}
	return s.deleteEvents(ctx, ids, where, args...)
}

// ExpireEvents deletes those of the events that are older than a time and have no webhook left.
// It reports whether any of them was that old.
func (s *Store) ExpireEvents(ctx context.Context, ids []int64, before time.Time) (bool, error) {
	old, err := collect(ctx, s, s.walker, scalar[int64], "SELECT id FROM {events} WHERE id IN "+list(ids)+" AND created_at < ?", timestamp(before))
	if err != nil || len(old) == 0 {
		return false, err
	}
	_, err = s.deleteEvents(ctx, old, " AND status <> 'pending' AND NOT EXISTS (SELECT 1 FROM {queue} q {by_event} WHERE q.event_id = e.id)")
	return true, err
}

func (s *Store) deleteEvents(ctx context.Context, ids []int64, where string, args ...any) (int, error) {
	ids, err := collect(ctx, s, s.walker, scalar[int64], "SELECT id FROM {events} e {by_id} WHERE id IN "+list(ids)+where, args...)
	if err != nil || len(ids) == 0 {
		return 0, err
	}
	return s.exec(ctx, s.deleteByID("{events}", list(ids)))
}
