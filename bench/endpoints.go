package main

import (
	"context"
	"fmt"
	"time"

	"github.com/hookqueue/hookqueue/test/rig"
)

const (
	// trickleInterval makes 10 events a second. At 50, an engine that reads every endpoint falls behind,
	// and its batches then share the very cost that is to be measured.
	trickleInterval = 100 * time.Millisecond
	// warmUpEvents keeps what the engine does once, after a start or a change of endpoints, out of the cost.
	warmUpEvents = 10
)

// measureEndpoints shows what an event pays for the endpoints that do not want it.
func measureEndpoints(ctx context.Context, t *trial) error {
	const endpoints = 5000
	count := int(t.window / trickleInterval)
	encrypted := rig.Settings{"ENCRYPTION_KEY": "key-of-the-benchmark-0123456789-0123456789"}
	events, err := t.startEvents(ctx, 2*(warmUpEvents+count), encrypted)
	if err != nil {
		return err
	}
	if err := t.costOfEvent(ctx, withOneEndpoint, events, count); err != nil {
		return err
	}
	// The API, unlike an INSERT, stores them as this binary does. Many clients share each commit.
	unwanted := t.listen(t.expect(0).receive)
	err = flood(ctx, clients, endpoints-1, func(n int) error {
		return t.subscribe(fmt.Sprintf("%s/%d", unwanted, n), fmt.Sprintf("shop_%d.paid", n))
	})
	if err != nil {
		return err
	}
	return t.costOfEvent(ctx, withManyEndpoints, events, count)
}

// costOfEvent records the CPU time that the engine and the database spend on each of the next count events.
func (t *trial) costOfEvent(ctx context.Context, f *figure, events *eventLoad, count int) error {
	if err := trickle(ctx, events, warmUpEvents); err != nil {
		return err
	}
	spent, err := t.cpuDuring(func() error { return trickle(ctx, events, count) })
	if err != nil {
		return err
	}
	t.record(f, float64((engineTime(spent)+spent["database"]).Microseconds())/float64(count))
	t.recordCPU(f, spent, count)
	return nil
}

// trickle publishes the next count events, and waits for them.
func trickle(ctx context.Context, events *eventLoad, count int) error {
	first := int(events.arrivals.arrived.Load())
	if err := pace(ctx, trickleInterval, count, func(n int) error { return events.publish(first + n) }); err != nil {
		return err
	}
	return events.arrivals.await(ctx, first+count)
}
