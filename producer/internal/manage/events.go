package manage

import (
	"context"
	"slices"

	"github.com/hookqueue/hookqueue/shared/batch"
	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/webhook"
	"github.com/hookqueue/hookqueue/shared/wire"
)

// Event reads one, with its webhooks.
func (m *Manager) Event(ctx context.Context, caller Caller, id int64) (webhook.Event, error) {
	if err := caller.RequireKey(ScopeRead); err != nil {
		return webhook.Event{}, err
	}
	e, err := m.findEvent(ctx, caller, id)
	if err != nil {
		return webhook.Event{}, err
	}
	own := batch.Keep(e.Webhooks, func(w webhook.Webhook) bool { return caller.reaches(w.Tenant, w.EndpointID) })
	e.Webhooks, err = m.viewWebhooks(ctx, caller, own)
	return e, err
}

var eventStatuses = []webhook.EventStatus{"", webhook.EventPending, webhook.FannedOut, webhook.NoSubscribers, webhook.EventFailed}

// Events lists those that pass the filter, newest first, without their webhooks.
func (m *Manager) Events(ctx context.Context, caller Caller, f wire.EventFilter, limit int) (page Page[webhook.Event], err error) {
	if err := caller.RequireKey(ScopeRead); err != nil {
		return page, err
	}
	search, after, err := parseFilter(wire.Filter{
		Tenant: f.Tenant, EventType: f.EventType, Since: f.Since, Until: f.Until, Payload: f.Payload, Value: f.Value, Cursor: f.Cursor,
	})
	if err != nil {
		return page, err
	}
	search.Events, search.Status = true, webhook.Status(keyword(f.Status))
	if !slices.Contains(eventStatuses, webhook.EventStatus(search.Status)) {
		return page, refuse(Invalid, "status", "must be pending, fanned_out, no_subscribers or failed")
	}
	found, err := m.nextPage(ctx, caller, search, after, limit)
	if err != nil {
		return page, err
	}
	page.Place = found.Place
	page.Items, err = m.store.Events(ctx, store.PositionIDs(found.Items))
	return page, err
}
