package main

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/hookqueue/hookqueue/test/rig"
)

func measurePublish(ctx context.Context, t *trial) error {
	arrivals := t.expect(t.rows / 4)
	url := t.listen(arrivals.receive)
	if err := t.startFully(ctx); err != nil {
		return err
	}
	return t.flooded(ctx, published, arrivals, func(n int) error { return t.publish(url, n) })
}

func measureDrain(ctx context.Context, t *trial) error {
	return t.drainPlain(ctx, drained, t.rows, 1)
}

func measureDestinations(ctx context.Context, t *trial) error {
	return t.drainPlain(ctx, manyDestinations, t.rows, 1000)
}

func measureFanOut(ctx context.Context, t *trial) error {
	const endpoints = 10
	events := t.rows / 2 / endpoints
	arrivals := t.expect(events * endpoints)
	if err := t.start(1); err != nil {
		return err
	}
	for i := range endpoints {
		if err := call(t.api, "POST /v1/endpoints", rig.JSON{"url": t.listen(arrivals.share(i, endpoints))}, nil); err != nil {
			return err
		}
	}
	if err := t.stopEngines(); err != nil {
		return err
	}
	if err := t.fillEvents(ctx, events); err != nil {
		return err
	}
	return t.drain(ctx, fannedOut, arrivals, 1)
}

func measureOrdering(ctx context.Context, t *trial) error {
	const keys = 1000
	arrivals := t.expect(t.rows / 4)
	url := t.listen(arrivals.receive)
	err := t.insert(ctx, "wp_webhook_queue (url, payload, ordering_key)", arrivals.size(), func(n int) []any {
		return []any{url, payload(n), "order-" + strconv.Itoa(n%keys)}
	})
	if err != nil {
		return err
	}
	if err := t.drain(ctx, ordered, arrivals, 1); err != nil {
		return err
	}
	for n := keys; n < arrivals.size(); n++ {
		if arrivals.arrival(n) < arrivals.arrival(n-keys) {
			return fmt.Errorf("webhook %d overtook %d, which has the same ordering key", n, n-keys)
		}
	}
	return nil
}

func measureScaling(ctx context.Context, t *trial) error {
	const concurrency, delay = 32, 200 * time.Millisecond
	for i, f := range []*figure{oneConsumer, twoConsumers, fourConsumers} {
		consumers := 1 << i
		arrivals := t.expect(consumers * concurrency * int(t.window/delay))
		if err := t.fill(ctx, arrivals.size(), t.listen(slowly(arrivals.receive, delay))); err != nil {
			return err
		}
		if err := t.drain(ctx, f, arrivals, consumers, rig.Settings{"CONCURRENCY": strconv.Itoa(concurrency)}); err != nil {
			return err
		}
	}
	return nil
}

// flooded times a flood from its first request to the last arrival.
func (t *trial) flooded(ctx context.Context, f *figure, arrivals *tally, send func(n int) error) error {
	var begin time.Duration
	spent, err := t.cpuDuring(func() error {
		begin = now()
		if err := flood(ctx, clients, arrivals.size(), send); err != nil {
			return err
		}
		return arrivals.await(ctx, arrivals.size())
	})
	if err != nil {
		return err
	}
	_, last := arrivals.span()
	t.record(f, float64(arrivals.size())/(last-begin).Seconds())
	t.recordCPU(f, spent, arrivals.size())
	return nil
}

func (t *trial) drainPlain(ctx context.Context, f *figure, rows, destinations int) error {
	arrivals := t.expect(rows)
	if err := t.fill(ctx, rows, t.listenMany(destinations, arrivals.receive)...); err != nil {
		return err
	}
	return t.drain(ctx, f, arrivals, 1)
}

// drain runs the engine over a table that was filled while it stood still.
func (t *trial) drain(ctx context.Context, f *figure, arrivals *tally, consumers int, settings ...rig.Settings) error {
	if err := t.start(consumers, settings...); err != nil {
		return err
	}
	if err := t.timeArrivals(ctx, f, arrivals); err != nil {
		return err
	}
	return t.stopEngines()
}

// timeArrivals records the rate from the first arrival to the last.
func (t *trial) timeArrivals(ctx context.Context, f *figure, arrivals *tally) error {
	if err := arrivals.await(ctx, 1); err != nil {
		return err
	}
	remaining := arrivals.size() - int(arrivals.arrived.Load())
	spent, err := t.cpuDuring(func() error { return arrivals.await(ctx, arrivals.size()) })
	if err != nil {
		return err
	}
	first, last := arrivals.span()
	t.record(f, float64(arrivals.size())/(last-first).Seconds())
	t.recordCPU(f, spent, max(remaining, 1))
	return nil
}
