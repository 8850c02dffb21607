package browser

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
)

func TestATenantFromItsCreationToItsDeletion(t *testing.T) {
	t.Parallel()
	site, engine := start(t)
	b := logIn(t, engine, rig.Token)
	require.NotContains(t, b.text("header, aside, main :is(h2, p, a)"), "enant")

	b.follow("Add a tenant")
	b.fill("id", "new shop")
	b.fill("name", markup)
	b.fill("max_endpoints", "1")
	b.fill("publish_rate", "0.001")
	require.Equal(t, http.StatusUnprocessableEntity, b.follow("Add the tenant"))
	b.fill("id", "new")
	b.follow("Add the tenant")
	require.Contains(t, b.text("h1"), markup)
	b.follow("Reveal")
	first := b.text("#secret")
	b.press("Rotate…")
	b.follow("Rotate the secret")
	require.NotEqual(t, first, b.text("#secret"))

	b.press("Make a link…")
	b.follow("Make the link")
	require.True(t, strings.HasPrefix(b.text("#new-link"), engine.URL+"/portal#hqp_"))
	b.visit("/tenants/new")
	require.Empty(t, b.text("#new-link"))
	b.follow("Revoke")
	require.Contains(t, b.text("#links"), "None is in use")

	b.visit("/tenants/_new")
	b.fill("id", "new")
	require.Equal(t, http.StatusUnprocessableEntity, b.follow("Add the tenant"))

	for _, want := range []int{http.StatusOK, http.StatusUnprocessableEntity} {
		b.visit("/endpoints/new")
		b.fill("tenant", "new")
		b.fill("url", rig.NewReceiver(t).URL)
		require.Equal(t, want, b.follow("Add the endpoint"))
	}
	require.Contains(t, b.text("#refusal"), "The limit on endpoints")
	b.visit("/endpoints/1")
	b.follow("Send a test")
	b.await("#verdict", "the tenant must be allowed to reach those networks")
	b.visit("/endpoints/1")
	require.Equal(t, http.StatusTooManyRequests, b.follow("Send a test"))

	b.visit("/t/new/tenants")
	b.follow("Delete…")
	require.Regexp(t, `(?s)Endpoints\s+1\s.*Webhooks\s+1\s`, b.text("#contents"))
	b.follow("Delete the tenant")
	require.Contains(t, b.text("main"), "No tenants")
	require.Zero(t, site.Count(t, "1 = 1"))
	require.Equal(t, http.StatusNotFound, b.visit("/t/new/webhooks"))
	require.Equal(t, 7, strings.Count(engine.Log(), "changed in the dashboard"))
}

func TestABulkRetryIsNoWiderThanItsPage(t *testing.T) {
	t.Parallel()
	site, engine := start(t)
	shop := addTenant(t, engine, "shop")
	shop.furnish(t, site, "shop")
	addTenant(t, engine, "blog").furnish(t, site, "blog")

	b := logIn(t, engine, rig.Token)
	b.visit("/webhooks?status=failed")
	require.ElementsMatch(t, []string{"shop", "blog"}, b.texts("tbody .tenant"))
	b.fill("only", "shop")
	b.follow("Show")
	require.Equal(t, "/t/shop/webhooks?status=failed", b.path())
	require.Contains(t, b.text("#narrowing"), "Showing only the tenant shop")
	b.request("GET /narrow") // as another tab would
	b.follow("Retry all failed…")
	b.follow("Retry 1 webhook")
	require.Equal(t, "1 webhook is queued again.", b.text(".notice"))

	site.AwaitCount(t, 2, "status = 'failed'")
	b = logIn(t, engine, shop.Token)
	b.follow("Webhooks")
	b.request("POST /login?token=" + rig.Token) // as another tab would
	b.follow("Retry all failed…")
	b.follow("Retry 1 webhook")
	require.Equal(t, "1 webhook is queued again.", b.text(".notice"))
}

func TestAnUnheardEventIsFoundDescribedAndBackfilled(t *testing.T) {
	t.Parallel()
	site, engine := start(t)
	publishEvent(t, engine, "order.paid", rig.JSON{"user_id": 42})
	publishEvent(t, engine, "user.created", rig.JSON{"user_id": 7})
	rig.Eventually(t, "nobody has asked for them", func() bool {
		return site.Int(t, "SELECT COUNT(*) FROM wp_webhook_events WHERE status = 'no_subscribers'") == 2
	})
	b := logIn(t, engine, rig.Token)
	b.follow("Events")
	b.follow("no subscribers")
	require.Len(t, b.texts(rows), 2)
	for _, text := range []string{"data.user_id=42", "order.paid", "#1"} {
		b.fill("q", text)
		b.follow("Search")
		require.Equal(t, []string{"#1"}, b.texts("tbody .whole"), text)
	}

	b.follow("Event types")
	require.Contains(t, b.text("main"), `"user_id": 42`)
	b.follow("Edit")
	require.Empty(t, b.value("example"), "a real payload is not offered for publication")
	b.fill("description", markup)
	b.fill("example", "{")
	require.Equal(t, http.StatusUnprocessableEntity, b.follow("Save"))
	b.fill("example", `{"user_id": 1}`)
	b.follow("Save")
	require.Contains(t, b.text("main"), markup)
	require.NotContains(t, b.text("main"), `"user_id": 42`)

	receiver := rig.NewReceiver(t)
	addEndpoint(t, engine, rig.JSON{"url": receiver.URL, "event_types": []string{"order.*"}})
	for _, want := range []string{"It added 1 webhook.", "missed no event"} {
		b.visit("/endpoints/1")
		b.follow("Backfill…")
		b.follow("Send what it missed")
		require.Contains(t, b.text(".notice"), want)
	}
	require.Contains(t, receiver.Next(t).Payload, "42")
}
