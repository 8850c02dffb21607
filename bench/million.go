package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/hookqueue/hookqueue/test/rig"
)

// measureMillion drains a million rows, and then uses them, attempt log and all, as the finished ones.
func measureMillion(ctx context.Context, t *trial) error {
	views, err := t.seedRarities(ctx)
	if err != nil {
		return err
	}
	if err := t.drainPlain(ctx, drainedMillion, t.million, 1); err != nil {
		return err
	}
	if err := t.drainPlain(ctx, afterMillion, t.rows/2, 1); err != nil {
		return err
	}

	arrivals := t.expect(t.rows)
	if err := t.fill(ctx, arrivals.size(), t.listen(arrivals.receive)); err != nil {
		return err
	}
	if err := t.start(1); err != nil {
		return err
	}
	if err := t.browse(ctx, views, arrivals); err != nil {
		return err
	}
	if err := t.timeViews(views); err != nil {
		return err
	}
	return t.timeViews([]view{
		{searchCommon, "/v1/webhooks?payload=data.user_id=42", true},
		{searchAbsent, "/v1/webhooks?payload=data.user_id=nobody", false},
	})
}

func measureDead(ctx context.Context, t *trial) error {
	// Dropping each connection is as dead as a closed port, and no stranger can take the port meanwhile.
	dead := t.listen(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	if err := t.fill(ctx, t.million, dead); err != nil {
		return err
	}
	if err := t.startFully(ctx); err != nil {
		return err
	}
	if err := t.bystander(ctx, besideDead); err != nil {
		return err
	}
	return t.timeViews([]view{
		{overviewWaiting, "/v1/overview", false},
		{listWaiting, "/v1/webhooks?status=pending", true},
	})
}

// A view is something that the dashboard asks for.
type view struct {
	figure *figure
	path   string
	// hasItems guards against timing a filter that is quick because it is wrong.
	hasItems bool
}

// seedRarities makes the oldest rows the only ones that fail or have an endpoint,
// so that a list which walks back from the newest row has the whole table before it.
func (t *trial) seedRarities(ctx context.Context) ([]view, error) {
	const rows = 100
	delivered, gone := t.expect(rows), t.expect(rows)
	if err := t.start(1); err != nil {
		return nil, err
	}
	var endpoint struct{ ID int64 }
	if err := call(t.api, "POST /v1/endpoints", rig.JSON{"url": t.listen(delivered.receive)}, &endpoint); err != nil {
		return nil, err
	}
	goneURL := t.listen(func(answer http.ResponseWriter, request *http.Request) {
		gone.receive(answer, request)
		answer.WriteHeader(http.StatusGone)
	})
	if err := errors.Join(t.fillEvents(ctx, rows), t.fill(ctx, rows, goneURL)); err != nil {
		return nil, err
	}
	if err := errors.Join(delivered.await(ctx, rows), gone.await(ctx, rows), t.stopEngines()); err != nil {
		return nil, err
	}
	stamp := func(fromNow time.Duration) string { return time.Now().Add(fromNow).UTC().Format(time.RFC3339) }
	return []view{
		{overview, "/v1/overview", false},
		{listByStatus, "/v1/webhooks?status=completed", true},
		{listByRareStatus, "/v1/webhooks?status=failed", true},
		{listByEndpoint, fmt.Sprint("/v1/webhooks?endpoint_id=", endpoint.ID), true},
		{listUntil, "/v1/webhooks?until=" + stamp(time.Second), true},
		{listSince, "/v1/webhooks?since=" + stamp(0), true},
	}, nil
}

// browse asks for five views a second during every other spell of a drain, so that the machine's slow moments fall on both kinds.
func (t *trial) browse(ctx context.Context, views []view, arrivals *tally) error {
	const spells, interval = 20, 200 * time.Millisecond
	if err := arrivals.await(ctx, 1); err != nil {
		return err
	}
	arrived, spent, shown := map[*figure]int64{}, map[*figure]time.Duration{}, 0
	for spell := range spells {
		f := alternate(spell, betweenBrowsing, whileBrowsing)
		before, began, goal := arrivals.arrived.Load(), now(), (spell+1)*arrivals.size()/spells
		for next := began; f == whileBrowsing && int(arrivals.arrived.Load()) < goal && now()-began < patience; {
			if now() >= next {
				if err := t.show(views[shown%len(views)]); err != nil {
					return err
				}
				shown, next = shown+1, next+interval
			}
			if err := pause(ctx, 10*time.Millisecond); err != nil {
				return err
			}
		}
		if err := arrivals.await(ctx, goal); err != nil {
			return err
		}
		arrived[f] += arrivals.arrived.Load() - before
		spent[f] += now() - began
	}
	for f := range spent {
		t.record(f, float64(arrived[f])/spent[f].Seconds())
	}
	return nil
}

// alternate gives a, b, b, a and so on, so that a steady drift of the speed favours neither.
func alternate(n int, a, b *figure) *figure { return []*figure{a, b, b, a}[n%4] }

// timeViews records the slowest of three requests, since a cache may answer all but the first.
func (t *trial) timeViews(views []view) error {
	for _, v := range views {
		var slowest time.Duration
		for range 3 {
			begin := now()
			if err := t.show(v); err != nil {
				return err
			}
			slowest = max(slowest, now()-begin)
		}
		t.record(v.figure, milliseconds(slowest))
	}
	return nil
}

func (t *trial) show(v view) error {
	var page struct{ Items []struct{} }
	if err := call(t.api, "GET "+v.path, nil, &page); err != nil {
		return err
	}
	if hasItems := len(page.Items) > 0; hasItems != v.hasItems {
		return fmt.Errorf("%s gave %d items", v.path, len(page.Items))
	}
	return nil
}
