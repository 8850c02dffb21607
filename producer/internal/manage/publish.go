package manage

import (
	"context"
	"errors"

	"github.com/hookqueue/hookqueue/producer/internal/intake"
	"github.com/hookqueue/hookqueue/shared/batch"
	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/telemetry"
	"github.com/hookqueue/hookqueue/shared/tracing"
	"github.com/hookqueue/hookqueue/shared/wire"
)

// Result is what became of one item that was published.
type Result = intake.Result

// PublishWebhooks stores those that are in order, and gives each its result.
func (m *Manager) PublishWebhooks(ctx context.Context, caller Caller, hooks []wire.NewWebhook) ([]Result, error) {
	if err := caller.Require(ScopePublish); err != nil {
		return nil, err
	}
	book, trace := addressBook{}, tracing.Traceparent(ctx)
	check := func(in wire.NewWebhook) (store.NewWebhook, error) {
		owner, err := m.recentOwnerOf(ctx, caller, in.Tenant)
		if err != nil {
			return store.NewWebhook{}, err
		}
		w, err := m.checkWebhook(in, m.addressOf(ctx, caller, book, owner.ID, in))
		w.Trace = trace
		return w, err
	}
	return publish(ctx, m, "webhook", store.QueueTable, hooks, m.intake.PublishWebhooks, check), nil
}

// PublishEvents stores those that are in order, and gives each its result.
func (m *Manager) PublishEvents(ctx context.Context, caller Caller, events []wire.NewEvent) ([]Result, error) {
	if err := caller.Require(ScopePublish); err != nil {
		return nil, err
	}
	trace := tracing.Traceparent(ctx)
	check := func(in wire.NewEvent) (store.NewEvent, error) {
		owner, err := m.recentOwnerOf(ctx, caller, in.Tenant)
		if err != nil {
			return store.NewEvent{}, err
		}
		content, err := m.checkEvent(in)
		content.Trace = trace
		return store.NewEvent{Content: content, Tenant: owner.ID}, err
	}
	return publish(ctx, m, "event", store.EventsTable, events, m.intake.PublishEvents, check), nil
}

func publish[In any, T store.Identified](
	ctx context.Context, m *Manager, kind string, table store.Table, items []In,
	write func(context.Context, []T) []Result, check func(In) (T, error),
) []Result {
	var (
		results = make([]Result, len(items))
		rows    = make([]T, len(items))
		places  []int // of the items that are still going
	)
	for i, item := range items {
		if rows[i], results[i].Err = check(item); results[i].Err == nil {
			places = append(places, i)
		}
	}
	for _, own := range batch.Group(places, func(i int) string { return rows[i].Identity().Tenant }) {
		over, err := m.overRate(ctx, table, batch.Map(own, func(i int) store.Identity { return rows[i].Identity() }))
		for _, n := range over {
			results[own[n]].Err = err
		}
	}
	places = batch.Keep(places, func(i int) bool { return results[i].Err == nil })
	checked := batch.Map(places, func(i int) T { return rows[i] })
	accepted := 0
	for i, stored := range write(ctx, checked) {
		stored.Err = notStored(kind, stored.Err)
		// A row that was inserted by SQL has no fingerprint to differ from.
		if stored.Fingerprint != 0 && stored.Fingerprint != checked[i].Identity().Fingerprint {
			stored.Err = refuse(Conflict, "idempotency_key",
				"was used for %s %d, whose content differs; use a new key for new content", kind, stored.ID)
		}
		if results[places[i]] = stored; stored.Err == nil {
			accepted++
		}
	}
	telemetry.Published.WithLabelValues(kind).Add(float64(accepted))
	return results
}

// notStored explains a fault of one row. A lock ends, and a trigger can be corrected, so the publisher should try again.
func notStored(kind string, err error) error {
	if fault, is := errors.AsType[*store.RowError](err); is && !errors.Is(err, store.ErrRefused) {
		return refuse(NotNow, kind, "was not stored, because the database refused this one row: %v; send it again later", fault)
	}
	return refusedBy("payload", err)
}
