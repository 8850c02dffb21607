package store

import (
	"context"
	"database/sql"

	"github.com/hookqueue/hookqueue/shared/batch"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

// OnFailed has report called with the webhooks that this store gives up, after each commit. Set it before the store is used.
func (s *Store) OnFailed(report func([]webhook.Failure)) { s.onFailed = report }

// transactFailing is transact for a body that gives webhooks up.
func (s *Store) transactFailing(ctx context.Context, body func(*sql.Tx) ([]Result, error)) error {
	var failed []Result
	err := s.transact(ctx, func(tx *sql.Tx) (err error) {
		failed, err = body(tx)
		return err
	})
	if err == nil && len(failed) > 0 {
		s.onFailed(batch.Map(failed, Result.failure))
		_ = s.NoteIncidents(ctx, incidentsOf(failed)...) // An alert must not hold up results.
	}
	return err
}

func (c Claim) failure(reason webhook.Reason) webhook.Failure {
	return webhook.Failure{
		ID: c.ID, Tenant: c.Tenant, WebhookID: webhook.PublicID(c.Nonce, c.ID), EventType: c.EventType,
		Destination: webhook.AddressOf(c.URL), Reason: reason, Attempts: c.Attempts,
	}
}

func (r Result) failure() webhook.Failure {
	f := r.Claim.failure(r.Move.Reason)
	if r.Attempt != nil {
		f.Attempts, f.LastStatus = r.Attempt.Number, r.Attempt.StatusCode
	}
	return f
}

var (
	lockWithStatus = define("lockWithStatus", `
	SELECT {route}, id, destination, nonce, COALESCE(event_type, ''), {attempts_made} FROM {queue} {by_id}
	WHERE id IN (:ids) AND status = :status {for_update}`)

	failLocked = define("failLocked", `
	UPDATE {queue} {by_id} SET status = 'failed', reason = :reason, next_attempt_at = NULL,
		destination = 0, line = -ABS(line), parked = 0, ticket = 0, holder = 0, lease_until = 0, in_broker = 0
	WHERE id IN (:ids)`)
)

// mendedSince reports that somebody has corrected or retried a row after it was found to have the fault.
func (c Claim) mendedSince(fault webhook.Reason) bool {
	_, destination, urlErr := c.Resolve()
	switch fault {
	case webhook.InvalidURL:
		return urlErr == nil
	case webhook.EndpointDeleted, webhook.DestinationDown:
		return c.Destination == 0 || urlErr == nil && destination != c.Destination
	default:
		return false
	}
}

// Fail ends pending rows without an attempt, and says how many it ended.
func (s *Store) Fail(ctx context.Context, ids []int64, reason webhook.Reason) (int, error) {
	return s.failIfStatus(ctx, ids, webhook.Pending, reason)
}

func (s *Store) failIfStatus(ctx context.Context, ids []int64, status webhook.Status, reason webhook.Reason) (ended int, err error) {
	fail := func(ids []int64) error {
		var rows []Claim
		err := s.transactFailing(ctx, func(tx *sql.Tx) (_ []Result, err error) {
			rows, err = collect(ctx, s, tx, func(c *Claim) []any {
				return routeFields(&c.Route, &c.ID, &c.Destination, &c.Nonce, &c.EventType, &c.Attempts)
			}, s.bind(lockWithStatus, args{"ids": ids, "status": string(status)}))
			rows = batch.Keep(rows, func(c Claim) bool { return !c.mendedSince(reason) })
			if err != nil || len(rows) == 0 {
				return nil, err
			}
			locked, _ := idsAndHolders(rows)
			_, err = s.execOn(ctx, tx, s.bind(failLocked, args{"ids": locked, "reason": string(reason)}))
			return batch.Map(rows, func(c Claim) Result { return Result{Claim: c, Move: Move{To: GiveUp, Reason: reason}} }), err
		})
		if err == nil {
			ended += len(rows)
		}
		return err
	}
	keys, err := s.bySize(ctx, ids, func(ids []int64) error {
		_, err := s.take(ctx, Recording, ids, fail)
		return err
	})
	if err != nil {
		return ended, err
	}
	return ended, s.advanceKeys(ctx, keys)
}

// Given parked IN (0, 1), MySQL may read the whole index.
var selectOrphans = define("selectOrphans", `
	SELECT id FROM (SELECT id FROM {queue} {by_due}
		WHERE status = 'pending' AND parked = 0 AND destination = :id AND id NOT IN (:aside) LIMIT :limit) free
	UNION ALL SELECT id FROM (SELECT id FROM {queue} {by_due}
		WHERE status = 'pending' AND parked = 1 AND destination = :id AND id NOT IN (:aside) LIMIT :limit) parked
	UNION ALL SELECT id FROM (SELECT id FROM {queue} {by_due}
		WHERE status = 'pending' AND parked = 2 AND destination = :id AND id NOT IN (:aside) LIMIT :limit) debouncing`)

// FailOrphans fails a batch of the pending rows of a deleted endpoint, and says how many.
func (s *Store) FailOrphans(ctx context.Context, id int64) (int, error) {
	ids, err := s.ids(ctx, s.bind(selectOrphans, args{"id": id, "limit": Batch, "aside": s.aside.resting("queue")}))
	if err != nil {
		return 0, err
	}
	return s.Fail(ctx, ids, webhook.EndpointDeleted)
}
