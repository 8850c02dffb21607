package admission

import (
	"context"
	"slices"
	"time"

	"github.com/hookqueue/hookqueue/shared/batch"
	"github.com/hookqueue/hookqueue/shared/broker"
	"github.com/hookqueue/hookqueue/shared/loop"
	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

const (
	// mostOffered is promised in docs/rabbitmq.md. A consumer claims so many in two or three seconds, which a new row may wait.
	mostOffered = 10_000
	// offerInterval is a fifth of the time between two samples of the management UI.
	offerInterval = time.Second
	// purgedAfter is far longer than another producer takes between offering rows and publishing their messages.
	purgedAfter = 5 * time.Second
)

// Offerer takes Admission's place while no consumer runs. It gives each due row a message, so that the broker shows
// what waits. The rows stay pending.
type Offerer struct {
	Store     *store.Store
	Publisher *Publisher
	Poller    *Poller

	emptySince time.Time // since when the delivery queue is seen empty, though rows are due
	purges     int       // each doubles the wait for the next, since a message-ttl policy empties the queue again and again
}

// Pass offers as many rows as the delivery queue has room for.
func (o *Offerer) Pass(ctx context.Context) (time.Duration, error) {
	watch := o.Publisher.QueueWatch
	if !watch.absent() {
		o.emptySince, o.purges = time.Time{}, 0
		return offerInterval, nil
	}
	if o.Poller.Damage().Processing {
		if n, err := o.Store.OfferAdmitted(ctx); err != nil || n == store.Batch {
			return 0, err
		}
	}
	ready := batch.Keep(o.Poller.Due(), func(b store.Backlog) bool { return !b.Held && b.Destination != webhook.CanaryDestination })
	destinations := batch.Map(ready, func(b store.Backlog) webhook.DestinationID { return b.Destination })
	queue, err := watch.ask(ctx)
	if err != nil || queue.Consumers > 0 {
		return offerInterval, nil //nolint:nilerr // The Publisher reports the broker's outage; this job's errors are the database's.
	}
	if o.purged(queue.Messages == 0 && len(destinations) > 0, time.Now()) {
		if err := o.Store.ForgetMessages(ctx, destinations); err != nil {
			return 0, err
		}
	}
	if queue.Messages >= mostOffered {
		return offerInterval, nil
	}
	due, err := o.Store.Unoffered(ctx, destinations, mostOffered-queue.Messages)
	if err != nil {
		return 0, err
	}
	return offerInterval, o.offer(ctx, due, queue.Messages)
}

// purged reports that the messages of due rows are gone. One look cannot tell, since another producer may be about to publish them.
func (o *Offerer) purged(emptyThoughDue bool, now time.Time) bool {
	switch {
	case !emptyThoughDue:
		o.emptySince = time.Time{}
	case o.emptySince.IsZero():
		o.emptySince = now
	case now.Sub(o.emptySince) > purgedAfter<<o.purges:
		o.emptySince = time.Time{}
		o.purges++
		return true
	}
	return false
}

// offer asks before each batch, since a consumer may have started, or another producer may be filling the queue too.
func (o *Offerer) offer(ctx context.Context, due []store.Candidate, queued int) error {
	lingering, done := loop.Linger(ctx, Grace)
	defer done()
	for rows := range slices.Chunk(due, store.Batch) {
		offered, err := o.Store.Offer(lingering, rows[:min(len(rows), mostOffered-queued)])
		if err != nil || len(offered) == 0 || o.Publisher.publish(lingering, offered, offerOf) != nil {
			return err
		}
		o.emptySince = time.Time{}
		queue, _ := o.Publisher.QueueWatch.ask(ctx)
		queued = queue.Messages
		if !o.Publisher.QueueWatch.absent() || queued >= mostOffered {
			break
		}
	}
	return nil
}

func offerOf(c store.Candidate) broker.Message {
	m := message(c)
	m.Offered = true
	return m
}
