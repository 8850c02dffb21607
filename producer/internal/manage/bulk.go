package manage

import (
	"cmp"
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/hookqueue/hookqueue/shared/batch"
	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/webhook"
	"github.com/hookqueue/hookqueue/shared/wire"
)

// bulkTime bounds one request for a change to many rows.
const bulkTime = 30 * time.Second

// RetryAll retries the webhooks that pass the filter: the failed ones, unless it names another status.
// It leaves out those that have nowhere to go.
func (m *Manager) RetryAll(ctx context.Context, caller Caller, ask wire.BulkRetry) (out wire.Outcome, err error) {
	if err := caller.Require(ScopeSupport); err != nil {
		return out, err
	}
	ask.Status = cmp.Or(strings.TrimSpace(ask.Status), string(webhook.Failed))
	search, after, err := parseFilter(ask.Filter)
	if err != nil {
		return out, err
	}
	var left leftOut
	retry := func(ids []int64) (err error) {
		retried := len(ids)
		if !ask.DryRun {
			retried, err = m.store.Retry(ctx, ids, "", search.Status)
		}
		out.Count += retried
		return left.note(err)
	}
	// The walk goes from the newest to the oldest, so rows with an ordering key are kept for the end,
	// and then start over from the oldest, which keeps their order.
	var keyed []int64
	defer m.poller.Unsorted.Raise()
	out.NextCursor, err = m.eachMatch(ctx, caller, search, after, func(hooks []webhook.Webhook) error {
		known, err := m.findDestinations(ctx, caller, batch.Map(hooks, webhook.Webhook.Destination))
		if err != nil {
			return err
		}
		byKeyed := batch.Group(chooseForRetry(hooks, known, ask, &out), func(w webhook.Webhook) bool { return w.OrderingKey != "" })
		keyed = append(keyed, batch.Map(byKeyed[true], webhookID)...)
		return retry(batch.Map(byKeyed[false], webhookID))
	})
	if err == nil {
		err = retry(slices.Sorted(slices.Values(keyed)))
	}
	return out, cmp.Or(err, left.refusal(out.Count, "retried"))
}

// chooseForRetry notes in the outcome which it chose, and which it left out.
func chooseForRetry(
	hooks []webhook.Webhook, known store.Destinations, ask wire.BulkRetry, out *wire.Outcome,
) (chosen []webhook.Webhook) {
	for _, w := range hooks {
		switch to := known[w.Destination()]; {
		case w.Reason == webhook.Cancelled && ask.SkipCancelled:
			out.SkippedCancelled++
		case !to.Reachable():
			out.Unsendable++
		case w.Status != webhook.Processing && !w.InFlight:
			chosen = append(chosen, w)
			noteChosen(w, ask.DryRun, out)
			if to.Paused() {
				out.Held++
			}
		}
	}
	return chosen
}

func noteChosen(w webhook.Webhook, dryRun bool, out *wire.Outcome) {
	if dryRun {
		out.MaxID = max(out.MaxID, w.ID)
	}
	if w.InFlight {
		out.InFlight++
	}
	if w.Reason == "" {
		return
	}
	if out.ByReason == nil {
		out.ByReason = map[webhook.Reason]int{}
	}
	out.ByReason[w.Reason]++
}

// CancelAll fails the unfinished webhooks that pass the filter. It takes the newest first, so none is let out behind a cancelled one.
func (m *Manager) CancelAll(ctx context.Context, caller Caller, ask wire.Bulk) (out wire.Outcome, err error) {
	if err := caller.RequireKey(ScopeSupport); err != nil {
		return out, err
	}
	search, after, err := parseNarrowFilter(ask.Filter,
		`would cancel everything; give one such as {"endpoint_id": 3} or {"status": "pending"}`)
	if err != nil {
		return out, err
	}
	search.Unfinished = true
	var left leftOut
	out.NextCursor, err = m.eachMatch(ctx, caller, search, after, func(hooks []webhook.Webhook) (err error) {
		for _, w := range hooks {
			noteChosen(w, ask.DryRun, &out)
		}
		cancelled := len(hooks)
		if !ask.DryRun {
			cancelled, err = m.store.Cancel(ctx, batch.Map(hooks, webhookID)...)
		}
		out.Count += cancelled
		return left.note(err)
	})
	return out, cmp.Or(err, left.refusal(out.Count, "cancelled"))
}

// parseNarrowFilter refuses a filter that says nothing but the tenant or max_id, for a change that is hard to undo.
func parseNarrowFilter(f wire.Filter, otherwise string) (store.Search, store.Position, error) {
	search, after, err := parseFilter(f)
	saysNothing := store.Search{Scope: store.Scope{Within: search.Within}, OfWebhooks: store.OfWebhooks{MaxID: search.MaxID}}
	if err == nil && reflect.DeepEqual(search, saysNothing) {
		err = refuse(Invalid, "filter", "is missing, and %s", otherwise)
	}
	return search, after, err
}

// eachMatch gives change the matching rows, without their payloads, a batch at a time. It returns a cursor if time ran out.
func (m *Manager) eachMatch(
	ctx context.Context, caller Caller, search store.Search, after store.Position, change func([]webhook.Webhook) error,
) (string, error) {
	return m.walk(ctx, caller, search, after, bulkTime, func(matches []store.Position) (bool, error) {
		if len(matches) == 0 {
			return true, nil
		}
		hooks, err := m.store.Outlines(ctx, store.PositionIDs(matches))
		if err != nil {
			return false, err
		}
		return true, change(hooks)
	})
}

func webhookID(w webhook.Webhook) int64 { return w.ID }

// leftOut lets a change to many rows go on past those that the database will not write, and says so at the end.
type leftOut struct{ fault *store.RowError }

func (l *leftOut) note(err error) error {
	if fault, is := errors.AsType[*store.RowError](err); is {
		l.fault = fault
		return nil
	}
	return err
}

func (l *leftOut) refusal(changed int, verb string) error {
	if l.fault == nil {
		return nil
	}
	return refuse(Conflict, "filter", "matches a row that was not %s: %v; %d others were", verb, l.fault, changed)
}
