package relay

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/hookqueue/hookqueue/shared/batch"
	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

// patrol walks through the pending rows at about a hundredth of the database's time, for what no index can find:
// edits by SQL to rows that are not about to go, rows that an outage has held for too long, and lines whose head is gone.
type patrol struct {
	*Relay
	after store.Position
}

func (p *patrol) pass(ctx context.Context) (time.Duration, error) {
	if !p.unfinished.Load() {
		return time.Second, nil
	}
	started := time.Now()
	page, err := p.store.Walk(ctx, store.Scope{Status: webhook.Pending}, p.after, store.Batch)
	if err == nil && len(page) > 0 {
		err = p.inspect(ctx, batch.Map(page, func(at store.Position) int64 { return at.ID }))
	}
	if err != nil {
		return 0, err
	}
	if len(page) < store.Batch {
		p.after = store.Position{}
		return time.Second, nil
	}
	p.after = page[len(page)-1]
	return min(100*time.Since(started), time.Second), nil
}

func (p *patrol) inspect(ctx context.Context, ids []int64) error {
	rows, err := p.store.Waiting(ctx, ids)
	if err != nil || len(rows) == 0 {
		return err
	}
	destinations, err := p.store.Destinations(ctx, batch.Map(rows, func(w store.Waiting) webhook.DestinationID { return w.Destination }))
	if err != nil {
		return err
	}
	now, err := p.store.Now(ctx)
	if err != nil {
		return err
	}
	type line struct {
		key         string
		destination webhook.DestinationID
	}
	var (
		changed, orphaned, outlasted []int64
		lines                        = map[line]int64{}
		notices                      = map[webhook.DestinationID]webhook.Notice{}
	)
	for _, row := range rows {
		switch d := destinations[row.Destination]; {
		case wasChanged(row.Candidate):
			changed = append(changed, row.ID)
		case d.Deleted():
			orphaned = append(orphaned, row.ID)
		case row.Due && p.cfg.RetryDelays.Outlasted(d, row.DueSince, row.Attempts, now):
			if outlasted = append(outlasted, row.ID); !webhook.IsEngineEvent(row.EventType) {
				notices[d.ID] = webhook.FailureNotice(d, row.ID, webhook.DestinationDown, now)
			}
		case row.Parked:
			lines[line{row.OrderingKey, row.Destination}] = row.ID
		}
	}
	return errors.Join(
		p.store.Unsort(ctx, changed),
		p.fail(ctx, orphaned, webhook.EndpointDeleted),
		p.fail(ctx, outlasted, webhook.DestinationDown),
		p.store.Announce(ctx, slices.Collect(maps.Values(notices))),
		p.Advance(ctx, slices.Collect(maps.Values(lines))),
	)
}
