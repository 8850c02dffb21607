package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/hookqueue/hookqueue/test/rig"
)

// addTenant makes a tenant with an endpoint at each URL, and gives the token of its key.
func (t *trial) addTenant(id string, urls ...string) (string, error) {
	var key struct{ Token string }
	err := errors.Join(
		call(t.api, "PUT /v1/tenants/"+id, rig.JSON{"allow_networks": true}, nil),
		call(t.api, "POST /v1/keys", rig.JSON{"name": id, "scope": "admin", "tenant": id}, &key))
	for i := 0; i < len(urls) && err == nil; i++ {
		err = t.postAs(key.Token, t.api.URL+"/v1/endpoints", fmt.Appendf(nil, `{"url":"%s"}`, urls[i]))
	}
	return key.Token, err
}

func (t *trial) emitAs(token string, n int) error {
	body := fmt.Appendf(make([]byte, 0, smallPayload+128), `{"type":"%s","payload":`, eventType)
	return t.postAs(token, t.api.URL+"/v1/events", append(appendPayload(body, n, smallPayload), '}'))
}

func measureTenants(ctx context.Context, t *trial) error {
	if err := t.startFully(ctx); err != nil {
		return err
	}
	if err := t.floodTenants(ctx, 1, acceptedOfOne, sentOfOne); err != nil {
		return err
	}
	return t.floodTenants(ctx, 1000, acceptedOfMany, sentOfMany)
}

// floodTenants gives each tenant one event before it begins to count, since a first attempt writes its destination.
func (t *trial) floodTenants(ctx context.Context, tenants int, accepted, sent *figure) error {
	const endpoints = 5
	events := t.rows / 8
	arrivals := t.expect((tenants + events) * endpoints)
	var urls []string
	for i := range endpoints {
		urls = append(urls, t.listen(arrivals.share(i, endpoints)))
	}
	tokens := make([]string, tenants)
	err := flood(ctx, 4, tenants, func(n int) (err error) {
		tokens[n], err = t.addTenant(fmt.Sprint(n, "-of-", tenants), urls...)
		return err
	})
	if err == nil {
		err = flood(ctx, clients, tenants, func(n int) error { return t.emitAs(tokens[n], n) })
	}
	if err != nil || arrivals.await(ctx, tenants*endpoints) != nil {
		return errors.Join(err, arrivals.check())
	}

	begin := now()
	spent, err := t.cpuDuring(func() error {
		if err := flood(ctx, clients, events, func(n int) error { return t.emitAs(tokens[n%tenants], tenants+n) }); err != nil {
			return err
		}
		t.record(accepted, float64(events)/(now()-begin).Seconds())
		return arrivals.await(ctx, arrivals.size())
	})
	if err == nil {
		t.record(sent, float64(events*endpoints)/(now()-begin).Seconds())
		t.recordCPU(sent, spent, events*endpoints)
	}
	return err
}

// measureTenantFlood gives the calm tenant an endpoint that has never been tried, which is the harder case.
func measureTenantFlood(ctx context.Context, t *trial) error {
	if err := t.startFully(ctx); err != nil {
		return err
	}
	healthy := t.expect(int(t.window / steadyInterval))
	calm, calmErr := t.addTenant("calm", t.listen(healthy.receive))
	noisy, noisyErr := t.addTenant("noisy", t.listenMany(200, t.hang)...)
	if err := errors.Join(calmErr, noisyErr); err != nil {
		return err
	}
	flooding, stop := context.WithCancel(ctx)
	var both errgroup.Group
	both.Go(func() error {
		err := flood(flooding, clients, math.MaxInt, func(n int) error { return t.emitAs(noisy, n) })
		if errors.Is(err, context.Canceled) {
			return nil
		}
		return err
	})
	both.Go(func() error {
		defer stop()
		if err := pause(ctx, time.Second); err != nil {
			return err
		}
		_, p99, err := timeDelays(ctx, steadyInterval, healthy, func(n int) error { return t.emitAs(calm, n) })
		if err == nil {
			t.record(besideTenant, p99)
		}
		return err
	})
	return both.Wait()
}

// measureTenantList makes the small tenant's rows the oldest, so that a walk from the newest row has all others before it.
func measureTenantList(ctx context.Context, t *trial) error {
	const own = 100
	err := t.insert(ctx, "wp_webhook_queue (hookqueue_tenant, url, payload, status)", own+t.million, func(n int) []any {
		tenant := "small"
		if n >= own {
			tenant = fmt.Sprint("other-", n%1000)
		}
		return []any{tenant, "https://shop.example/hook", payload(n), "completed"}
	})
	if err != nil {
		return err
	}
	if err := t.start(1); err != nil {
		return err
	}
	if t.api.Token, err = t.addTenant("small"); err != nil {
		return err
	}
	return t.timeViews([]view{
		{tenantList, "/v1/webhooks", true},
		{tenantByStatus, "/v1/webhooks?status=completed", true},
		{tenantOverview, "/v1/overview", false},
	})
}
