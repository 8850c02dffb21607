package faults

import (
	"context"
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
)

// The end of an endpoint's path says which rules it has.
const (
	scriptedPath  = "/scripted"
	oauthPath     = "/oauth"
	debouncedPath = "/debounced"
)

// All owners publish the same event types and keys, and send to the same hosts.
// So the engine has only the tenant to tell their webhooks apart, and one that strays is a stranger to the audit.
var endpointPaths = map[string][]string{
	"":       {"/endpoint0", "/endpoint1", "/endpoint2"},
	"acme":   {"/plain", scriptedPath},
	"bistro": {"/plain", oauthPath},
	"cafe":   {debouncedPath},
}

const (
	script = `function handler(webhook) { webhook.payload = {n: webhook.payload.n, twice: 2 * webhook.payload.n}; }`
	// One tick of the tenants' lanes makes about this many webhooks, times the bulk.
	tenantsWebhooksPerTick = 14
)

func (w *world) rulesOf(path string) rig.JSON {
	switch path {
	case scriptedPath:
		return rig.JSON{"script": script}
	case oauthPath:
		return rig.JSON{"oauth2": rig.JSON{"token_url": w.tokenServer.URL, "client_id": "bistro", "client_secret": "of the test"}}
	case debouncedPath:
		return rig.JSON{"debounce_seconds": 1, "debounce_by": "ordering_key"}
	default:
		return nil
	}
}

// bodyOf is what must arrive.
func (e *entry) bodyOf(w webhook) string {
	if w.goesTo(scriptedPath) {
		return fmt.Sprintf(`{"n":%d,"twice":%d}`, e.serial, 2*e.serial)
	}
	return e.payload
}

func (e *entry) mayBeMerged() bool { return webhook{url: e.urls[0]}.goesTo(debouncedPath) }

// startLoadWithTenants is startLoad at any pace, with three tenants that publish too, each with its own key.
func (w *world) startLoadWithTenants(perSecond, bulk int) {
	w.t.Helper()
	w.tokenServer = rig.NewReceiver(w.t)
	w.tokenServer.AnswerAndForget(grantToken)
	l := w.subscribe()
	l.bulk, l.tenants = bulk, map[string]load{}
	for _, id := range []string{"acme", "bistro", "cafe"} {
		l.tenants[id] = w.addTenant(l, id)
	}
	w.publish(l, perSecond)
	w.awaitRecovery()
}

func (w *world) addTenant(installation load, id string) load {
	w.t.Helper()
	create := func(route string, body rig.JSON, field string) string {
		return rig.Decode[rig.JSON](w.t, installation.apis[0].Call(w.t, http.StatusCreated, route, body))[field].(string)
	}
	secret := create("PUT /v1/tenants/"+id, rig.JSON{"name": id, "allow_networks": true}, "secret")
	token := create("POST /v1/keys", rig.JSON{"name": id, "scope": "admin", "tenant": id}, "token")
	w.receiver.secrets.Store(id, secret)

	l := installation.withToken(token)
	l.tenant, l.tenants = id, nil
	w.createEndpoints(l, secret)
	return l
}

// tenantsLanes has Acme and the bistro publish in turns, while the café edits each of its posts twenty times.
func (l load) tenantsLanes(ctx context.Context) []func(tick int) {
	inTurns := func(lane func(l load, tick int)) func(int) {
		return func(tick int) { lane(l.tenants[[]string{"acme", "bistro"}[tick%2]], tick/2) }
	}
	cafe := l.tenants["cafe"]
	return []func(int){
		inTurns(func(l load, tick int) { l.post(ctx, "webhooks", l.batch(4, tick, "webhook", l.webhook)...) }),
		inTurns(func(l load, tick int) { l.post(ctx, "events", l.batch(5, tick, "event", l.event)...) }),
		inTurns(load.insertEvent),
		func(tick int) {
			var edits []*entry
			for post := range max(1, l.bulk/2) {
				edits = append(edits, cafe.event(tick, fmt.Sprint("post-", tick/20, "-", post), httpPayload))
			}
			cafe.post(ctx, "events", edits...)
		},
	}
}

func (r *report) countFeatures(w webhook, e *entry) {
	if e.tenant != "" {
		r.ofTenants++
	}
	switch {
	case w.goesTo(scriptedPath):
		r.scripted++
	case w.goesTo(oauthPath):
		r.withToken++
	case w.goesTo(debouncedPath):
		r.debounced++
	}
}

func (r report) requireEveryFeature(t *testing.T) {
	t.Helper()
	require.NotContains(t, []int{r.scripted, r.withToken, r.debounced, r.merged}, 0, "scripted, with a token, debounced, merged")
}
