package store

import (
	"context"
	"time"
)

// Waiting is a pending row as the patrol sees it.
type Waiting struct {
	Candidate
	Parked      bool
	Due         bool
	DueSince    time.Time
	OrderingKey string
	EventType   string
}

// Waiting reads those of the rows that are pending and sorted.
func (s *Store) Waiting(ctx context.Context, ids []int64) ([]Waiting, error) {
	return collect(ctx, s, s.reader, func(w *Waiting) []any {
		return append(candidateFields(&w.Candidate), &w.Parked, &w.Due, moment{&w.DueSince}, &w.OrderingKey, &w.EventType)
	}, "SELECT "+candidateColumns+", "+wasEdited+" OR (line <> 0) <> "+isKeyed+", parked, "+isDue+", due_since, COALESCE(ordering_key, ''), COALESCE(event_type, '')"+
		" FROM {queue} {by_id} WHERE id IN "+list(ids)+" AND status = 'pending' AND destination <> 0")
}

// Now is the database's clock, which is the cluster's.
func (s *Store) Now(ctx context.Context) (time.Time, error) {
	return one(ctx, s, s.reader, func(t *time.Time) []any { return []any{moment{t}} }, "SELECT {ms}")
}
