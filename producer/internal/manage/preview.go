package manage

import (
	"cmp"
	"context"
	"errors"

	"github.com/hookqueue/hookqueue/shared/signature"
	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/webhook"
	"github.com/hookqueue/hookqueue/shared/wire"
)

// NewestEvents lists some to preview with, without their payloads.
func (m *Manager) NewestEvents(ctx context.Context, caller Caller, limit int) ([]webhook.Event, error) {
	if err := caller.Require(ScopeAdmin); err != nil {
		return nil, err
	}
	return m.store.NewestEvents(ctx, caller.within(), limit)
}

// Preview says what an endpoint would send, with the trial's settings laid over its own. It saves and sends nothing.
func (m *Manager) Preview(ctx context.Context, caller Caller, id int64, trial wire.Trial) (wire.Preview, error) {
	if err := caller.Require(ScopeAdmin); err != nil {
		return wire.Preview{}, err
	}
	e, err := m.findEndpoint(ctx, caller, id)
	if err != nil {
		return wire.Preview{}, err
	}
	if e.Credentials == nil {
		return wire.Preview{}, store.ErrWrongKey
	}
	return m.preview(ctx, caller, e, trial)
}

// PreviewNew is Preview for an endpoint that is not registered yet.
func (m *Manager) PreviewNew(ctx context.Context, caller Caller, trial wire.Trial) (wire.Preview, error) {
	if err := caller.Require(ScopeAdmin); err != nil {
		return wire.Preview{}, err
	}
	trial.URL = cmp.Or(trial.URL, new(""))
	return m.preview(ctx, caller, webhook.Endpoint{Credentials: &webhook.Credentials{Secret: signature.NewSecret()}}, trial)
}

func (m *Manager) preview(ctx context.Context, caller Caller, e webhook.Endpoint, trial wire.Trial) (wire.Preview, error) {
	if err := m.apply(trial.EndpointSettings, &e); err != nil {
		return wire.Preview{}, err
	}
	event, err := m.trialEvent(ctx, caller, trial)
	if err != nil {
		return wire.Preview{}, err
	}
	shown, err := m.previewRequest(ctx, e, event)
	shown.Subscribed, shown.PassesFilter = e.Subscribes(event.Type), e.Filter.Matches(webhook.Decode(event.Payload))
	return shown, err
}

func (m *Manager) trialEvent(ctx context.Context, caller Caller, t wire.Trial) (webhook.Event, error) {
	switch {
	case t.EventID == 0 && t.Type == "":
		return webhook.Event{}, refuse(Invalid, "event_id", "or type is required; give a stored event's id, or a type and a payload")
	case t.EventID == 0:
		problem := cmp.Or(invalid("type", webhook.CheckEventType(t.Type)), m.checkContent(wire.Content{Payload: t.Payload}))
		return webhook.Event{Type: t.Type, Payload: t.Payload}, problem
	case t.Type != "" || t.Payload != nil:
		return webhook.Event{}, refuse(Invalid, "event_id", "takes the place of type and payload; give event_id alone, or type and payload")
	}
	event, err := m.findEvent(ctx, caller, t.EventID)
	switch {
	case errors.Is(err, store.ErrNotFound):
		return event, refuse(Invalid, "event_id", "is %d, which no event has; it may have been erased, so choose another", t.EventID)
	case err == nil && (event.Status == webhook.EventFailed || !webhook.IsJSON(event.Payload)):
		return event, refuse(Invalid, "event_id", "names an event that cannot be sent; choose another")
	default:
		return event, err
	}
}
