package alerts

import (
	"context"
	"time"

	"github.com/hookqueue/hookqueue/shared/batch"
	"github.com/hookqueue/hookqueue/shared/loop"
	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

// ToEndpoints tells each tenant's chats of that tenant's incidents.
func ToEndpoints(s Services) *Notifier {
	return &Notifier{Services: s, Woken: loop.NewSignal(), channel: endpoints{s}}
}

type endpoints struct{ Services }

func (endpoints) serves(a store.Audience) bool { return a != store.Operator }

func (c endpoints) notify(ctx context.Context, incidents []webhook.Incident) (hooks []store.NewWebhook, err error) {
	listeners, err := c.Store.AlertListeners(ctx)
	if err != nil {
		return nil, err
	}
	for _, e := range listeners {
		wanted := batch.Keep(incidents, e.GetsInAlert)
		if len(wanted) == 0 {
			continue
		}
		alert, err := c.newAlert(ctx, wanted)
		if err != nil {
			return nil, err
		}
		payload, err := alert.Payload(time.Now())
		if err != nil {
			return nil, err
		}
		content := store.Content{EventType: webhook.EventAlert, Payload: payload}
		hooks = append(hooks, store.NewWebhook{Content: content, Route: webhook.RouteTo(e), Destination: webhook.DestinationID(e.ID)})
	}
	return hooks, nil
}
