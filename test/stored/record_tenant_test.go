package stored_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/hookqueue/hookqueue/test/rig"
)

const crmScript = `function handler(webhook) {
  webhook.cancel = webhook.payload.id === 0;
  webhook.payload = {order: webhook.payload.id};
}`

// fillTenants gives each of Acme's endpoints some finished webhooks, pauses it, and gives it more.
func fillTenants(t *testing.T, site *rig.Site, engine *rig.Engine) (was tenantMemory) {
	create := func(api rig.Client, route string, body rig.JSON, field string) string {
		return rig.Decode[rig.JSON](t, api.Call(t, http.StatusCreated, route, body))[field].(string)
	}
	newKey := func(tenant, scope string) string {
		return create(engine.Client, "POST /v1/keys", rig.JSON{"name": scope, "scope": scope, "tenant": tenant}, "token")
	}
	was.AcmeSecret = create(engine.Client, "PUT /v1/tenants/acme",
		rig.JSON{"name": "Acme Ltda", "allow_networks": true, "max_endpoints": 10, "publish_rate": 500}, "secret")
	engine.Call(t, http.StatusCreated, "PUT /v1/tenants/bistro", rig.JSON{"name": "Bistrô da Praça"})
	was.AcmeToken, was.BistroToken, was.SupportToken = newKey("acme", "admin"), newKey("bistro", "admin"), newKey("acme", "support")
	acme := rig.Client{URL: engine.URL, Token: was.AcmeToken}

	was.CRMSecret = create(acme, "POST /v1/endpoints", rig.JSON{
		"name": "crm", "url": newCRM(t).URL, "event_types": []string{"order.*"}, "method": "PUT", "format": "form", "script": crmScript,
		"success": rig.JSON{"ok": true}, "final_statuses": []int{422}, "timeout_seconds": 37.5, "retry_delays_seconds": []int{5 * 3600, 60},
		"signature": rig.JSON{"scheme": "github", "secret": signatureSecret, "header": "X-CRM-Signature"},
	}, "secret")
	theBank, certificate, key := newBank(t)
	acme.Call(t, http.StatusCreated, "POST /v1/endpoints", rig.JSON{
		"name": "bank", "url": theBank.URL, "direct_only": true, "success_statuses": []int{409},
		"tls": rig.JSON{"certificate": certificate, "key": key, "ca": certificate, "legacy": true},
		"oauth2": rig.JSON{
			"token_url": theBank.URL + "/token", "client_id": "acme", "client_secret": clientSecret,
			"scopes": []string{"pay"}, "params": rig.JSON{"audience": "bank"},
		},
	})
	acme.Call(t, http.StatusCreated, "POST /v1/endpoints", rig.JSON{
		"name": "builder", "url": rig.NewReceiver(t).URL, "event_types": []string{"post.*"}, "debounce_seconds": 1, "debounce_by": "ordering_key",
	})
	engine.Call(t, http.StatusCreated, "POST /v1/endpoints", rig.JSON{"name": "crm", "url": "https://receiver.invalid/", "tenant": "bistro"})
	engine.Call(t, http.StatusOK, "POST /v1/endpoints/5/pause", nil)

	publish := func(orders, edits []int, payment int) {
		var events []rig.JSON
		for _, id := range orders {
			events = append(events, rig.JSON{"type": "order.paid", "payload": rig.JSON{"id": id}})
		}
		for _, edit := range edits {
			events = append(events, rig.JSON{"type": "post.updated", "payload": rig.JSON{"edit": edit}, "ordering_key": "post-7"})
		}
		acme.Call(t, http.StatusOK, "POST /v1/events/batch", rig.JSON{"events": events})
		acme.Publish(t, rig.JSON{"endpoint_id": 3, "payload": rig.JSON{"payment": payment}, "idempotency_key": fmt.Sprint(payment)})
	}
	publish([]int{6, 0, 422}, []int{1, 2, 3}, 1)
	site.AwaitCount(t, 7, "hookqueue_tenant = 'acme' AND status IN ('completed', 'failed')")
	for _, endpoint := range []string{crm, bank, builder} {
		acme.Call(t, http.StatusOK, "POST "+endpoint+"/pause", nil)
	}
	publish([]int{7, 0, 422, 100}, []int{4, 5}, 2)
	was.ScheduledID = acme.Publish(t, rig.JSON{"url": "https://receiver.invalid/", "payload": 4, "deliver_at": "2099-01-01T00:00:00Z"})
	site.AwaitCount(t, 8, "hookqueue_tenant = 'acme' AND status = 'pending'")

	engine.Call(t, http.StatusOK, "PUT /v1/event-types/post.updated", rig.JSON{"description": "For everyone.", "example": rig.JSON{"edit": 1}})
	acme.Call(t, http.StatusOK, "PUT /v1/event-types/order.paid", rig.JSON{"description": "Only Acme's.", "example": rig.JSON{"id": 1}})
	link := create(engine.Client, "POST /v1/tenants/acme/portal", rig.JSON{"endpoint_id": 2, "manage": true}, "url")
	_, was.LinkToken, _ = strings.Cut(link, "#")
	// The API gives a link a year at most, and the recording must open for longer.
	site.Exec(t, "UPDATE wp_webhook_links SET expires_ms = ?", time.Date(2099, 1, 1, 0, 0, 0, 0, time.UTC).UnixMilli())
	return was
}
