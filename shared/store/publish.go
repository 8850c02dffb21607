package store

import (
	"context"
	"time"

	"github.com/hookqueue/hookqueue/shared/batch"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

// lastMillis is 30 December 9999, which a DATETIME holds in any zone.
const lastMillis = 253_402_128_000_000

// Content is what a webhook and an event have in common when they are published.
type Content struct {
	Payload        string
	EventType      string
	OrderingKey    string
	IdempotencyKey string
	Fingerprint    int64  // of everything published under the idempotency key
	Trace          string // a traceparent; empty while traces are off
}

// Size is roughly the bytes that the content takes in a statement.
func (c Content) Size() int {
	return len(c.Payload) + len(c.EventType) + len(c.OrderingKey) + len(c.IdempotencyKey) + len(c.Trace) + rowOverhead
}

// NewWebhook is a checked webhook on its way into the table.
type NewWebhook struct {
	Content
	webhook.Route
	Destination webhook.DestinationID
	Headers     string
	DeliverAt   time.Time
	Debounce    time.Duration // it is born debouncing, for this long

	// The rest saves steps. Without it a row is born waiting, or parked if it has an ordering key.
	Head     bool          // its line is empty, so it need not be parked
	AdmitFor time.Duration // it has room, so it is born admitted, with this lease

	eventID int64
}

// Size is roughly the bytes that the webhook takes in a statement.
func (w NewWebhook) Size() int { return w.Content.Size() + len(w.URL) + len(w.Headers) }

// Identity is what tells a repeat of the webhook.
func (w NewWebhook) Identity() Identity {
	return Identity{OwnKey{w.Tenant, w.IdempotencyKey}, w.Fingerprint}
}

// Line is the one that the webhook joins.
func (w NewWebhook) Line() Line { return Line{w.OrderingKey, w.Destination} }

// Parked reports that the webhook is not known to be the head of its line.
func (w NewWebhook) Parked() bool { return w.OrderingKey != "" && !w.Head && w.Debounce == 0 }

// Ready reports that the webhook could be sent as soon as it is stored.
func (w NewWebhook) Ready() bool {
	return !w.Parked() && w.Debounce == 0 && !w.DeliverAt.After(time.Now())
}

// InsertWebhooks stores webhooks that Fit. Its error says whose fault it was.
func (s *Store) InsertWebhooks(ctx context.Context, hooks []NewWebhook) ([]Receipt, error) {
	return insertOnce(ctx, s, QueueTable, hooks, func(fresh []NewWebhook) (receipts []Receipt, err error) {
		err = pastDeadlocks(func() error {
			receipts, err = s.insertWebhooks(ctx, s.writer, fresh)
			return err
		})
		if err == nil {
			s.afterInsert(ctx, fresh)
		}
		return receipts, err
	})
}

var (
	insertWebhooks = define("insertWebhooks", `
	INSERT INTO {queue} ({payload_columns}, payload_size, url, url_sum, headers, endpoint_id, event_id, event_type, hookqueue_tenant,
		idempotency_key, fingerprint, nonce, destination, ordering_key, line, parked, hookqueue_trace,
		next_attempt_at, planned_at, due_since, status, ticket, lease_until :filled_columns)
	VALUES :webhooks`)

	webhookValues = define("webhookValues", `
	({payload_values}, :size, :url, :url_sum, :headers, :endpoint_id, :event_id, :event_type, :tenant,
		:idempotency_key, :fingerprint, :nonce, :destination, :ordering_key, :line, :parked, :trace, :state :filled_values)`)

	bornDue        = define("bornDue", `CURRENT_TIMESTAMP, CURRENT_TIMESTAMP, {about_now}, 'pending', 0, 0`)
	bornScheduled  = define("bornScheduled", `{datetime :due}, {datetime :due}, :due, 'pending', 0, 0`)
	bornDebouncing = define("bornDebouncing", `{datetime {now} + :wait}, {datetime {now} + :wait}, {now} + :wait, 'pending', 0, 0`)
	bornAdmitted   = define("bornAdmitted", `CURRENT_TIMESTAMP, CURRENT_TIMESTAMP, {about_now}, 'processing', :ticket, {about_now} + :lease`)
)

// insertWebhooks runs one INSERT. After the commit, the rows need afterInsert.
func (s *Store) insertWebhooks(ctx context.Context, on runner, hooks []NewWebhook) ([]Receipt, error) {
	nonce, fence := NewFence(), NewFence()
	insert := func(f *fillers) query {
		values := make([]args, len(hooks))
		for i, w := range hooks {
			values[i] = args{
				"payload": w.Payload, "size": len(w.Payload), "url": w.URL, "url_sum": w.URLSum, "headers": orNull(w.Headers),
				"endpoint_id": orNull(w.EndpointID), "event_id": orNull(w.eventID), "event_type": orNull(w.EventType),
				"idempotency_key": orNull(key(w.IdempotencyKey)), "fingerprint": w.Fingerprint, "nonce": nonce,
				"destination": w.Destination, "ordering_key": orNull(key(w.OrderingKey)), "line": 0, "parked": w.Parked(),
				"tenant": key(w.Tenant), "trace": orNull(w.Trace), "state": s.stateAtBirth(w, fence+int64(i)),
			}
			if w.OrderingKey != "" {
				values[i]["line"] = w.Destination
			}
			if w.Debounce > 0 {
				values[i]["parked"] = debouncing
			}
			f.fill(values[i])
		}
		return s.bind(insertWebhooks, args{"filled_columns": f.columns, "webhooks": s.bindEach(webhookValues, ",", values)})
	}
	receipts, err := s.insertRows(ctx, on, QueueTable, insert, nonce, len(hooks))
	for i := range receipts {
		if w := hooks[i]; w.AdmitFor > 0 {
			receipts[i].Admitted = []Candidate{{
				Route: w.Route, ID: receipts[i].ID, Destination: w.Destination, Ticket: fence + int64(i), Nonce: nonce, EventType: w.EventType,
			}}
		}
	}
	return receipts, err
}

func (s *Store) stateAtBirth(w NewWebhook, ticket int64) query {
	switch {
	case w.AdmitFor > 0:
		return s.bind(bornAdmitted, args{"ticket": ticket, "lease": w.AdmitFor})
	case w.Debounce > 0:
		return s.bind(bornDebouncing, args{"wait": w.Debounce})
	case w.DeliverAt.After(time.Now()):
		return s.bind(bornScheduled, args{"due": min(w.DeliverAt.Add(time.Millisecond-1).UnixMilli(), lastMillis)})
	default:
		return s.bind(bornDue, nil)
	}
}

// afterInsert sets committed rows on their way. It reports no error: they are stored, and the repairer would find them.
func (s *Store) afterInsert(ctx context.Context, hooks []NewWebhook) {
	due := batch.Keep(hooks, func(w NewWebhook) bool { return w.AdmitFor == 0 && w.Ready() })
	s.noteDue(batch.Map(due, func(w NewWebhook) webhook.DestinationID { return w.Destination })...)
	_, _ = s.Advance(ctx, batch.Map(batch.Keep(hooks, NewWebhook.Parked), NewWebhook.Line))
}
