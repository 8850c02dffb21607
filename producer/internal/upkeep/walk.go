package upkeep

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/sirupsen/logrus"

	"github.com/hookqueue/hookqueue/shared/batch"
	"github.com/hookqueue/hookqueue/shared/retry"
	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/telemetry"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

// stepRest is how many polls lie between two steps that find nothing. By default, a million rows then take half an hour.
const stepRest = 4

// walk goes through the pending rows, a Batch at each step and then from the start again, for what no index can find.
type walk struct {
	policy              retry.Policy
	log                 logrus.FieldLogger
	store               *store.Store
	stepRest, roundRest time.Duration

	after     store.Position
	notBefore time.Time
}

// findings are what a step of the walk has to do.
type findings struct {
	changed   []int64      // by SQL, while they were not about to go
	orphaned  []int64      // their endpoint was deleted
	outlasted []int64      // an outage has held them for the whole schedule's time
	parked    []store.Line // their turn may have come unnoticed
	notices   []webhook.Notice
}

// step rests unless it has found much, since each takes several queries, and some hosts limit their number.
func (w *walk) step(ctx context.Context) (int, error) {
	began := time.Now()
	if began.Before(w.notBefore) {
		return 0, nil
	}
	mended, err := w.mendNextPage(ctx)
	switch {
	case mended >= store.Batch:
	case w.after == store.Position{}:
		w.notBefore = began.Add(max(w.roundRest, w.stepRest))
	default:
		w.notBefore = began.Add(w.stepRest)
	}
	return mended, err
}

func (w *walk) mendNextPage(ctx context.Context) (int, error) {
	page, err := w.store.Walk(ctx, store.Scope{Status: webhook.Pending}, w.after, store.Batch)
	if err != nil {
		return 0, err
	}
	w.after = store.Position{}
	if len(page) == store.Batch {
		w.after = page[len(page)-1]
	}
	rows, err := w.store.Waiting(ctx, store.PositionIDs(page))
	if err != nil || len(rows) == 0 {
		return 0, err
	}
	destinations, err := w.store.Destinations(ctx, batch.Map(rows, func(r store.Waiting) webhook.DestinationID { return r.Destination }))
	if err != nil {
		return 0, err
	}
	now, err := w.store.Now(ctx)
	if err != nil {
		return 0, err
	}
	return w.mend(ctx, examine(rows, destinations, w.policy, now))
}

func examine(rows []store.Waiting, destinations store.Destinations, policy retry.Policy, now time.Time) (found findings) {
	notices := map[webhook.DestinationID]webhook.Notice{}
	for _, row := range rows {
		switch d := destinations[row.Destination]; {
		case row.Changed():
			found.changed = append(found.changed, row.ID)
		case d.Deleted():
			found.orphaned = append(found.orphaned, row.ID)
		case row.Due && policy.For(d).Schedule.Outlasted(d, row.DueSince, row.Attempts, now):
			found.outlasted = append(found.outlasted, row.ID)
			if !webhook.IsEngineEvent(row.EventType) {
				notices[d.ID] = webhook.FailureNotice(d, row.ID, webhook.DestinationDown, now)
			}
		case row.Parked:
			found.parked = append(found.parked, row.Line)
		}
	}
	found.notices = slices.Collect(maps.Values(notices))
	return found
}

func (w *walk) mend(ctx context.Context, found findings) (mended int, err error) {
	if err := w.store.Unsort(ctx, found.changed); err != nil {
		return 0, err
	}
	for reason, ids := range map[webhook.Reason][]int64{webhook.EndpointDeleted: found.orphaned, webhook.DestinationDown: found.outlasted} {
		failed, err := w.store.Fail(ctx, ids, reason)
		if err != nil {
			return 0, err
		}
		if failed > 0 {
			telemetry.ReportUnattempted(w.log, ids[0], failed, reason)
		}
		mended += failed
	}
	_ = w.store.Announce(ctx, found.notices) // The engine's own events are best effort.
	_, err = w.store.Advance(ctx, found.parked)
	return mended, err
}
