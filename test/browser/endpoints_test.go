package browser

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
)

func TestAnEndpointFromItsCreationToItsDeletion(t *testing.T) {
	t.Parallel()
	site, engine := start(t)
	receiver := rig.NewReceiver(t)
	b := logIn(t, engine, rig.Token)
	require.Contains(t, b.text("main"), "Send your first webhook")
	b.follow("Endpoints")
	require.Contains(t, b.text("main"), "No endpoints yet")

	b.follow("Add an endpoint")
	b.fill("url", receiver.URL)
	b.fill("event_types", "order.*,  user.created")
	b.fill("filter", `{"data": {"shop": 9007199254740993}}`)
	b.fill("headers", "X-Key: a: b\n\nforgotten")
	require.Equal(t, http.StatusUnprocessableEntity, b.follow("Add the endpoint"))
	require.Contains(t, b.text("#refusal"), "no colon on line 3")
	b.fill("headers", "X-Key: a: b\n")
	b.follow("Add the endpoint")
	first := b.text("#secret")
	b.follow("Hide")
	require.NotContains(t, eval[string](b, "document.body.innerHTML"), first)

	b.follow("Send a test")
	b.await("#verdict h2", "Delivered")
	require.NoError(t, receiver.Next(t).Verify(first))

	b.visit("/endpoints/1/edit")
	require.Equal(t, "X-Key: ********\n", b.value("headers"))
	b.fill("description", "Warehouse")
	b.fill("rate_limit", "50.5")
	b.follow("Save")
	require.Regexp(t, `(?s)order\.\* user\.created.*9007199254740993.*50\.5 per second`, b.text("dl"))

	b.press("Rotate…")
	eval[bool](b, `!!(document.querySelector("#rotate form").onsubmit = event => setTimeout(() => event.target.requestSubmit()))`)
	b.follow("Rotate the secret") // and, by the line above, again at once
	second := b.text("#secret")
	require.NotEqual(t, first, second)

	b.follow("Pause")
	publishEvent(t, engine, "order.paid", rig.JSON{"shop": int64(9007199254740993)})
	site.AwaitCount(t, 1, "status = 'pending'")
	b.visit("/webhooks/2")
	require.Equal(t, "Waiting: its endpoint is paused", b.text("#verdict h2"))
	b.follow("Warehouse")
	require.Equal(t, 1, receiver.Count())
	b.follow("Resume")
	got := receiver.Next(t)
	require.NoError(t, got.Verify(first))
	require.NoError(t, got.Verify(second))
	require.Equal(t, "a: b", got.Header.Get("X-Key"))

	b.press("Delete…")
	b.follow("Delete the endpoint")
	require.Contains(t, b.text("main"), "No endpoints yet")
	require.Equal(t, http.StatusNotFound, b.visit("/endpoints/1"))
}

func TestAnOpenBreakerShowsUntilTheDestinationIsBack(t *testing.T) {
	t.Parallel()
	_, engine := start(t, rig.Settings{"RETRY_DELAYS": "500ms,1h"})
	receiver := rig.NewReceiver(t, http.StatusServiceUnavailable)
	for n := range 25 {
		engine.Publish(t, rig.JSON{"url": receiver.URL, "payload": n})
	}
	b := logIn(t, engine, rig.Token)
	b.await("#down b", "1")
	require.Contains(t, b.text("#troubled"), "HTTP 503")
	b.follow(receiver.URL)
	require.Len(t, b.texts(rows), 25)
	b.follow("#25")
	require.Contains(t, b.text("#verdict h2"), "Waiting: the destination went down")
	b.follow("Destinations")
	require.Regexp(t, `(?s)down.*opened.*HTTP 503`, b.text("tbody"))

	receiver.Answer(rig.Statuses())
	b.await("tbody", "closed")
	b.follow("Overview")
	b.await(".legend", "25 delivered")
	require.NotEmpty(t, eval[[]any](b, `[...document.querySelectorAll("svg .delivered")].filter(bar => bar.getBBox().height > 0)`))
}
