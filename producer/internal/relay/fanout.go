package relay

import (
	"context"
	"errors"
	"math"
	"sync"
	"time"

	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

// mostFannedOut keeps a transaction short. One event's webhooks always go together, however many.
const mostFannedOut = 1000

// fanOut turns the oldest pending events into one webhook for each endpoint that asks for them.
func (r *Relay) fanOut(ctx context.Context) (time.Duration, error) {
	events, err := r.store.PendingEvents(ctx)
	if err != nil || len(events) == 0 {
		return untilWoken, err
	}
	endpoints, err := r.store.Endpoints(ctx, 0, math.MaxInt32)
	if err != nil {
		return 0, err
	}
	err = r.fanOutTo(ctx, endpoints, events)
	if errors.Is(err, store.ErrRefused) {
		err = r.fanOutTo(ctx, endpoints, events[:1])
	}
	if errors.Is(err, store.ErrRefused) {
		r.log.WithField("event_id", events[0].ID).Warn("the database refused an event's webhooks")
		events[0].Status, events[0].Reason = webhook.EventFailed, webhook.InvalidPayload
		_, err = r.store.FanOut(ctx, events[:1], nil)
	}
	return 0, err
}

func (r *Relay) fanOutTo(ctx context.Context, endpoints []webhook.Endpoint, events []webhook.Event) error {
	var hooks []store.NewWebhook
	taken := 0
	for ; taken < len(events) && len(hooks) < mostFannedOut; taken++ {
		hooks = append(hooks, webhooksOf(&events[taken], endpoints, r.store.Limits().Payload)...)
	}
	keyed, err := r.store.FanOut(ctx, events[:taken], hooks)
	if err != nil {
		return err
	}
	for _, hook := range hooks {
		r.NoteDue(hook.Destination)
	}
	return r.Advance(ctx, keyed)
}

// webhooksOf also sets the event's status.
func webhooksOf(event *webhook.Event, endpoints []webhook.Endpoint, largestPayload int) (hooks []store.NewWebhook) {
	if event.Reason = flaw(*event, largestPayload); event.Reason != "" {
		event.Status = webhook.EventFailed
		return nil
	}
	content := store.Content{Payload: string(event.Payload), EventType: event.Type, OrderingKey: event.OrderingKey}
	decoded := sync.OnceValue(func() any { return webhook.Decode(event.Payload) })
	event.Status = webhook.NoSubscribers
	for _, e := range endpoints {
		if e.Subscribes(event.Type) && (len(e.Filter) == 0 || e.Filter.Matches(decoded())) {
			event.Status = webhook.FannedOut
			hooks = append(hooks, store.NewWebhook{Content: content, Route: webhook.RouteTo(e), Destination: webhook.DestinationID(e.ID), EventID: event.ID})
		}
	}
	return hooks
}

// flaw is why an event that was inserted by SQL cannot be sent.
func flaw(event webhook.Event, largestPayload int) webhook.Reason {
	switch {
	case webhook.CheckEventType(event.Type) != nil:
		return webhook.InvalidType
	case len(event.Payload) > largestPayload:
		return webhook.PayloadTooLarge
	case !webhook.IsJSON(event.Payload):
		return webhook.InvalidPayload
	default:
		return ""
	}
}
