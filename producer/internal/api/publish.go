package api

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"reflect"
	"slices"

	"github.com/danielgtaylor/huma/v2"

	"github.com/hookqueue/hookqueue/producer/internal/manage"
	"github.com/hookqueue/hookqueue/shared/store"
)

const mostInBatch = 1000

type receipt struct {
	ID     int64  `json:"id"`
	Status string `json:"status" doc:"pending; for a repeated idempotency key, the status of the first one now."`
}

func receiptOf(r store.Receipt) receipt { return receipt{r.ID, r.Status} }

type result struct {
	ID    int64            `json:"id,omitempty"`
	Error *huma.ErrorModel `json:"error,omitempty"`
}

type results struct {
	Results []result `json:"results" nullable:"false" doc:"One for each item, in order: its id, or why it was not stored."`
}

type single[T any] struct {
	sent[T]
	IdempotencyKey string `header:"Idempotency-Key" doc:"In place of idempotency_key in the body."`
}

// item is one of a batch. It is decoded later and by itself, so that a bad one fails alone.
type item[T any] struct{ json.RawMessage }

func (item[T]) Schema(r huma.Registry) *huma.Schema { return r.Schema(reflect.TypeFor[T](), true, "") }

type webhookBatch struct {
	Webhooks []item[manage.NewWebhook] `json:"webhooks" nullable:"false" maxItems:"1000"`
}

type eventBatch struct {
	Events []item[manage.NewEvent] `json:"events" nullable:"false" maxItems:"1000"`
}

func isBatch(body any) bool {
	switch body.(type) {
	case *webhookBatch, *eventBatch:
		return true
	default:
		return false
	}
}

func (s *server) publishRoutes() {
	one := func(pattern, id, summary string) route {
		return route{pattern: pattern, id: id, summary: summary, scope: manage.ScopePublish, status: http.StatusAccepted, largestBody: s.cfg.MaxPayload + smallBody}
	}
	many := func(pattern, id, summary string) route {
		return route{pattern: pattern, id: id, summary: summary, scope: manage.ScopePublish, largestBody: largestBatch}
	}
	handle(s, one("POST /v1/webhooks", "publishWebhook", "Send a webhook to a URL"),
		func(ctx context.Context, in *single[manage.NewWebhook]) (receipt, error) {
			return publishOne(ctx, in, &in.value.Content, s.manager.PublishWebhooks)
		})
	handle(s, one("POST /v1/events", "publishEvent", "Publish an event to the endpoints that ask for it"),
		func(ctx context.Context, in *single[manage.NewEvent]) (receipt, error) {
			return publishOne(ctx, in, &in.value.Content, s.manager.PublishEvents)
		})
	handle(s, many("POST /v1/webhooks/batch", "publishWebhooks", "Send up to 1,000 webhooks"),
		func(ctx context.Context, in *sent[webhookBatch]) (results, error) {
			return publishMany(ctx, s, "webhooks", in.value.Webhooks, s.manager.PublishWebhooks)
		})
	handle(s, many("POST /v1/events/batch", "publishEvents", "Publish up to 1,000 events"),
		func(ctx context.Context, in *sent[eventBatch]) (results, error) {
			return publishMany(ctx, s, "events", in.value.Events, s.manager.PublishEvents)
		})
}

func publishOne[T any](ctx context.Context, in *single[T], content *manage.Content, publish func(context.Context, []T) []manage.Result) (receipt, error) {
	content.IdempotencyKey = cmp.Or(content.IdempotencyKey, in.IdempotencyKey)
	if in.IdempotencyKey != "" && in.IdempotencyKey != content.IdempotencyKey {
		return receipt{}, newProblem(http.StatusUnprocessableEntity, "idempotency_key", "differs from the Idempotency-Key header; give only one")
	}
	stored := publish(ctx, []T{in.value})[0]
	return receiptOf(stored.Receipt), stored.Err
}

func publishMany[T any](ctx context.Context, s *server, field string, items []item[T], publish func(context.Context, []T) []manage.Result) (results, error) {
	if items == nil || len(items) > mostInBatch {
		return results{}, newProblem(http.StatusUnprocessableEntity, field, fmt.Sprintf("must be a list of at most %d items", mostInBatch))
	}
	var (
		all     = make([]result, len(items))
		decoded []T
		places  []int
	)
	for i, raw := range items {
		var value T
		if err := decode(raw.RawMessage, &value); err != nil {
			all[i].Error = s.problem(err)
		} else {
			decoded, places = append(decoded, value), append(places, i)
		}
	}
	for i, stored := range publish(ctx, decoded) {
		if stored.Err != nil {
			all[places[i]].Error = s.problem(stored.Err)
		} else {
			all[places[i]].ID = stored.ID
		}
	}
	anyStored := slices.ContainsFunc(all, func(r result) bool { return r.Error == nil })
	if !anyStored && slices.ContainsFunc(all, func(r result) bool { return r.Error == errUnavailable }) {
		return results{}, errUnavailable
	}
	return results{all}, nil
}
