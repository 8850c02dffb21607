package intake

import (
	"context"
	"errors"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/hookqueue/hookqueue/shared/batch"
	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

// Intake stores what is published.
type Intake struct {
	store    *store.Store
	placer   Placer
	fanOut   *FanOut
	webhooks *writer[store.NewWebhook]
	events   *writer[store.NewEvent]
	shares   shares
}

// New makes an Intake, which leaves to fanOut the events that it cannot fan out itself.
func New(st *store.Store, placer Placer, fanOut *FanOut) *Intake {
	in := &Intake{store: st, placer: placer, fanOut: fanOut}
	in.webhooks, in.events = newWriter(st.Limits, in.insertWebhooks), newWriter(st.Limits, in.insertEvents)
	return in
}

// Run writes for PublishWebhooks and PublishEvents until ctx ends.
func (in *Intake) Run(ctx context.Context) error {
	var writers errgroup.Group
	writers.Go(func() error { return in.webhooks.run(ctx) })
	writers.Go(func() error { return in.events.run(ctx) })
	return writers.Wait()
}

// PublishWebhooks stores checked webhooks in their order, and returns after the commit.
func (in *Intake) PublishWebhooks(ctx context.Context, hooks []store.NewWebhook) []Result {
	if len(hooks) == 0 || hooks[0].Tenant == "" {
		return in.webhooks.write(ctx, hooks)
	}
	return writeInShares(ctx, in.shares.of(hooks[0].Tenant), in.webhooks, hooks, store.NewWebhook.Size)
}

// PublishEvents stores checked events in their order, and returns after the commit.
func (in *Intake) PublishEvents(ctx context.Context, events []store.NewEvent) []Result {
	if len(events) == 0 || events[0].Tenant == "" {
		return in.events.write(ctx, events)
	}
	return writeInShares(ctx, in.shares.of(events[0].Tenant), in.events, events, in.fanOut.subscriptions.likelySize)
}

func (in *Intake) insertWebhooks(ctx context.Context, hooks []store.NewWebhook) ([]store.Receipt, error) {
	if err := in.store.CheckKeys(ctx, store.QueueTable, batch.Map(hooks, store.NewWebhook.Identity)); err != nil {
		return nil, err
	}
	hooks = slices.Clone(hooks) // A second try must be placed afresh.
	if err := in.placer.place(ctx, hooks); err != nil {
		return nil, err
	}
	receipts, err := in.store.InsertWebhooks(ctx, hooks)
	in.post(receipts)
	return receipts, err
}

func (in *Intake) insertEvents(ctx context.Context, published []store.NewEvent) ([]store.Receipt, error) {
	if err := in.store.CheckKeys(ctx, store.EventsTable, batch.Map(published, store.NewEvent.Identity)); err != nil {
		return nil, err
	}
	events, err := in.expand(ctx, published)
	if err != nil {
		return nil, err
	}
	spans := in.fanOut.tracePublished(events)
	receipts, err := in.store.InsertEvents(ctx, events)
	spans.end(err)
	if _, isRows := errors.AsType[*store.RowError](err); isRows && len(published) == 1 && len(events[0].Webhooks) > 0 {
		events[0].Status, events[0].Webhooks = webhook.EventPending, nil
		receipts, err = in.store.InsertEvents(ctx, events)
	}
	if slices.ContainsFunc(events, func(e store.NewEvent) bool { return e.Status == webhook.EventPending }) {
		in.fanOut.Woken.Raise()
	}
	in.post(receipts)
	return receipts, err
}

// expand takes as many of the events as make one commit, and gives each its webhooks, in the state that they start in.
func (in *Intake) expand(ctx context.Context, published []store.NewEvent) ([]store.NewEvent, error) {
	subscribed, err := in.fanOut.subscriptions.current(ctx)
	if err != nil {
		return nil, err
	}
	isPending := func(store.OwnKey) bool { return false }
	if subscribed.debounces || slices.ContainsFunc(published, func(e store.NewEvent) bool { return e.OrderingKey != "" }) {
		tenants := batch.Map(published, func(e store.NewEvent) string { return e.Tenant })
		if isPending, err = in.store.KeysOfPendingEvents(ctx, tenants...); err != nil {
			return nil, err
		}
	}
	events := fanOutAtOnce(published, subscribed, isPending, in.store.Limits())
	return events, in.placer.place(ctx, batch.Map(events, func(e store.NewEvent) []store.NewWebhook { return e.Webhooks })...)
}

// fanOutAtOnce gives their webhooks to as many of the events as make one commit. It leaves pending an event whose
// webhooks are too many or too large, and one that would overtake a pending event with its ordering key.
// Debouncing treats the highest id as the newest webhook, so a debounced event waits for every pending event of its tenant.
func fanOutAtOnce(
	published []store.NewEvent, subscribed *subscribers, isPending func(store.OwnKey) bool, limits store.Limits,
) (events []store.NewEvent) {
	leftPending := map[store.OwnKey]bool{}
	behind := func(key store.OwnKey) bool { return leftPending[key] || isPending(key) }
	size := 0
	for _, e := range published {
		e.Status = webhook.EventPending
		hooks := subscribed.webhooksOf(e)
		itsKey, anyKey := store.OwnKey{Tenant: e.Tenant, Key: e.OrderingKey}, store.OwnKey{Tenant: e.Tenant}
		debounced := slices.ContainsFunc(hooks, func(w store.NewWebhook) bool { return w.Debounce > 0 })
		mustWait := e.OrderingKey != "" && behind(itsKey) || debounced && behind(anyKey)
		if !mustWait && store.Fit(limits, hooks) == len(hooks) {
			e.Status, e.Webhooks = statusWith(hooks), hooks
		}
		size += e.Size()
		if len(events) > 0 && !limits.Holds(size) {
			break
		}
		events = append(events, e)
		if e.Status == webhook.EventPending {
			leftPending[itsKey], leftPending[anyKey] = true, true
		}
	}
	return events
}

func (in *Intake) post(receipts []store.Receipt) {
	var admitted []store.Candidate
	for _, r := range receipts {
		admitted = append(admitted, r.Admitted...)
	}
	in.placer.Publisher.Post(admitted)
}
