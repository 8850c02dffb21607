package manage

import (
	"context"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

// A count is reused for this long for each row in it: five seconds at the cap, and next to no time when it is small.
// So counting takes about a hundredth of the database's time, however many people watch.
const countLifePerRow = 50 * time.Microsecond

// countCache reads one count at a time.
type countCache struct {
	turn   *semaphore.Weighted
	counts map[counted]count
}

type counted struct {
	within store.Within
	status webhook.Status
}

type count struct {
	rows  int
	until time.Time
}

func newCountCache() *countCache {
	return &countCache{turn: semaphore.NewWeighted(1), counts: map[counted]count{}}
}

func (c *countCache) get(
	ctx context.Context, what counted, read func(context.Context, store.Within, webhook.Status) (int, error),
) (int, error) {
	if err := c.turn.Acquire(ctx, 1); err != nil {
		return 0, err
	}
	defer c.turn.Release(1)
	if known := c.counts[what]; time.Now().Before(known.until) {
		return known.rows, nil
	}
	began := time.Now()
	rows, err := read(ctx, what.within, what.status)
	if err == nil {
		c.counts[what] = count{rows, began.Add(time.Duration(rows) * countLifePerRow)}
	}
	return rows, err
}
