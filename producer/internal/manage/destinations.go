package manage

import (
	"context"

	"github.com/hookqueue/hookqueue/shared/batch"
	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

// Destinations lists those that have had an attempt: the endpoints first.
func (m *Manager) Destinations(ctx context.Context, caller Caller, cursor string, limit int) (Page[webhook.Destination], error) {
	if err := caller.RequireKey(ScopeRead); err != nil {
		return Page[webhook.Destination]{}, err
	}
	after, err := parseIDCursor(cursor)
	if err != nil {
		return Page[webhook.Destination]{}, err
	}
	ids, err := m.store.DestinationIDs(ctx, caller.within(), webhook.DestinationID(after), limit+1)
	if err != nil {
		return Page[webhook.Destination]{}, err
	}
	all, err := m.findDestinations(ctx, caller, ids)
	destinations := batch.Map(ids, func(id webhook.DestinationID) webhook.Destination { return caller.viewDestination(all[id]) })
	return pageByID(destinations, limit, func(d webhook.Destination) int64 { return int64(d.ID) }), err
}

// Health reads what attempts have shown about some destinations.
func (m *Manager) Health(ctx context.Context, caller Caller, ids ...webhook.DestinationID) (store.Destinations, error) {
	if err := caller.Require(ScopeRead); err != nil {
		return nil, err
	}
	all, err := m.findDestinations(ctx, caller, ids)
	for id, destination := range all {
		all[id] = caller.viewDestination(destination)
	}
	return all, err
}
