package store

import (
	"context"
	"errors"
	"time"

	"github.com/hookqueue/hookqueue/shared/webhook"
)

// CountCap is where Count stops, so that it stays quick on a table of any size.
const CountCap = 100_000

// Consumer is a process that is taking messages.
type Consumer struct {
	ID          int64
	Host        string
	Version     string
	Concurrency int
	InFlight    int
	StartedAt   time.Time
}

// Beat says that a consumer is live, and will say so again within the given time.
func (s *Store) Beat(ctx context.Context, c Consumer, within time.Duration) error {
	known, err := s.exec(ctx, "UPDATE {consumers} SET in_flight = ?, live_until = "+fromNow(within)+" WHERE id = ?", c.InFlight, c.ID)
	if err == nil && known == 0 {
		_, err = s.exec(ctx, "INSERT INTO {consumers} (id, host, version, concurrency, started_ms, live_until) VALUES (?, ?, ?, ?, ?, "+fromNow(within)+")",
			c.ID, c.Host, c.Version, c.Concurrency, millis(c.StartedAt))
	}
	return err
}

// Leave says that a consumer has stopped.
func (s *Store) Leave(ctx context.Context, consumerID int64) error {
	_, err := s.exec(ctx, "DELETE FROM {consumers} WHERE id = ?", consumerID)
	return err
}

// Consumers lists the live ones.
func (s *Store) Consumers(ctx context.Context) ([]Consumer, error) {
	return collect(ctx, s, s.reader, func(c *Consumer) []any {
		return []any{&c.ID, &c.Host, &c.Version, &c.Concurrency, &c.InFlight, moment{&c.StartedAt}}
	}, "SELECT id, host, version, concurrency, in_flight, started_ms FROM {consumers} WHERE live_until > {ms} ORDER BY started_ms")
}

// Tally is the attempts of one minute.
type Tally struct {
	Minute    time.Time
	Delivered int64
	Failed    int64
}

// AddTally adds to a minute's counts. In one transaction, two consumers' statements would deadlock over the row.
func (s *Store) AddTally(ctx context.Context, t Tally) error {
	if _, err := s.exec(ctx, "{insert_ignore} INTO {stats} (minute_ms) VALUES (?)", millis(t.Minute)); err != nil {
		return err
	}
	_, err := s.exec(ctx, "UPDATE {stats} SET delivered = delivered + ?, failed = failed + ? WHERE minute_ms = ?", t.Delivered, t.Failed, millis(t.Minute))
	return err
}

// Tallies lists the minutes since a time that had any attempt.
func (s *Store) Tallies(ctx context.Context, since time.Time) ([]Tally, error) {
	return collect(ctx, s, s.reader, func(t *Tally) []any { return []any{moment{&t.Minute}, &t.Delivered, &t.Failed} },
		"SELECT minute_ms, delivered, failed FROM {stats} WHERE minute_ms >= ? ORDER BY minute_ms", millis(since))
}

// Tidy forgets consumers that died and tallies older than a week.
func (s *Store) Tidy(ctx context.Context) error {
	_, consumers := s.exec(ctx, "DELETE FROM {consumers} WHERE live_until < "+fromNow(-time.Hour))
	_, tallies := s.exec(ctx, "DELETE FROM {stats} WHERE minute_ms < "+fromNow(-7*24*time.Hour))
	return errors.Join(consumers, tallies)
}

// Count is how many rows have a status, up to CountCap. Like Processing, it may count a change that is not committed yet.
func (s *Store) Count(ctx context.Context, status webhook.Status) (int, error) {
	return one(ctx, s, s.glancer, scalar[int], "SELECT COUNT(*) FROM (SELECT 1 FROM {queue} {by_status} WHERE status = ? LIMIT ?) counted", status, CountCap)
}

// OpenBreakers is how many destinations are down.
func (s *Store) OpenBreakers(ctx context.Context) (int, error) {
	return one(ctx, s, s.reader, scalar[int], "SELECT COUNT(*) FROM {destinations} {by_visit} WHERE visit_at > 0 AND down_since <> 0")
}
