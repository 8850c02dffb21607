package main

import (
	"context"
	"fmt"
	"net/http"
	"sync/atomic"
	"time"
)

// patience is how long a measure waits for the next arrival before it gives up.
const patience = time.Minute

var epoch = time.Now()

// now reads the one clock of the load and the receivers.
func now() time.Duration { return time.Since(epoch) }

// A tally is a receiver that expects the webhooks numbered from 0, each of them once.
type tally struct {
	times    []atomic.Int64
	arrived  atomic.Int64
	unwanted atomic.Int64
}

func newTally(size int) *tally {
	return &tally{times: make([]atomic.Int64, size)}
}

func (t *tally) receive(_ http.ResponseWriter, request *http.Request) {
	t.take(request, 0, 1)
}

// share gives one of several receivers that each expect the same numbers.
func (t *tally) share(index, shares int) http.HandlerFunc {
	return func(_ http.ResponseWriter, request *http.Request) { t.take(request, index, shares) }
}

func (t *tally) take(request *http.Request, index, shares int) {
	n, err := readNumber(request.Body)
	slot := n*shares + index
	if err == nil && slot >= 0 && slot < t.size() && t.times[slot].CompareAndSwap(0, int64(now())) {
		t.arrived.Add(1)
	} else {
		t.unwanted.Add(1)
	}
}

func (t *tally) size() int { return len(t.times) }

func (t *tally) arrival(n int) time.Duration { return time.Duration(t.times[n].Load()) }

// span gives the times of the first and the last arrival.
func (t *tally) span() (first, last time.Duration) {
	first = t.arrival(0)
	for n := range t.times {
		first, last = min(first, t.arrival(n)), max(last, t.arrival(n))
	}
	return first, last
}

// await returns once count webhooks have arrived.
func (t *tally) await(ctx context.Context, count int) error {
	seen, progress := 0, now()
	for seen < count {
		if err := pause(ctx, 10*time.Millisecond); err != nil {
			return err
		}
		if arrived := int(t.arrived.Load()); arrived > seen {
			seen, progress = arrived, now()
		} else if now()-progress > patience {
			return fmt.Errorf("%d of %d webhooks arrived, then none for %s", seen, t.size(), patience)
		}
	}
	return nil
}

// check is for after the engine has stopped, when no repeat can still be on its way.
func (t *tally) check() error {
	if arrived, unwanted := int(t.arrived.Load()), t.unwanted.Load(); arrived != t.size() || unwanted > 0 {
		return fmt.Errorf("%d of %d webhooks arrived, with %d repeated or unknown ones", arrived, t.size(), unwanted)
	}
	return nil
}

func pause(ctx context.Context, length time.Duration) error {
	select {
	case <-time.After(length):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
