package faults

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-sql-driver/mysql"

	"github.com/hookqueue/hookqueue/test/rig"
)

const (
	barePath = "/bare"
	// MySQL would rewrite the first, which must arrive unchanged all the same. It leaves the second alone.
	httpPayload = `{"z":"<&>", "n":%d,"p":1.10}`
	sqlPayload  = `{"n": %d}`
	// One tick of every lane makes about this many webhooks, times the bulk.
	webhooksPerTick = 26
	maxTicks        = 200_000
)

// An owner's n-th endpoint is on the receiver's n-th host, and has the n-th subscription.
// eventTypes[n] matches the first n+1 of them.
var (
	subscriptions = []string{"*", "order.*", "order.paid"}
	eventTypes    = []string{"user.created", "order.created", "order.paid"}
)

// A load publishes in each of the six ways at once, every way in a lane of its own.
type load struct {
	ledger *ledger
	hosts  []string
	apis   []rig.Client
	db     *sql.DB
	// bulk multiplies the size of each batch. A heavy load needs that, since a commit costs far more than a row.
	bulk int
	// tenant is who publishes; empty for the installation. Its load may run those of tenants beside its own.
	tenant  string
	tenants map[string]load
}

func (l load) withToken(token string) load {
	l.apis = slices.Clone(l.apis)
	for i := range l.apis {
		l.apis[i].Token = token
	}
	return l
}

func (l load) endpointURLs() (urls []string) {
	for n, rest := range endpointPaths[l.tenant] {
		urls = append(urls, l.url(n, rest))
	}
	return urls
}

// url starts the path with the tenant, by which the receiver knows the secret.
func (l load) url(host int, rest string) string {
	return l.hosts[host%len(l.hosts)] + path.Join("/", l.tenant, rest)
}

// run returns once ctx is done and every lane has finished the call that it had begun.
// A lane holds publishing for the time of each call.
func (l load) run(ctx context.Context, perSecond int, publishing sync.Locker) {
	lanes := []func(tick int){
		func(tick int) { l.post(ctx, "webhooks", l.webhook(tick, "", httpPayload)) },
		func(tick int) { l.post(ctx, "webhooks", l.batch(10, tick, "webhook", l.webhook)...) },
		func(tick int) { l.post(ctx, "events", l.event(tick, fmt.Sprint("single-", tick/4), httpPayload)) },
		func(tick int) { l.post(ctx, "events", l.batch(5, tick, "event", l.event)...) },
		l.insertWebhook,
		l.insertEvent,
	}
	perTick := webhooksPerTick
	if len(l.tenants) > 0 {
		lanes, perTick = append(lanes, l.tenantsLanes(ctx)...), perTick+tenantsWebhooksPerTick
	}
	var running sync.WaitGroup
	for _, lane := range lanes {
		running.Go(func() {
			ticker := time.NewTicker(time.Duration(l.bulk*perTick) * time.Second / time.Duration(perSecond))
			defer ticker.Stop()
			for tick := range maxTicks {
				select {
				case <-ctx.Done():
					return
				case <-ticker.C:
					publishing.Lock()
					lane(tick)
					publishing.Unlock()
				}
				// Once the engine is behind, it goes on at an eighth of its pace, so that a slow machine can catch up.
				for i := 0; i < 7 && ctx.Err() == nil && l.ledger.behind(perSecond); i++ {
					<-ticker.C
				}
			}
		})
	}
	running.Wait()
}

// batch has l.bulk runs of that size. The first three items of every second run have one ordering key, which the next batch continues.
func (l load) batch(size, tick int, name string, item func(n int, key, format string) *entry) (entries []*entry) {
	for run := range l.bulk {
		for i := range size {
			if i < 3 && run%2 == 0 {
				entries = append(entries, item(tick/2+run, fmt.Sprint(name, "-", tick/2, "-", run), httpPayload))
			} else {
				entries = append(entries, item(tick+i, "", httpPayload))
			}
		}
	}
	return entries
}

