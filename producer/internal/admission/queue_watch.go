package admission

import (
	"context"
	"sync"
	"time"

	"github.com/hookqueue/hookqueue/shared/broker"
	"github.com/hookqueue/hookqueue/shared/loop"
)

const (
	// askInterval is how soon it is noticed that the consumers have gone, or that the broker has.
	askInterval = 500 * time.Millisecond
	// askWhileNone is how long a webhook may wait after the first consumer has started.
	askWhileNone = 100 * time.Millisecond
	// absentAfter is longer than a consumer takes to start again.
	absentAfter = 2 * time.Second
)

// QueueWatch knows how many consumers the delivery queue has, as the broker last said.
type QueueWatch struct {
	Changed loop.Signal // raised when that number changes

	transport broker.Transport

	mu        sync.Mutex
	consumers int
	asked     time.Time
	noneSince time.Time
}

func newQueueWatch(transport broker.Transport) *QueueWatch {
	w := &QueueWatch{Changed: loop.NewSignal(), transport: transport}
	if !transport.Durable() {
		w.consumers = 1 // It is in this process.
	}
	return w
}

func (w *QueueWatch) ask(ctx context.Context) (broker.Queue, error) {
	queue, err := w.transport.DeliveryQueue(ctx)
	w.mu.Lock()
	defer w.mu.Unlock()
	w.asked = time.Now()
	if err != nil || queue.Consumers > 0 {
		w.noneSince = time.Time{} // After an outage, consumers need their time to connect too.
	} else if w.noneSince.IsZero() {
		w.noneSince = w.asked
	}
	if err == nil && queue.Consumers != w.consumers {
		w.consumers = queue.Consumers
		w.Changed.Raise()
	}
	return queue, err
}

// askIfDue says how long it is until the next time.
func (w *QueueWatch) askIfDue(ctx context.Context) (_ time.Duration, err error) {
	if w.untilDue() <= 0 {
		_, err = w.ask(ctx)
	}
	return w.untilDue(), err
}

func (w *QueueWatch) untilDue() time.Duration {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.consumers == 0 {
		return askWhileNone - time.Since(w.asked)
	}
	return askInterval - time.Since(w.asked)
}

// Consumers is how many are subscribed, whichever installation they belong to.
func (w *QueueWatch) Consumers() int {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.consumers
}

// absent reports that there has been none for a while.
func (w *QueueWatch) absent() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return !w.noneSince.IsZero() && w.asked.Sub(w.noneSince) >= absentAfter
}
