package store

import (
	"cmp"
	"context"
	"slices"

	"github.com/hookqueue/hookqueue/shared/batch"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

var selectNewestEvents = define("selectNewestEvents", `
	SELECT id, type, {millis created_at} FROM {events} WHERE {within hookqueue_tenant} ORDER BY id DESC LIMIT :limit`)

// NewestEvents lists them from the newest, each with only its id, type and time.
func (s *Store) NewestEvents(ctx context.Context, within Within, limit int) ([]webhook.Event, error) {
	fields := func(e *webhook.Event) []any { return []any{&e.ID, &e.Type, moment{&e.CreatedAt}} }
	return collect(ctx, s, s.reader, fields, s.bind(selectNewestEvents, args{"within": within, "limit": limit}))
}

// selectEvents reads one byte more than a payload may have, which shows that it is too large.
var selectEvents = define("selectEvents", `
	SELECT id, hookqueue_tenant, type, SUBSTR({exact_payload}, 1, :largest + 1), COALESCE(ordering_key, ''), {event_status},
		COALESCE(reason, ''), {millis created_at}, hookqueue_last_endpoint, COALESCE(hookqueue_trace, '')
	FROM {events} WHERE id IN (:ids) ORDER BY id`)

func (s *Store) events(ctx context.Context, ids []int64) ([]PendingEvent, error) {
	return s.eventsUpTo(ctx, ids, s.Limits().Payload)
}

// Events reads some for a list, newest first: without their webhooks, and without large payloads.
func (s *Store) Events(ctx context.Context, ids []int64) ([]webhook.Event, error) {
	found, err := s.eventsUpTo(ctx, ids, SmallPayload)
	slices.SortFunc(found, func(a, b PendingEvent) int { return cmp.Or(b.CreatedAt.Compare(a.CreatedAt), cmp.Compare(b.ID, a.ID)) })
	return batch.Map(found, func(e PendingEvent) webhook.Event {
		if len(e.Payload) > SmallPayload {
			e.Payload = nil
		}
		return e.Event
	}), err
}

func (s *Store) eventsUpTo(ctx context.Context, ids []int64, largest int) ([]PendingEvent, error) {
	return collect(ctx, s, s.reader, func(e *PendingEvent) []any {
		return []any{&e.ID, &e.Tenant, &e.Type, &e.Payload, &e.OrderingKey, &e.Status, &e.Reason,
			moment{&e.CreatedAt}, &e.LastEndpoint, &e.Trace}
	}, s.bind(selectEvents, args{"ids": ids, "largest": largest}))
}

// Event reads one, with its webhooks.
func (s *Store) Event(ctx context.Context, id int64) (webhook.Event, error) {
	found, err := s.events(ctx, []int64{id})
	if err = mustMatch(len(found), err); err != nil {
		return webhook.Event{}, err
	}
	found[0].Webhooks, err = s.listed(ctx, s.bind(selectWebhooksOfEvent, args{"id": id}))
	return found[0].Event, err
}
