package api

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	"github.com/hookqueue/hookqueue/producer/internal/manage"
	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/wire"
)

func receiptOf(r store.Receipt) wire.Receipt { return wire.Receipt{ID: r.ID, Status: r.Status} }

type single[T any] struct {
	sent[T]
	IdempotencyKey string `header:"Idempotency-Key" doc:"In place of idempotency_key in the body."`
}

func isBatch(body any) bool {
	switch body.(type) {
	case *wire.WebhookBatch, *wire.EventBatch:
		return true
	default:
		return false
	}
}

func (s *server) publishRoutes() {
	one := func(pattern, id, summary string) route {
		return route{
			pattern: pattern, id: id, summary: summary, scope: manage.ScopePublish, unlogged: true,
			status: http.StatusAccepted, largestBody: s.cfg.MaxPayload + smallBody,
		}
	}
	many := func(pattern, id, summary string) route {
		return route{pattern: pattern, id: id, summary: summary, scope: manage.ScopePublish, unlogged: true, largestBody: largestBatch}
	}
	handle(s, one("POST /v1/webhooks", "publishWebhook", "Send a webhook to a URL or an endpoint"),
		func(ctx context.Context, caller manage.Caller, in *single[wire.NewWebhook]) (wire.Receipt, error) {
			return publishOne(ctx, caller, in, &in.value.Content, s.manager.PublishWebhooks)
		})
	handle(s, one("POST /v1/events", "publishEvent", "Publish an event to the endpoints that ask for it"),
		func(ctx context.Context, caller manage.Caller, in *single[wire.NewEvent]) (wire.Receipt, error) {
			return publishOne(ctx, caller, in, &in.value.Content, s.manager.PublishEvents)
		})
	handle(s, many("POST /v1/webhooks/batch", "publishWebhooks", "Send up to 1,000 webhooks"),
		func(ctx context.Context, caller manage.Caller, in *sent[wire.WebhookBatch]) (wire.Results, error) {
			return publishMany(ctx, caller, s, in.response.Header(), "webhooks", in.value.Webhooks, s.manager.PublishWebhooks)
		})
	handle(s, many("POST /v1/events/batch", "publishEvents", "Publish up to 1,000 events"),
		func(ctx context.Context, caller manage.Caller, in *sent[wire.EventBatch]) (wire.Results, error) {
			return publishMany(ctx, caller, s, in.response.Header(), "events", in.value.Events, s.manager.PublishEvents)
		})
}

// publisher is the use case that stores webhooks, or the one that stores events.
type publisher[T any] func(context.Context, manage.Caller, []T) ([]manage.Result, error)

func publishOne[T any](
	ctx context.Context, caller manage.Caller, in *single[T], content *wire.Content, publish publisher[T],
) (wire.Receipt, error) {
	content.IdempotencyKey = cmp.Or(content.IdempotencyKey, in.IdempotencyKey)
	if in.IdempotencyKey != "" && in.IdempotencyKey != content.IdempotencyKey {
		return wire.Receipt{}, newProblem(http.StatusUnprocessableEntity, "idempotency_key",
			"differs from the Idempotency-Key header; give only one")
	}
	results, err := publish(ctx, caller, []T{in.value})
	if err != nil {
		return wire.Receipt{}, err
	}
	return receiptOf(results[0].Receipt), results[0].Err
}

func publishMany[T any](ctx context.Context, caller manage.Caller, s *server, answer http.Header,
	field string, items []wire.Item[T], publish publisher[T],
) (wire.Results, error) {
	if items == nil {
		return wire.Results{}, notABatch(field)
	}
	var (
		all     = make([]wire.Result, len(items))
		decoded []T
		places  []int
	)
	for i, raw := range items {
		var value T
		if err := decode(raw.RawMessage, &value); err != nil {
			all[i].Error = itemProblem(s.problem(err))
		} else {
			decoded, places = append(decoded, value), append(places, i)
		}
	}
	results, err := publish(ctx, caller, decoded)
	if err != nil {
		return wire.Results{}, err
	}
	for i, stored := range results {
		if stored.Err != nil {
			all[places[i]].Error = itemProblem(s.problem(stored.Err))
		} else {
			all[places[i]].ID = stored.ID
		}
	}
	if !slices.ContainsFunc(all, func(r wire.Result) bool { return r.Error == nil }) {
		for i, stored := range results {
			if problem := all[places[i]].Error; problem.Detail == errUnavailable.Detail || problem.Status == http.StatusTooManyRequests {
				return wire.Results{}, stored.Err // The whole request may be sent again later.
			}
		}
	}
	for _, stored := range results {
		setRetryAfter(answer, stored.Err)
	}
	return wire.Results{Results: all}, nil
}
