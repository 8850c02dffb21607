package api

import (
	"context"

	"github.com/hookqueue/hookqueue/producer/internal/manage"
	"github.com/hookqueue/hookqueue/shared/batch"
	"github.com/hookqueue/hookqueue/shared/webhook"
	"github.com/hookqueue/hookqueue/shared/wire"
)

func listedEvent(e webhook.Event) wire.ListedEvent {
	return wire.ListedEvent{
		ID: e.ID, Tenant: e.Tenant, Type: e.Type, Payload: ifJSON(e.Payload), OrderingKey: orNull(e.OrderingKey),
		Status: e.Status, Reason: orNull(e.Reason), CreatedAt: e.CreatedAt,
	}
}

func (s *server) eventRoutes() {
	type search struct {
		wire.EventFilter
		PageSize
	}
	handle(s, route{pattern: "GET /v1/events", id: "listEvents", summary: "Search the events, newest first", scope: manage.ScopeRead},
		func(ctx context.Context, caller manage.Caller, in *search) (wire.Page[wire.ListedEvent], error) {
			found, err := s.manager.Events(ctx, caller, in.EventFilter, in.Limit)
			return pageOf(found, listedEvent), err
		})
	handle(s, route{pattern: "GET /v1/events/{id}", id: "getEvent", summary: "Read an event and its webhooks", scope: manage.ScopeRead},
		func(ctx context.Context, caller manage.Caller, in *ByID) (wire.Event, error) {
			e, err := s.manager.Event(ctx, caller, in.ID)
			return wire.Event{ListedEvent: listedEvent(e), Webhooks: batch.Map(e.Webhooks, listed)}, err
		})
	handle(s, route{pattern: "POST /v1/endpoints/{id}/backfill", id: "backfillEndpoint",
		summary: "Send an endpoint the events that it missed",
		timeout: bulkTime},
		func(ctx context.Context, caller manage.Caller, in *sentFor[wire.Backfill]) (wire.Progress, error) {
			return s.manager.Backfill(ctx, caller, in.ID, in.value)
		})
}
