package store

import (
	"context"

	"github.com/hookqueue/hookqueue/shared/webhook"
)

// The states of a row, and who moves it:
//
//	                     ┌──────────────── hand back, back off, rescue ─────────────┐
//	                     ▼                                                          │
//	unsorted ─ Sort ─► waiting ─ Admit ─► admitted ─ Claim ─► claimed ─ Finish ─────┼─► ended
//	   ▲         │       ▲                                       ▲                  │     │
//	   │         ▼       │ Advance                               └── in the broker ◄┘     │
//	   │       parked ───┘                                                                │
//	   └───────────────────────────── Retry, or an edit by SQL ───────────────────────────┘
//
// To SQL, unsorted, parked, waiting and in the broker are pending; admitted and claimed are processing.

// Assignments that put a row into a state.
const (
	unheld     = "holder = 0, lease_until = 0"
	unfenced   = "ticket = 0, in_broker = 0, " + unheld
	toWaiting  = "status = 'pending', " + unfenced
	toUnsorted = "destination = 0, line = 0, parked = 0, " + toWaiting
	toEnded    = "destination = 0, line = -ABS(line), parked = 0, " + unfenced
)

// noTime is the planned_at of a row whose next_attempt_at is NULL.
const noTime = "'1970-01-01'"

// Conditions on a row.
const (
	isUnfinished = "status IN ('pending', 'processing')"
	isUnedited   = "(next_attempt_at = planned_at OR next_attempt_at IS NULL AND planned_at = " + noTime + ")"
	isPast       = "next_attempt_at <= CURRENT_TIMESTAMP"
	isDue        = "(next_attempt_at IS NULL OR " + isPast + ")"
	isInFlight   = "(holder <> 0 AND lease_until > {ms})"
	isKeyed      = "COALESCE(ordering_key <> '', 0)"
	// wasEdited holds for a pending row whose time was changed by SQL, or which was taken from us by SQL.
	wasEdited = "(lease_until <> 0 OR NOT COALESCE(" + isUnedited + ", 0))"
)

// attemptsSoFar reads what old tables hold, too.
const attemptsSoFar = "CASE WHEN attempts > 0 THEN attempts ELSE 0 END"

// toFailed takes the reason as its argument.
const toFailed = "status = 'failed', reason = ?, next_attempt_at = NULL, " + toEnded

// routeColumns are scanned by routeFields.
const routeColumns = "COALESCE(url, ''), COALESCE(endpoint_id, 0), url_sum"

func routeFields(r *webhook.Route, more ...any) []any {
	return append([]any{&r.URL, &r.EndpointID, &r.URLSum}, more...)
}

// move applies assignments to those of the rows that meet the guard, and says how many did.
func (s *Store) move(ctx context.Context, ids []int64, assignments, guard string, args ...any) (int, error) {
	if len(ids) == 0 {
		return 0, nil
	}
	return s.exec(ctx, "{update_queue} SET "+assignments+" WHERE "+s.among(ids)+" AND "+guard, args...)
}

// moveBySize is move for rows that admission has not weighed.
func (s *Store) moveBySize(ctx context.Context, ids []int64, assignments, guard string, args ...any) (int, error) {
	return s.bySize(ctx, ids, func(ids []int64) (int, error) { return s.move(ctx, ids, assignments, guard, args...) })
}

// Unsort has pending rows sorted afresh, because SQL has changed them.
func (s *Store) Unsort(ctx context.Context, ids []int64) error {
	_, err := s.moveBySize(ctx, ids, toUnsorted, "status = 'pending'")
	return err
}

// Fail ends pending rows without an attempt, and says how many it ended.
func (s *Store) Fail(ctx context.Context, ids []int64, reason webhook.Reason) (int, error) {
	return s.moveBySize(ctx, ids, toFailed, "status = 'pending'", reason)
}
