package api

import (
	"context"
	"net/http"

	"github.com/hookqueue/hookqueue/producer/internal/manage"
	"github.com/hookqueue/hookqueue/shared/webhook"
	"github.com/hookqueue/hookqueue/shared/wire"
)

// ByType is the input of a route about one type of event.
type ByType struct {
	Type string `path:"type"`
}

func typeOf(t webhook.EventType) wire.EventType {
	return wire.EventType{Type: t.Type, Description: t.Description, Example: ifJSON([]byte(t.Example)), ExampleEventID: t.ExampleOf}
}

func (s *server) catalogueRoutes() {
	handle(s, route{pattern: "GET /v1/event-types", id: "listEventTypes", summary: "List the event types that were published or described",
		scope: manage.ScopeRead},
		func(ctx context.Context, caller manage.Caller, in *listing) (wire.Page[wire.EventType], error) {
			found, err := s.manager.EventTypes(ctx, caller, in.Cursor, in.Limit)
			return pageOf(found, typeOf), err
		})
	type describing struct {
		ByType
		sent[wire.TypeDescription]
	}
	handle(s, route{pattern: "PUT /v1/event-types/{type}", id: "describeEventType", summary: "Set a type's description or example"},
		func(ctx context.Context, caller manage.Caller, in *describing) (wire.EventType, error) {
			t, err := s.manager.DescribeType(ctx, caller, in.Type, in.value)
			return typeOf(t), err
		})
	type forgetting struct {
		ByType
		Narrowing
	}
	register(s, route{pattern: "DELETE /v1/event-types/{type}", id: "forgetEventType",
		summary: "Delete a type's description and example",
		status:  http.StatusNoContent},
		func(ctx context.Context, caller manage.Caller, in *forgetting) (*struct{}, error) {
			return &struct{}{}, s.manager.ForgetType(ctx, caller, in.Type)
		})
	handle(s, route{pattern: "POST /v1/endpoints/{id}/example", id: "sendExample", summary: "Send an endpoint the example of a type",
		status: http.StatusAccepted},
		func(ctx context.Context, caller manage.Caller, in *sentFor[wire.Example]) (wire.Receipt, error) {
			stored, err := s.manager.SendExample(ctx, caller, in.ID, in.value.Type)
			return receiptOf(stored), err
		})
}
