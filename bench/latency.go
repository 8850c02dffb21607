package main

import (
	"context"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hookqueue/hookqueue/test/rig"
)

func measureLatency(ctx context.Context, t *trial) error {
	if err := t.startFully(ctx); err != nil {
		return err
	}
	p50, p99, err := t.steady(ctx)
	if err == nil {
		t.record(latencyP50, p50)
		t.record(latencyP99, p99)
	}
	return err
}

func measureHanging(ctx context.Context, t *trial) error {
	const receivers, rowsEach = 10, 2000
	if err := t.fill(ctx, receivers*rowsEach, t.listenMany(receivers, t.hang)...); err != nil {
		return err
	}
	if err := t.startFully(ctx); err != nil {
		return err
	}
	return t.bystander(ctx, besideHanging)
}

// measureTurning lets a receiver earn its widest window, and has it hang while the healthy load runs.
func measureTurning(ctx context.Context, t *trial) error {
	rows := t.rows / 5
	warm := newTally(rows)
	url := t.listen(func(answer http.ResponseWriter, request *http.Request) {
		if int(warm.arrived.Load()) < rows/2 {
			warm.receive(answer, request)
		} else {
			t.hang(answer, request)
		}
	})
	if err := t.fill(ctx, rows, url); err != nil {
		return err
	}
	if err := t.start(1); err != nil {
		return err
	}
	if err := warm.await(ctx, rows/4); err != nil {
		return err
	}
	return t.bystander(ctx, besideTurning)
}

func measureOutage(ctx context.Context, t *trial) error {
	const rows, outage = 3000, 10 * time.Second
	arrivals := t.expect(rows)
	var refused atomic.Int64
	back := sync.OnceValue(func() time.Duration { return now() + outage })
	url := t.listen(func(answer http.ResponseWriter, request *http.Request) {
		if back() > now() {
			refused.Add(1)
			answer.WriteHeader(http.StatusServiceUnavailable)
		} else {
			arrivals.receive(answer, request)
		}
	})
	if err := t.fill(ctx, rows, url); err != nil {
		return err
	}
	if err := t.start(1, rig.Settings{"RETRY_DELAYS": "2s,1h,1h"}); err != nil {
		return err
	}
	if err := arrivals.await(ctx, rows); err != nil {
		return err
	}
	_, last := arrivals.span()
	t.record(outageRequests, float64(refused.Load()))
	t.record(outageRecovery, (last - back()).Seconds())
	return nil
}

// measureFlaky shows whether failures that have nothing to do with load make the engine slow down.
func measureFlaky(ctx context.Context, t *trial) error {
	const oneIn, answerTime = 12, 100 * time.Millisecond
	arrivals := t.expect(t.rows / 12)
	var requests atomic.Int64
	url := t.listen(func(answer http.ResponseWriter, request *http.Request) {
		time.Sleep(answerTime)
		if request.Header.Get("hookqueue-attempt") == "1" && requests.Add(1)%oneIn == 0 {
			answer.WriteHeader(http.StatusServiceUnavailable)
		} else {
			arrivals.receive(answer, request)
		}
	})
	if err := t.fill(ctx, arrivals.size(), url); err != nil {
		return err
	}
	return t.drain(ctx, flaky, arrivals, 1, rig.Settings{"RETRY_DELAYS": "200ms,1h"})
}

// startFully waits for a webhook to another receiver, since a producer is ready before it has reached the broker.
func (t *trial) startFully(ctx context.Context, settings ...rig.Settings) error {
	if err := t.start(1, settings...); err != nil {
		return err
	}
	first := t.expect(1)
	if err := t.publish(t.listen(first.receive), 0); err != nil {
		return err
	}
	return first.await(ctx, 1)
}

// bystander records the p99 of a healthy receiver while others are in trouble.
func (t *trial) bystander(ctx context.Context, f *figure) error {
	_, p99, err := t.steady(ctx)
	if err == nil {
		t.record(f, p99)
	}
	return err
}
