package intake

import (
	"context"
	"slices"
	"time"

	"github.com/hookqueue/hookqueue/producer/internal/admission"
	"github.com/hookqueue/hookqueue/shared/batch"
	"github.com/hookqueue/hookqueue/shared/loop"
	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/tracing"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

// FanOut turns pending events into one webhook for each endpoint that asks for them.
type FanOut struct {
	Woken  loop.Signal
	Tracer *tracing.Tracer

	store         *store.Store
	placer        Placer
	subscriptions *subscriptions
	nextTenant    string // the lowest id whose turn it is
}

// NewFanOut makes one.
func NewFanOut(st *store.Store, placer Placer) *FanOut {
	return &FanOut{Woken: loop.NewSignal(), store: st, placer: placer, subscriptions: &subscriptions{store: st}}
}

// Pass takes some pending events, and then one more part of a large one. So neither kind waits long for the other.
func (f *FanOut) Pass(ctx context.Context) (time.Duration, error) {
	pause := loop.UntilWoken
	for _, next := range []func(context.Context) ([]store.PendingEvent, error){f.nextInTurn, f.store.EventInParts} {
		events, err := next(ctx)
		if err == nil && len(events) > 0 {
			pause, err = 0, f.fanOut(ctx, events)
		}
		if err != nil {
			return 0, err
		}
	}
	return pause, nil
}

// nextInTurn goes round the tenants, so that one's backlog does not stand before the others' events.
func (f *FanOut) nextInTurn(ctx context.Context) ([]store.PendingEvent, error) {
	events, err := f.store.PendingEvents(ctx, f.nextTenant)
	if err != nil || len(events) > 0 || f.nextTenant == "" {
		return events, err
	}
	f.nextTenant = ""
	return f.store.PendingEvents(ctx, "")
}

func (f *FanOut) fanOut(ctx context.Context, events []store.PendingEvent) error {
	subscribed, err := f.subscriptions.current(ctx)
	if err != nil {
		return err
	}
	tenants, err := f.store.TenantsAmong(ctx, batch.Map(events, func(e store.PendingEvent) string { return e.Tenant }))
	if err != nil {
		return err
	}
	steps := nextSteps(events, subscribed, tenants, f.store.Limits())
	if last := steps[len(steps)-1].Event; last.LastEndpoint == 0 { // Those in parts have turns of their own.
		f.nextTenant = last.Tenant + "\x01" // the next id after it
	}
	if err := f.placer.place(ctx, batch.Map(steps, func(s store.FannedOut) []store.NewWebhook { return s.Webhooks })...); err != nil {
		return err
	}
	ctx, done := loop.Linger(ctx, admission.Grace)
	defer done()
	spans := f.tracePending(steps)
	admitted, err := f.store.FanOut(ctx, steps)
	spans.end(err)
	f.placer.Publisher.Post(admitted)
	return err
}

// nextSteps takes as many of the events as make one commit.
func nextSteps(
	events []store.PendingEvent, subscribed *subscribers, tenants store.TenantsByID, limits store.Limits,
) (steps []store.FannedOut) {
	size := 0
	for _, event := range events {
		step := nextStep(event, subscribed, tenants, limits)
		size += store.TotalSize(step.Webhooks)
		if len(steps) > 0 && !limits.Holds(size) {
			break
		}
		steps = append(steps, step)
	}
	return steps
}

// nextStep gives an event the webhooks that it lacks, or as many of them as Fit.
func nextStep(event store.PendingEvent, subscribed *subscribers, tenants store.TenantsByID, limits store.Limits) store.FannedOut {
	if reason := whyEventFails(event.Event, tenants, limits.Payload); reason != "" {
		return store.FannedOut{Event: event, Status: webhook.EventFailed, Reason: reason}
	}
	content := store.Content{Payload: string(event.Payload), EventType: event.Type, OrderingKey: event.OrderingKey}
	hooks := subscribed.webhooksOf(store.NewEvent{Content: content, Tenant: event.Tenant})
	hooks = slices.DeleteFunc(hooks, func(w store.NewWebhook) bool { return w.EndpointID <= event.LastEndpoint })
	step := store.FannedOut{Event: event, Status: statusWith(hooks), Webhooks: hooks[:store.Fit(limits, hooks)]}
	switch {
	case len(step.Webhooks) < len(hooks):
		step.Status = webhook.EventPending
	case event.LastEndpoint > 0:
		step.Status = webhook.FannedOut
	}
	return step
}

// whyEventFails is why an event that was inserted by SQL cannot be sent.
func whyEventFails(event webhook.Event, tenants store.TenantsByID, largestPayload int) webhook.Reason {
	switch {
	case !tenants.Know(event.Tenant):
		return webhook.UnknownTenant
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
