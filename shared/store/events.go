package store

import (
	"context"
	"database/sql"

	"github.com/hookqueue/hookqueue/shared/batch"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

// NewEvent is a checked event on its way into the table.
type NewEvent struct {
	Content
	Tenant   string
	Status   webhook.EventStatus // pending leaves it to FanOut
	Webhooks []NewWebhook
}

// Size is roughly the bytes that the event and its webhooks take in statements.
func (e NewEvent) Size() int { return e.Content.Size() + TotalSize(e.Webhooks) }

// Identity is what tells a repeat of the event.
func (e NewEvent) Identity() Identity {
	return Identity{OwnKey{e.Tenant, e.IdempotencyKey}, e.Fingerprint}
}

var (
	eventValues = define("eventValues", `
	({payload_values}, :tenant, :type, :ordering_key, :idempotency_key, :fingerprint, :nonce, :trace, :status :filled_values)`)

	insertEvents = define("insertEvents", `
	INSERT INTO {events} ({payload_columns}, hookqueue_tenant, type, ordering_key, idempotency_key, fingerprint, nonce,
		hookqueue_trace, status :filled_columns)
	VALUES :events`)
)

// InsertEvents stores events that Fit, and their webhooks, in one commit. Its error says whose fault it was.
func (s *Store) InsertEvents(ctx context.Context, events []NewEvent) ([]Receipt, error) {
	return insertOnce(ctx, s, EventsTable, events, func(fresh []NewEvent) (receipts []Receipt, err error) {
		var hooks []NewWebhook
		err = s.transact(ctx, func(tx *sql.Tx) error {
			if receipts, err = s.insertEvents(ctx, tx, fresh); err != nil {
				return err
			}
			hooks = nil
			for i, e := range fresh {
				hooks = append(hooks, ofEvent(receipts[i].ID, e.Webhooks)...)
			}
			receipts[0].Admitted, err = s.insertFannedOut(ctx, tx, hooks)
			return err
		})
		if err == nil {
			s.afterInsert(ctx, hooks)
		}
		return receipts, err
	})
}

func (s *Store) insertEvents(ctx context.Context, tx *sql.Tx, events []NewEvent) ([]Receipt, error) {
	nonce := NewFence()
	insert := func(f *fillers) query {
		values := batch.Map(events, func(e NewEvent) args {
			return f.fill(args{
				"payload": e.Payload, "type": e.EventType, "ordering_key": orNull(key(e.OrderingKey)), "status": string(e.Status),
				"idempotency_key": orNull(key(e.IdempotencyKey)), "fingerprint": e.Fingerprint, "nonce": nonce, "tenant": key(e.Tenant),
				"trace": orNull(e.Trace),
			})
		})
		return s.bind(insertEvents, args{"filled_columns": f.columns, "events": s.bindEach(eventValues, ",", values)})
	}
	return s.insertRows(ctx, tx, EventsTable, insert, nonce, len(events))
}

func ofEvent(id int64, hooks []NewWebhook) []NewWebhook {
	return batch.Map(hooks, func(w NewWebhook) NewWebhook {
		w.eventID = id
		return w
	})
}

// insertFannedOut stores the webhooks of events, and returns those that were born admitted.
func (s *Store) insertFannedOut(ctx context.Context, tx *sql.Tx, hooks []NewWebhook) (admitted []Candidate, err error) {
	for run := range Split(s.Limits(), hooks) {
		receipts, err := s.insertWebhooks(ctx, tx, run)
		if err != nil {
			return nil, err
		}
		for _, r := range receipts {
			admitted = append(admitted, r.Admitted...)
		}
	}
	return admitted, nil
}
