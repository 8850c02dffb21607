package store

import (
	"context"
	"errors"
	"slices"

	"github.com/hookqueue/hookqueue/shared/batch"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

var selectCopies = define("selectCopies", `
	SELECT event_id, COALESCE(endpoint_id, 0) FROM {queue} {by_event} WHERE event_id IN (:ids)`)

// lacking gives the events' webhooks, but not those that fanOutSingly has stored before.
func (s *Store) lacking(ctx context.Context, on runner, events []FannedOut) (hooks []NewWebhook, err error) {
	have, err := collect(ctx, s, on, pair[int64], s.bind(selectCopies, args{"ids": batch.Map(events, fannedOutID)}))
	stored := batch.Group(have, func(ids [2]int64) [2]int64 { return ids })
	for _, f := range events {
		hooks = append(hooks, ofEvent(f.Event.ID, f.Webhooks)...)
	}
	return slices.DeleteFunc(hooks, func(w NewWebhook) bool { return stored[[2]int64{w.eventID, w.EndpointID}] != nil }), err
}

// fanOutSingly follows the error of one event, whose cause may be a trigger or a constraint that refuses only one endpoint's
// webhook. It stores each of the others, and gives the error back, so that the event is set aside for the rest.
// If the database can store the payload for no endpoint, the event fails.
func (s *Store) fanOutSingly(ctx context.Context, f FannedOut, cause error) (admitted []Candidate, _ error) {
	if errors.Is(cause, errOvertaken) {
		return nil, cause
	}
	if fault, isRows := errors.AsType[*RowError](s.blame(ctx, cause)); !isRows || fault.Locked {
		return nil, cause
	}
	hooks, err := s.lacking(ctx, s.reader, []FannedOut{f})
	if err != nil {
		return nil, err
	}
	anyStored := len(hooks) < len(f.Webhooks) || f.Event.LastEndpoint > 0
	for _, w := range hooks {
		born, err := s.fanOut(ctx, []FannedOut{{Event: f.Event, Status: webhook.EventPending, Webhooks: []NewWebhook{w}, outOfOrder: true}})
		admitted, anyStored = append(admitted, born...), anyStored || err == nil
	}
	if errors.Is(cause, ErrRefused) && !anyStored {
		return s.fanOut(ctx, []FannedOut{{Event: f.Event, Status: webhook.EventFailed, Reason: webhook.InvalidPayload}})
	}
	return admitted, cause
}
