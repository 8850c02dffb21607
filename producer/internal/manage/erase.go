package manage

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/wire"
)

// amongEvents starts the cursor of an erasure that is through with the webhooks. No other cursor has a dot.
const amongEvents = "events."

// Erase deletes the webhooks that pass the filter, whatever their status, with their attempts. An event goes with the last
// of its webhooks, or if it passes the filter itself.
func (m *Manager) Erase(ctx context.Context, caller Caller, ask wire.Bulk) (receipt wire.Erasure, err error) {
	if err := caller.Require(ScopeAdmin); err != nil {
		return receipt, err
	}
	if ask.MaxID != 0 {
		return receipt, refuse(Invalid, "max_id", "does not apply to events, so they would not be erased; use until instead")
	}
	var pastWebhooks bool
	ask.Cursor, pastWebhooks = strings.CutPrefix(ask.Cursor, amongEvents)
	search, after, err := parseNarrowFilter(ask.Filter, `would erase everything; give one such as {"value": "ana@example.com"}`)
	if err != nil {
		return receipt, err
	}
	e := erasure{Manager: m, caller: caller, dryRun: ask.DryRun, deadline: time.Now().Add(bulkTime)}
	if e.search, err = caller.confine(search); err != nil {
		return receipt, err
	}
	if !pastWebhooks {
		receipt.NextCursor, err = e.webhooks(ctx, after)
		after = store.Position{}
	}
	eventsCanMatch := search.Status == "" && search.EndpointID == 0 && search.OfWebhooks == (store.OfWebhooks{})
	if err == nil && receipt.NextCursor == "" && eventsCanMatch {
		receipt.NextCursor, err = e.events(ctx, after)
	}
	if err == nil && !ask.DryRun {
		err = m.store.Scrub(ctx)
	}
	if errors.Is(err, store.ErrStillInLog) {
		err = refuse(NotNow, "filter", "matches nothing any more, but %v; repeat the request", err)
	}
	receipt.Count, receipt.Attempts, receipt.Events = e.total.Webhooks, e.total.Attempts, e.total.Events
	return receipt, cmp.Or(err, e.left.refusal(receipt.Count, "erased"))
}

// erasure is one request's part of the work. Its search is over the webhooks.
type erasure struct {
	*Manager
	caller   Caller
	search   store.Search
	dryRun   bool
	deadline time.Time

	total store.Erased
	left  leftOut
}

func (e *erasure) webhooks(ctx context.Context, after store.Position) (cursor string, err error) {
	return e.over(ctx, e.search, after, func(ids []int64) (store.Erased, error) {
		if e.dryRun {
			return e.store.WouldErase(ctx, e.search, ids)
		}
		return e.store.Erase(ctx, ids)
	})
}

func (e *erasure) events(ctx context.Context, after store.Position) (cursor string, err error) {
	ofEvents := e.search
	ofEvents.Events = true
	cursor, err = e.over(ctx, ofEvents, after, func(ids []int64) (store.Erased, error) {
		if e.dryRun {
			return e.store.WouldEraseEvents(ctx, e.search, ids)
		}
		return e.store.EraseEvents(ctx, ids)
	})
	if cursor != "" {
		cursor = amongEvents + cursor
	}
	return cursor, err
}

func (e *erasure) over(
	ctx context.Context, search store.Search, after store.Position, erase func([]int64) (store.Erased, error),
) (string, error) {
	budget := max(time.Until(e.deadline), time.Second)
	return e.walk(ctx, e.caller, search, after, budget, func(matches []store.Position) (bool, error) {
		if len(matches) == 0 {
			return true, nil
		}
		erased, err := erase(store.PositionIDs(matches))
		e.total.Add(erased)
		return true, e.left.note(err)
	})
}