func (l load) webhook(n int, key, format string) *entry {
	return l.ledger.enter(entry{tenant: l.tenant, key: key, urls: []string{l.url(n, barePath)}}, format)
}

func (l load) event(n int, key, format string) *entry {
	n %= len(eventTypes)
	urls := l.endpointURLs()
	return l.ledger.enter(entry{tenant: l.tenant, key: key, eventType: eventTypes[n], urls: urls[:min(n+1, len(urls))]}, format)
}

// post does what a careful client does: it repeats the call, with the same idempotency keys, on each producer in turn.
func (l load) post(ctx context.Context, kind string, entries ...*entry) {
	var items []string
	for _, e := range entries {
		items = append(items, e.json())
	}
	route, body, want := "POST /v1/"+kind, items[0], http.StatusAccepted
	if len(items) > 1 {
		route, body, want = route+"/batch", fmt.Sprintf(`{%q:[%s]}`, kind, strings.Join(items, ",")), http.StatusOK
	}
	for try := entries[0].serial; ctx.Err() == nil; try++ {
		began := time.Now()
		answer, err := l.apis[try%len(l.apis)].Do(route, body)
		switch text := string(answer.Body); {
		case err != nil, strings.Contains(text, `"status":503`):
			l.ledger.refuse(began)
			time.Sleep(50 * time.Millisecond)
		case answer.Status != want, strings.Count(text, `"id":`) != len(items):
			l.ledger.complain("answer: %s gave %d %.300s", route, answer.Status, text)
			return
		default:
			l.ledger.settle(accepted, entries...)
			return
		}
	}
}

func (e *entry) json() string {
	fields := fmt.Sprintf(`"url":%q`, e.urls[0])
	if e.eventType != "" {
		fields = fmt.Sprintf(`"type":%q`, e.eventType)
	}
	if e.key != "" {
		fields += fmt.Sprintf(`,"ordering_key":%q`, e.key)
	}
	return fmt.Sprintf(`{%s,"payload":%s,"idempotency_key":"%d"}`, fields, e.payload, e.idempotencyKey)
}

func (l load) insertWebhook(tick int) {
	e := l.webhook(tick, "", sqlPayload)
	_, err := l.db.Exec("INSERT INTO wp_webhook_queue (url, payload) VALUES (?, ?)", e.urls[0], e.payload)
	l.inserted(e, err)
}

// insertEvent publishes inside a transaction, and rolls one in seven back.
func (l load) insertEvent(tick int) {
	tx, err := l.db.Begin()
	if err != nil {
		return
	}
	defer func() { _ = tx.Rollback() }()
	e := l.event(tick, "", sqlPayload)
	if l.tenant == "" {
		_, err = tx.Exec("INSERT INTO wp_webhook_events (type, payload) VALUES (?, ?)", e.eventType, e.payload)
	} else {
		_, err = tx.Exec("INSERT INTO wp_webhook_events (type, payload, hookqueue_tenant) VALUES (?, ?, ?)", e.eventType, e.payload, l.tenant)
	}
	switch {
	case err != nil:
		l.inserted(e, err)
	case tick%7 == 6:
		l.ledger.settle(rolledBack, e)
	default:
		l.inserted(e, tx.Commit())
	}
}

func (l load) inserted(e *entry, err error) {
	const lockWaitTimeout, deadlock = 1205, 1213
	refused, ok := errors.AsType[*mysql.MySQLError](err)
	metLock := ok && (refused.Number == lockWaitTimeout || refused.Number == deadlock)
	if err == nil {
		l.ledger.settle(accepted, e)
	} else if metLock && !l.ledger.tablesLocked() {
		l.ledger.complain("lock: the INSERT of %d met a lock at %s: %v", e.serial, time.Now().Format(time.TimeOnly), err)
	}
}
