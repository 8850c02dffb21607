package api

import (
	"context"
	"encoding/json"
	"time"
	"unicode/utf8"

	"github.com/hookqueue/hookqueue/producer/internal/manage"
	"github.com/hookqueue/hookqueue/shared/batch"
	hook "github.com/hookqueue/hookqueue/shared/webhook"
)

type page[T any] struct {
	Items        []T     `json:"items" nullable:"false"`
	NextCursor   *string `json:"next_cursor" doc:"Null on the last page."`
	StoppedEarly bool    `json:"stopped_early,omitempty" doc:"The search ran out of time before the page was full; next_cursor goes on from there."`
}

func pageOf[T, U any](p manage.Page[T], show func(T) U) page[U] {
	return page[U]{batch.Map(p.Items, show), orNull(p.NextCursor), p.StoppedEarly}
}

func orNull[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}

type webhook struct {
	ID             int64           `json:"id" doc:"Of the row."`
	WebhookID      *string         `json:"webhook_id" doc:"The webhook-id header. Null until a producer has seen the row."`
	URL            string          `json:"url"`
	Status         hook.Status     `json:"status" enum:"pending,processing,completed,failed"`
	Reason         *hook.Reason    `json:"reason" doc:"Why it failed, such as attempts_exhausted, gone or cancelled."`
	Attempts       int             `json:"attempts"`
	NextAttemptAt  *time.Time      `json:"next_attempt_at"`
	CreatedAt      *time.Time      `json:"created_at"`
	Payload        json.RawMessage `json:"payload,omitempty"`
	PayloadOmitted bool            `json:"payload_omitted,omitempty" doc:"The payload is not JSON, or is too large for a list."`
	OrderingKey    *string         `json:"ordering_key"`
	IdempotencyKey *string         `json:"idempotency_key"`
	EndpointID     *int64          `json:"endpoint_id"`
	EventID        *int64          `json:"event_id"`
	EventType      *string         `json:"event_type"`
	AttemptLog     []attempt       `json:"attempt_log,omitzero" nullable:"false" doc:"Absent in a list."`
}

type attempt struct {
	Number     int       `json:"number"`
	Kind       hook.Kind `json:"kind" enum:"regular,probe,early,superseded"`
	Counted    bool      `json:"counted" doc:"Whether it counts towards attempts."`
	StartedAt  time.Time `json:"started_at"`
	DurationMS int64     `json:"duration_ms"`
	StatusCode *int      `json:"status_code"`
	Error      *string   `json:"error"`
	Response   string    `json:"response" doc:"The start of the answer's body."`
}

func listed(w hook.Webhook) webhook {
	payload := ifJSON(w.Payload)
	return webhook{
		ID: w.ID, WebhookID: orNull(w.WebhookID), URL: w.URL, Status: w.Status, Reason: orNull(w.Reason), Attempts: w.Attempts,
		NextAttemptAt: orNull(w.NextAttemptAt), CreatedAt: orNull(w.CreatedAt), Payload: payload, PayloadOmitted: payload == nil,
		OrderingKey: orNull(w.OrderingKey), IdempotencyKey: orNull(w.IdempotencyKey),
		EndpointID: orNull(w.EndpointID), EventID: orNull(w.EventID), EventType: orNull(w.EventType),
	}
}

func whole(w hook.Webhook, err error) (webhook, error) {
	shown := listed(w)
	shown.AttemptLog = batch.Map(w.Log, func(a hook.Attempt) attempt {
		return attempt{a.Number, a.Kind, a.Counted, a.StartedAt, a.Duration.Milliseconds(), orNull(a.StatusCode), orNull(a.Error), a.Response}
	})
	return shown, err
}

// ifJSON keeps a payload that SQL has put into a column without checks from breaking the answer.
func ifJSON(payload []byte) json.RawMessage {
	if !json.Valid(payload) || !utf8.Valid(payload) {
		return nil
	}
	return payload
}

type event struct {
	ID          int64            `json:"id"`
	Type        string           `json:"type"`
	Payload     json.RawMessage  `json:"payload,omitempty"`
	OrderingKey *string          `json:"ordering_key"`
	Status      hook.EventStatus `json:"status" enum:"pending,fanned_out,no_subscribers,failed"`
	Reason      *hook.Reason     `json:"reason"`
	CreatedAt   time.Time        `json:"created_at"`
	Webhooks    []webhook        `json:"webhooks" nullable:"false"`
}

type correction struct {
	URL string `json:"url,omitempty" doc:"Send it here from now on."`
}

func (s *server) webhookRoutes() {
	type search struct {
		manage.Filter
		PageSize
	}
	handle(s, route{pattern: "GET /v1/webhooks", id: "listWebhooks", summary: "Search the webhooks, newest first", scope: manage.ScopeRead},
		func(ctx context.Context, in *search) (page[webhook], error) {
			found, err := s.manager.Webhooks(ctx, in.Filter, in.Limit)
			return pageOf(found, listed), err
		})
	handle(s, route{pattern: "GET /v1/webhooks/{id}", id: "getWebhook", summary: "Read a webhook and its attempts", scope: manage.ScopeRead},
		func(ctx context.Context, in *ByID) (webhook, error) { return whole(s.manager.Webhook(ctx, in.ID)) })
	handle(s, route{pattern: "GET /v1/events/{id}", id: "getEvent", summary: "Read an event and its webhooks", scope: manage.ScopeRead},
		func(ctx context.Context, in *ByID) (event, error) {
			e, err := s.manager.Event(ctx, in.ID)
			return event{e.ID, e.Type, ifJSON(e.Payload), orNull(e.OrderingKey), e.Status, orNull(e.Reason), e.CreatedAt, batch.Map(e.Webhooks, listed)}, err
		})
	handle(s, route{pattern: "POST /v1/webhooks/{id}/retry", id: "retryWebhook", summary: "Send a webhook again now"},
		func(ctx context.Context, in *sentFor[correction]) (webhook, error) {
			return whole(s.manager.Retry(ctx, in.ID, in.value.URL))
		})
	handle(s, route{pattern: "POST /v1/webhooks/{id}/cancel", id: "cancelWebhook", summary: "Stop a webhook"},
		func(ctx context.Context, in *ByID) (webhook, error) { return whole(s.manager.Cancel(ctx, in.ID)) })
	handle(s, route{pattern: "POST /v1/webhooks/retry", id: "retryWebhooks", summary: "Retry by filter; status is failed unless given", timeout: bulkTime},
		func(ctx context.Context, in *sent[manage.Filter]) (manage.Progress, error) {
			return s.manager.RetryAll(ctx, in.value)
		})
	handle(s, route{pattern: "POST /v1/webhooks/erase", id: "eraseWebhooks", summary: "Delete by filter, with attempts and events", timeout: bulkTime},
		func(ctx context.Context, in *sent[manage.Filter]) (manage.Progress, error) {
			return s.manager.Erase(ctx, in.value)
		})
}
