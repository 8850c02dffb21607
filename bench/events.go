package main

import (
	"context"
	"fmt"
	"time"

	"github.com/hookqueue/hookqueue/test/rig"
)

const (
	eventType = "post.published"
	eventKeys = 1000
)

func measureEvents(ctx context.Context, t *trial) error {
	events, err := t.startEvents(ctx, t.rows/4)
	if err != nil {
		return err
	}
	if err := t.flooded(ctx, publishedEvents, events.arrivals, events.publish); err != nil {
		return err
	}
	return events.checkOrder()
}

func measureEventLatency(ctx context.Context, t *trial) error {
	events, err := t.startEvents(ctx, int(t.window/steadyInterval))
	if err != nil {
		return err
	}
	p50, p99, err := timeDelays(ctx, steadyInterval, events.arrivals, events.publish)
	if err != nil {
		return err
	}
	t.record(eventLatencyP50, p50)
	t.record(eventLatencyP99, p99)
	return events.checkOrder()
}

// An eventLoad is numbered events for one endpoint, which take their ordering keys in turn.
type eventLoad struct {
	trial           *trial
	arrivals        *tally
	began, answered []time.Duration
}

func newEventLoad(t *trial, count int) *eventLoad {
	return &eventLoad{
		trial: t, arrivals: t.expect(count),
		began: make([]time.Duration, count), answered: make([]time.Duration, count),
	}
}

// startEvents brings up the engine with one endpoint, which expects that many events.
func (t *trial) startEvents(ctx context.Context, count int, settings ...rig.Settings) (*eventLoad, error) {
	if err := t.startFully(ctx, settings...); err != nil {
		return nil, err
	}
	events := newEventLoad(t, count)
	return events, t.subscribe(t.listen(events.arrivals.receive), eventType)
}

func (t *trial) subscribe(url, eventType string) error {
	return t.post(t.api.URL+"/v1/endpoints", fmt.Appendf(nil, `{"url":"%s","event_types":["%s"]}`, url, eventType))
}

// publish gives the event a key like those of the WordPress plugin.
func (e *eventLoad) publish(n int) error {
	body := fmt.Appendf(make([]byte, 0, smallPayload+128), `{"type":"%s","ordering_key":"post:%d","payload":`, eventType, n%eventKeys)
	body = append(appendPayload(body, n, smallPayload), '}')
	e.began[n] = now()
	err := e.trial.post(e.trial.api.URL+"/v1/events", body)
	e.answered[n] = now()
	return err
}

// checkOrder passes over events whose publishes overlapped, since the engine may store either of those first.
func (e *eventLoad) checkOrder() error {
	for n := range e.began {
		for other := n % eventKeys; other < len(e.began); other += eventKeys {
			if e.answered[other] < e.began[n] && e.arrivals.arrival(n) < e.arrivals.arrival(other) {
				return fmt.Errorf("event %d overtook %d, which has the same ordering key and was published before it", n, other)
			}
		}
	}
	return nil
}
