package store

import (
	"context"
	"time"
)

// Tally is the attempts of one minute.
type Tally struct {
	Minute    time.Time
	Delivered int64
	Failed    int64
}

var (
	addTally = define("addTally", `
	INSERT INTO {stats} (minute_ms, delivered, failed) VALUES (:minute, :delivered, :failed)
	ON DUPLICATE KEY UPDATE delivered = delivered + :delivered, failed = failed + :failed`).butOnSQLite(`
	INSERT INTO {stats} (minute_ms, delivered, failed) VALUES (:minute, :delivered, :failed)
	ON CONFLICT DO UPDATE SET delivered = delivered + :delivered, failed = failed + :failed`)

	selectTallies = define("selectTallies", `SELECT minute_ms, delivered, failed FROM {stats} WHERE minute_ms >= :since ORDER BY minute_ms`)
)

// AddTally adds to a minute's counts.
func (s *Store) AddTally(ctx context.Context, t Tally) error {
	_, err := s.exec(ctx, s.bind(addTally, args{"minute": millis(t.Minute), "delivered": t.Delivered, "failed": t.Failed}))
	return err
}

// Tallies lists the minutes since a time that had any attempt.
func (s *Store) Tallies(ctx context.Context, since time.Time) ([]Tally, error) {
	return collect(ctx, s, s.reader, func(t *Tally) []any { return []any{moment{&t.Minute}, &t.Delivered, &t.Failed} },
		s.bind(selectTallies, args{"since": millis(since)}))
}
