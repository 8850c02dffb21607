package relay

import (
	"context"
	"slices"
	"time"

	"github.com/hookqueue/hookqueue/shared/batch"
	"github.com/hookqueue/hookqueue/shared/broker"
	"github.com/hookqueue/hookqueue/shared/store"
)

// publish sends a message for each admitted row, while the next are being admitted.
func (r *Relay) publish(ctx, lingering context.Context) {
	for first := range r.outbox {
		rows := slices.Concat(batch.Gather(first, r.outbox, cap(r.outbox))...)
		if !r.broker.Up() {
			r.withdraw(lingering, rows)
		} else if err := r.transport.Publish(lingering, batch.Map(rows, message), int(r.consumers.Load())); err != nil {
			r.withdraw(lingering, rows)
			r.awaitBroker(ctx, err)
		}
		batch.Rest(len(rows))
	}
}

func message(c store.Candidate) broker.Message {
	m := broker.Message{ID: c.ID, Ticket: c.Ticket, Attempt: c.Attempts + 1, Bulk: store.Bulk(c.Size)}
	if target, _, err := c.Resolve(); err == nil {
		m.Destination = target.Address()
	}
	return m
}

// withdraw returns rows to the table. If that fails too, their lease runs out and they are published again.
func (r *Relay) withdraw(ctx context.Context, rows []store.Candidate) {
	for chunk := range slices.Chunk(rows, store.Batch) {
		_ = r.store.Withdraw(ctx, batch.Map(chunk, candidateID), batch.Map(chunk, func(c store.Candidate) int64 { return c.Ticket }))
	}
}

// awaitBroker reports a failure, and waits until the broker answers again. Nothing is admitted meanwhile.
func (r *Relay) awaitBroker(ctx context.Context, failure error) {
	_ = r.broker.Retry(ctx, func() (err error) {
		if err, failure = failure, nil; err != nil {
			return err
		}
		return r.transport.Connect(ctx)
	})
}

// watchBroker declares the queues at start, and notices an outage before any row is admitted into it.
func (r *Relay) watchBroker(ctx context.Context) (time.Duration, error) {
	return time.Second, r.transport.Connect(ctx)
}
