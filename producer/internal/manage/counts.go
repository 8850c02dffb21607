package manage

import (
	"context"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/hookqueue/hookqueue/shared/webhook"
)

// A count is reused for this long for each row in it: five seconds at the cap, and next to no time when it is small.
// So counting takes about a hundredth of the database's time, however many people watch.
const countLifePerRow = 50 * time.Microsecond

// countCache reads one count at a time.
type countCache struct {
	turn   *semaphore.Weighted
	counts map[webhook.Status]count
}

type count struct {
	rows  int
	until time.Time
}

func newCountCache() *countCache {
	return &countCache{turn: semaphore.NewWeighted(1), counts: map[webhook.Status]count{}}
}

func (c *countCache) get(ctx context.Context, status webhook.Status, read func(context.Context, webhook.Status) (int, error)) (int, error) {
	if err := c.turn.Acquire(ctx, 1); err != nil {
		return 0, err
	}
	defer c.turn.Release(1)
	if known := c.counts[status]; time.Now().Before(known.until) {
		return known.rows, nil
	}
	began := time.Now()
	rows, err := read(ctx, status)
	if err == nil {
		c.counts[status] = count{rows, began.Add(time.Duration(rows) * countLifePerRow)}
	}
	return rows, err
}
