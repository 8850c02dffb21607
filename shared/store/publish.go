package store

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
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
	Fingerprint    int64 // of everything published under the idempotency key
}

// NewWebhook is a checked webhook on its way into the table.
type NewWebhook struct {
	Content
	webhook.Route
	Destination webhook.DestinationID
	Headers     string
	DeliverAt   time.Time
	EventID     int64
	Ticket      int64         // set if the row is admitted as it is inserted
	Patience    time.Duration // its lease then
}

// Size is roughly the bytes that the content takes in a statement.
func (c Content) Size() int {
	return len(c.Payload) + len(c.EventType) + len(c.OrderingKey) + len(c.IdempotencyKey) + 256
}

// Size is roughly the bytes that the webhook takes in a statement.
func (w NewWebhook) Size() int { return w.Content.Size() + len(w.URL) + len(w.Headers) }

// InsertWebhooks stores webhooks that Fit, already sorted. Those with an ordering key still need Advance.
func (s *Store) InsertWebhooks(ctx context.Context, hooks []NewWebhook) ([]Receipt, error) {
	return insertOnce(ctx, s, "{queue}", hooks, func(w NewWebhook) Content { return w.Content }, s.webhookInsert)
}

// InsertEvents stores events that Fit.
func (s *Store) InsertEvents(ctx context.Context, events []Content) ([]Receipt, error) {
	return insertOnce(ctx, s, "{events}", events, func(c Content) Content { return c }, s.eventInsert)
}

// extra is columns that most webhooks leave at their defaults.
type extra struct {
	columns string
	isUsed  func(NewWebhook) bool
	values  func(NewWebhook) []any
}

// Parsing an INSERT costs the server as much as running it, so it names only the extras that one of its rows uses.
var extras = []extra{
	{",headers", func(w NewWebhook) bool { return w.Headers != "" },
		func(w NewWebhook) []any { return []any{orNull(w.Headers)} }},
	{",idempotency_key,fingerprint", func(w NewWebhook) bool { return w.IdempotencyKey != "" },
		func(w NewWebhook) []any { return []any{orNull(w.IdempotencyKey), w.Fingerprint} }},
	{",endpoint_id,url_sum,event_id,event_type", func(w NewWebhook) bool { return w.EndpointID != 0 || w.EventID != 0 || w.EventType != "" },
		func(w NewWebhook) []any {
			return []any{orNull(w.EndpointID), w.URLSum, orNull(w.EventID), orNull(w.EventType)}
		}},
	{",ordering_key,line,parked", func(w NewWebhook) bool { return w.OrderingKey != "" },
		func(w NewWebhook) []any {
			if w.OrderingKey == "" {
				return []any{nil, 0, false}
			}
			return []any{w.OrderingKey, int64(w.Destination), true}
		}},
}

func (s *Store) webhookInsert(hooks []NewWebhook, nonce int64) (string, []any) {
	columns, values := s.payloadColumns()
	columns, values = columns+",payload_size,url,nonce,destination", values+",?,?,?,?"
	used := batch.Keep(extras, func(e extra) bool { return slices.ContainsFunc(hooks, e.isUsed) })
	for _, e := range used {
		columns, values = columns+e.columns, values+strings.Repeat(",?", strings.Count(e.columns, ","))
	}
	query := []byte("INSERT INTO {queue} (" + columns + ",next_attempt_at,planned_at,due_since,status,ticket,lease_until) VALUES ")
	args := make([]any, 0, strings.Count(values, "?")*len(hooks))
	for _, w := range hooks {
		due, since := "CURRENT_TIMESTAMP", s.dialect.aboutNow
		if w.DeliverAt.After(time.Now()) {
			since = strconv.FormatInt(min(w.DeliverAt.Add(time.Millisecond-1).UnixMilli(), lastMillis), 10)
			due = s.datetime(since)
		}
		state := "'pending',0,0"
		if w.Ticket != 0 {
			state = fmt.Sprintf("'processing',%d,%s+%d", w.Ticket, s.dialect.dueSince, w.Patience.Milliseconds())
		}
		query = fmt.Appendf(query, "(%s,%s,%[2]s,%s,%s),", values, due, since, state)
		args = append(args, w.Payload, int64(len(w.Payload)), w.URL, nonce, int64(w.Destination))
		for _, e := range used {
			args = append(args, e.values(w)...)
		}
	}
	return string(query[:len(query)-1]), args
}

func (s *Store) eventInsert(events []Content, nonce int64) (string, []any) {
	columns, payload := s.payloadColumns()
	args := make([]any, 0, 6*len(events))
	for _, e := range events {
		args = append(args, e.Payload, e.EventType, orNull(e.OrderingKey), orNull(e.IdempotencyKey), e.Fingerprint, nonce)
	}
	return "INSERT INTO {events} (" + columns + ", type, ordering_key, idempotency_key, fingerprint, nonce) VALUES " +
		repeat("("+payload+",?,?,?,?,?)", len(events)), args
}
