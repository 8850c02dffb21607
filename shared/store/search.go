package store

import (
	"context"
	"strings"

	"github.com/hookqueue/hookqueue/shared/webhook"
)

// Search is the filters on webhooks. A zero field lets everything through.
type Search struct {
	Scope
	URL       string // any part of it
	WholeURL  bool   // or all of it
	EventType string
	Fields    []Field
}

// Field asks for a value in the payload, whether it is there as a number or as text.
type Field struct {
	Path  string // a JSON path
	Value string
}

// Matching returns those of the rows from Walk that pass the rest of the search.
func (s *Store) Matching(ctx context.Context, search Search, ids []int64) ([]int64, error) {
	var (
		where strings.Builder
		args  []any
	)
	and := func(condition string, values ...any) {
		where.WriteString(" AND " + condition)
		args = append(args, values...)
	}
	if search.Status != "" && search.EndpointID != 0 {
		and("status = ?", search.Status)
	}
	if search.URL != "" {
		and(s.dialect.urlHas, search.URL)
	}
	if search.WholeURL {
		and("LENGTH(url) = LENGTH(?)", search.URL)
	}
	if search.EventType != "" {
		and("event_type = ?", search.EventType)
	}
	for _, field := range search.Fields {
		and(s.dialect.fieldIs, field.Path, field.Value)
	}
	if len(args) == 0 {
		return ids, nil
	}
	return collect(ctx, s, s.walker, scalar[int64], "SELECT id FROM {queue} {by_id} WHERE id IN "+list(ids)+where.String(), args...)
}

// Webhooks reads rows for a list: without their logs, and without large payloads.
func (s *Store) Webhooks(ctx context.Context, ids []int64) ([]webhook.Webhook, error) {
	return s.webhooks(ctx, s.payloadStart(), "{by_id} WHERE id IN "+list(ids)+" ORDER BY created_at DESC, id DESC")
}

// Webhook reads one row whole, with its log.
func (s *Store) Webhook(ctx context.Context, id int64) (webhook.Webhook, error) {
	found, err := s.webhooks(ctx, s.exactPayload(), "WHERE id = ?", id)
	if err = mustMatch(len(found), err); err != nil {
		return webhook.Webhook{}, err
	}
	found[0].Log, err = collect(ctx, s, s.reader, func(a *webhook.Attempt) []any {
		return []any{&a.Number, &a.Kind, &a.Counted, moment{&a.StartedAt}, &a.Duration, &a.StatusCode, &a.Error, &a.Response}
	}, `SELECT number, kind, counted, started_ms, duration_ms * 1000000, COALESCE(status_code, 0), COALESCE(error, ''), COALESCE(response, '')
		FROM {attempts} WHERE queue_id = ? AND nonce = (SELECT nonce FROM {queue} WHERE id = ?) ORDER BY started_ms, number`, id, id)
	return found[0], err
}

func (s *Store) webhooks(ctx context.Context, payload, clauses string, args ...any) ([]webhook.Webhook, error) {
	type row struct {
		webhook.Webhook
		nonce int64
	}
	rows, err := collect(ctx, s, s.reader, func(r *row) []any {
		return []any{&r.ID, &r.nonce, &r.URL, &r.Status, &r.Reason, &r.Attempts, moment{&r.NextAttemptAt}, moment{&r.CreatedAt},
			&r.Payload, &r.OrderingKey, &r.IdempotencyKey, &r.EndpointID, &r.EventID, &r.EventType}
	}, "SELECT id, nonce, COALESCE(url, ''), COALESCE(status, 'pending'), CASE WHEN status = 'failed' THEN COALESCE(reason, '') ELSE '' END, "+
		attemptsSoFar+", "+s.unixMillis("next_attempt_at")+", "+s.unixMillis("created_at")+", "+payload+
		", COALESCE(ordering_key, ''), COALESCE(idempotency_key, ''), COALESCE(endpoint_id, 0), COALESCE(event_id, 0), COALESCE(event_type, '')"+
		" FROM {queue} "+clauses, args...)
	hooks := make([]webhook.Webhook, len(rows))
	for i, r := range rows {
		r.WebhookID = webhook.PublicID(r.nonce, r.ID)
		if len(r.Payload) > SmallPayload && payload == s.payloadStart() {
			r.Payload = nil
		}
		hooks[i] = r.Webhook
	}
	return hooks, err
}
