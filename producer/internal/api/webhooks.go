package api

import (
	"context"

	"github.com/hookqueue/hookqueue/producer/internal/manage"
	"github.com/hookqueue/hookqueue/shared/batch"
	"github.com/hookqueue/hookqueue/shared/webhook"
	"github.com/hookqueue/hookqueue/shared/wire"
)

func listed(w webhook.Webhook) wire.Webhook {
	payload := ifJSON(w.Payload)
	shown := wire.Webhook{
		ID: w.ID, Tenant: w.Tenant, WebhookID: orNull(w.WebhookID), URL: w.URL,
		Status: w.Status, Reason: orNull(w.Reason), Attempts: w.Attempts,
		NextAttemptAt: orNull(w.NextAttemptAt), CreatedAt: orNull(w.CreatedAt), Payload: payload, PayloadOmitted: payload == nil,
		OrderingKey: orNull(w.OrderingKey), IdempotencyKey: orNull(w.IdempotencyKey),
		EndpointID: orNull(w.EndpointID), EventID: orNull(w.EventID), EventType: orNull(w.EventType),
		Verdict: wire.Verdict(w.Verdict), Version: w.Version(),
	}
	if len(w.Log) > 0 {
		shown.LastAttempt = new(attemptOf(w.LastAttempt()))
	}
	return shown
}

func whole(w webhook.Webhook, err error) (wire.Webhook, error) {
	shown := listed(w)
	shown.AttemptLog = batch.Map(w.Log, attemptOf)
	return shown, err
}

func attemptOf(a webhook.Attempt) wire.Attempt {
	return wire.Attempt{
		Number: a.Number, Kind: a.Kind, Counted: a.Counted, StartedAt: a.StartedAt, DurationMS: a.Duration.Milliseconds(),
		StatusCode: orNull(a.StatusCode), Error: orNull(a.Error), Response: a.Response,
		URL: orNull(a.URL), Method: orNull(a.Method), RequestHeaders: orEmpty(a.RequestHeaders),
		RequestBody: orNull(a.RequestBody), ResponseHeaders: orEmpty(a.ResponseHeaders),
	}
}

func (s *server) webhookRoutes() {
	type search struct {
		wire.Filter
		PageSize
	}
	handle(s, route{pattern: "GET /v1/webhooks", id: "listWebhooks", summary: "Search the webhooks, newest first",
		scope: manage.ScopeRead},
		func(ctx context.Context, caller manage.Caller, in *search) (wire.Page[wire.Webhook], error) {
			found, err := s.manager.Webhooks(ctx, caller, in.Filter, in.Limit)
			return pageOf(found, listed), err
		})
	handle(s, route{pattern: "GET /v1/webhooks/{id}", id: "getWebhook", summary: "Read a webhook and its attempts",
		scope: manage.ScopeRead},
		func(ctx context.Context, caller manage.Caller, in *ByID) (wire.Webhook, error) {
			return whole(s.manager.Webhook(ctx, caller, in.ID))
		})
	handle(s, route{pattern: "POST /v1/webhooks/{id}/retry", id: "retryWebhook", summary: "Send a webhook again now",
		scope: manage.ScopeSupport},
		func(ctx context.Context, caller manage.Caller, in *sentFor[wire.Correction]) (wire.Webhook, error) {
			return whole(s.manager.Retry(ctx, caller, in.ID, in.value))
		})
	handle(s, route{pattern: "POST /v1/webhooks/{id}/cancel", id: "cancelWebhook", summary: "Cancel a webhook",
		scope: manage.ScopeSupport},
		func(ctx context.Context, caller manage.Caller, in *ByID) (wire.Webhook, error) {
			return whole(s.manager.Cancel(ctx, caller, in.ID))
		})
	handle(s, route{pattern: "POST /v1/webhooks/retry", id: "retryWebhooks", summary: "Retry by filter; status is failed unless given",
		scope: manage.ScopeSupport, timeout: bulkTime},
		func(ctx context.Context, caller manage.Caller, in *sent[wire.BulkRetry]) (wire.Outcome, error) {
			return s.manager.RetryAll(ctx, caller, in.value)
		})
	handle(s, route{pattern: "POST /v1/webhooks/cancel", id: "cancelWebhooks", summary: "Cancel by filter",
		scope: manage.ScopeSupport, timeout: bulkTime},
		func(ctx context.Context, caller manage.Caller, in *sent[wire.Bulk]) (wire.Outcome, error) {
			return s.manager.CancelAll(ctx, caller, in.value)
		})
	handle(s, route{pattern: "POST /v1/webhooks/erase", id: "eraseWebhooks", summary: "Delete by filter, with attempts and events",
		timeout: bulkTime},
		func(ctx context.Context, caller manage.Caller, in *sent[wire.Bulk]) (wire.Erasure, error) {
			return s.manager.Erase(ctx, caller, in.value)
		})
}
