package manage

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/hookqueue/hookqueue/shared/broker"
	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

// Backlog is how much waits. Its counts stop at store.CountCap.
type Backlog struct {
	Pending, Processing, Failed int
	OldestDue                   time.Duration
	DestinationsDown            int
	Consumers                   []store.Consumer
	SetAside                    []store.SetAside // by this producer or by a consumer
}

// Overview is the state of the whole cluster.
type Overview struct {
	Backlog
	History     []store.Tally // only the minutes that had an attempt
	Queues      []broker.Queue
	BrokerError error
}

// backlog leaves out the consumers and their rows, unless it is the whole installation's.
func (m *Manager) backlog(ctx context.Context, within store.Within) (b Backlog, err error) {
	var errs [5]error
	b.Pending, errs[0] = m.counts.get(ctx, counted{within, webhook.Pending}, m.store.Count)
	b.Processing, errs[1] = m.counts.get(ctx, counted{within, webhook.Processing}, m.store.Count)
	b.Failed, errs[2] = m.counts.get(ctx, counted{within, webhook.Failed}, m.store.Count)
	b.DestinationsDown, errs[3] = m.store.OpenBreakers(ctx, within)
	b.OldestDue = m.poller.OldestDue(within)
	if within == store.Everywhere {
		b.Consumers, errs[4] = m.store.Consumers(ctx)
		b.SetAside = m.store.AllSetAside(b.Consumers)
	}
	return b, errors.Join(errs[:]...)
}

// Overview has the history of the given span, up to a week. For one tenant it has only that tenant's counts.
func (m *Manager) Overview(ctx context.Context, caller Caller, span time.Duration) (o Overview, err error) {
	if err := caller.RequireKey(ScopeRead); err != nil {
		return o, err
	}
	if caller.Tenant != "" {
		o.Backlog, err = m.backlog(ctx, caller.within())
		return o, err
	}
	var asking sync.WaitGroup
	asking.Go(func() { o.Queues, o.BrokerError = m.queues.get(ctx, m.transport) })
	if o.Backlog, err = m.backlog(ctx, store.Everywhere); err == nil {
		o.History, err = m.store.Tallies(ctx, time.Now().Add(-span))
	}
	asking.Wait()
	return o, err
}

// queueCache keeps a page that many people watch from opening a connection to the broker for each.
type queueCache struct {
	mu     sync.Mutex
	until  time.Time
	queues []broker.Queue
	err    error
}

func (c *queueCache) get(ctx context.Context, transport broker.Transport) ([]broker.Queue, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if time.Now().After(c.until) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
		defer cancel()
		c.queues, c.err = transport.Queues(ctx)
		c.until = time.Now().Add(2 * time.Second)
	}
	return c.queues, c.err
}

// Delivering reports whether any consumer is live, which is all that a tenant learns of the cluster.
func (m *Manager) Delivering(ctx context.Context, caller Caller) (bool, error) {
	if err := caller.Require(ScopeRead); err != nil {
		return false, err
	}
	live, err := m.store.Consumers(ctx)
	return len(live) > 0, err
}
