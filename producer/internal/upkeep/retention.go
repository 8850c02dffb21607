package upkeep

import (
	"context"
	"time"

	"github.com/hookqueue/hookqueue/shared/loop"
	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

// A row outlives its retention by a tenth of that, within these bounds: created_at counts in seconds,
// and ten minutes' rows are deleted in a moment.
const (
	shortestRetentionPause = time.Second
	longestRetentionPause  = 10 * time.Minute
)

// Retention deletes what is older than Keep.
type Retention struct {
	Store *store.Store
	Keep  time.Duration
}

// Pass deletes the finished rows that are too old, and then the events that have no row left.
func (r Retention) Pass(ctx context.Context) (time.Duration, error) {
	now, err := r.Store.Now(ctx)
	if err != nil {
		return 0, err
	}
	before := now.Add(-r.Keep).Truncate(time.Second)
	for _, status := range []webhook.Status{webhook.Completed, webhook.Failed} {
		if err := r.expire(ctx, store.Scope{Status: status, Until: before}); err != nil {
			return 0, err
		}
	}
	err = r.Store.EachEventBatch(ctx, func(ids []int64) (bool, error) {
		defer rest(ctx, time.Now())
		return r.Store.ExpireEvents(ctx, ids, before)
	})
	return min(max(r.Keep/10, shortestRetentionPause), longestRetentionPause), err
}

func (r Retention) expire(ctx context.Context, scope store.Scope) error {
	for after := (store.Position{}); ; {
		began := time.Now()
		page, err := r.Store.Walk(ctx, scope, after, store.Batch)
		if err != nil {
			return err
		}
		if _, err := r.Store.Expire(ctx, store.PositionIDs(page)); err != nil || len(page) < store.Batch {
			return err
		}
		after = page[len(page)-1]
		rest(ctx, began)
	}
}

// rest leaves the database to delivery for as long as a batch has had it.
func rest(ctx context.Context, began time.Time) { _ = loop.Sleep(ctx, time.Since(began)) }
