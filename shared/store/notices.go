package store

import (
	"context"
	"slices"
	"time"

	"github.com/hookqueue/hookqueue/shared/webhook"
)

var selectAlertListeners = define("selectAlertListeners", `
	SELECT {subscriber} FROM {endpoints} WHERE event_types LIKE '%hookqueue.%'`)

// Announce publishes those of the engine's own events that an endpoint names.
func (s *Store) Announce(ctx context.Context, notices []webhook.Notice) error {
	if len(notices) == 0 {
		return nil
	}
	listeners, err := s.AlertListeners(ctx)
	if err != nil {
		return err
	}
	var events []NewEvent
	for _, notice := range notices {
		if !slices.ContainsFunc(listeners, func(e webhook.Endpoint) bool { return e.Tenant == notice.Tenant && e.GetsSingly(notice.Type) }) {
			continue
		}
		payload, err := notice.LinkedTo(s.cfg.PublicURL).Payload(time.Now())
		if err != nil {
			return err
		}
		content := Content{EventType: notice.Type, IdempotencyKey: notice.Key, Payload: payload}
		events = append(events, NewEvent{Content: content, Tenant: notice.Tenant, Status: webhook.EventPending})
	}
	for chunk := range slices.Chunk(events, Batch) {
		if _, err := s.InsertEvents(ctx, chunk); err != nil {
			return err
		}
	}
	return nil
}

// AlertListeners returns the endpoints that name one of the engine's own events.
func (s *Store) AlertListeners(ctx context.Context) ([]webhook.Endpoint, error) {
	return s.subscribers(ctx, s.bind(selectAlertListeners, nil))
}
