package store

import "context"

// Work is what there is for a producer to do.
type Work struct{ Unfinished, Unsorted, Waiting, Events, Visits bool }

// Work reads at most one index entry for each answer.
func (s *Store) Work(ctx context.Context) (Work, error) {
	return one(ctx, s, s.reader, func(w *Work) []any { return []any{&w.Unfinished, &w.Unsorted, &w.Waiting, &w.Events, &w.Visits} }, `SELECT
		EXISTS (SELECT 1 FROM {queue} {by_due} WHERE status IS NULL OR status IN ('', 'pending', 'processing')),
		EXISTS (SELECT 1 FROM {queue} {by_due} WHERE status = 'pending' AND parked = 0 AND destination = 0),
		EXISTS (SELECT 1 FROM {queue} {by_due} WHERE status = 'pending' AND parked = 0 AND destination > 0),
		EXISTS (SELECT 1 FROM {events} {by_event_status} WHERE status = 'pending'),
		EXISTS (SELECT 1 FROM {destinations} {by_visit} WHERE visit_at BETWEEN 1 AND {ms})`)
}
