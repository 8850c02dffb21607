package relay

import (
	"context"
	"slices"
	"time"

	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/telemetry"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

// sort gives a destination to the rows that SQL has inserted or changed.
// During a bulk INSERT it takes the newest too, so that a row behind a million others need not wait for them.
func (r *Relay) sort(ctx context.Context) (time.Duration, error) {
	for _, page := range []struct {
		newest bool
		size   int
	}{{false, 4 * store.Batch}, {true, store.Batch}} {
		rows, err := r.store.Unsorted(ctx, page.newest, page.size)
		for chunk := range slices.Chunk(rows, store.Batch) {
			if err == nil {
				err = r.sortRows(ctx, chunk)
			}
		}
		if err != nil || len(rows) < page.size {
			return untilWoken, err
		}
	}
	return 0, nil
}

func (r *Relay) sortRows(ctx context.Context, rows []store.Unsorted) error {
	var (
		sorted         []store.Unsorted
		invalid, keyed []int64
		free           []webhook.DestinationID
	)
	for _, row := range rows {
		var err error
		if _, row.Destination, err = row.Resolve(); err != nil {
			invalid = append(invalid, row.ID)
			continue
		}
		if sorted = append(sorted, row); row.Keyed {
			keyed = append(keyed, row.ID)
		} else {
			free = append(free, row.Destination)
		}
	}
	if err := r.fail(ctx, invalid, webhook.InvalidURL); err != nil {
		return err
	}
	if len(invalid) > 0 {
		_ = r.store.Announce(ctx, []webhook.Notice{webhook.FailureNotice(webhook.Destination{}, invalid[0], webhook.InvalidURL, time.Now())})
	}
	if err := r.store.Sort(ctx, sorted); err != nil {
		return err
	}
	r.NoteDue(free...)
	return r.Advance(ctx, keyed)
}

// fail ends pending rows without an attempt.
func (r *Relay) fail(ctx context.Context, ids []int64, reason webhook.Reason) error {
	failed, err := r.store.Fail(ctx, ids, reason)
	if failed > 0 {
		telemetry.Failures.WithLabelValues(string(reason)).Add(float64(failed))
		r.log.WithField("id", ids[0]).WithField("count", failed).WithField("reason", reason).Warn("failed without an attempt")
	}
	return err
}
