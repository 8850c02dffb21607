package browser

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
)

// freeze stops the page's updates, as a hidden tab does.
func (b *tab) freeze() { eval[bool](b, `!!(window.fetch = () => new Promise(() => {}))`) }

// submitTwice sends a form at once and again, as a browser with no script would, and gives the answers' statuses.
func (b *tab) submitTwice(selector string) []int {
	return eval[[]int](b, `(async form => {
		const send = () => fetch(form.action, {method: "post", body: new URLSearchParams(new FormData(form))}).then(answer => answer.status);
		return [await send(), await send()];
	})(document.querySelector(%q))`, selector)
}

func TestCaseAStalePageIsRefusedWithWhatChanged(t *testing.T) {
	_, engine, b := startCase(t, longBackoff)
	receiver := rig.NewReceiver(t, http.StatusInternalServerError, http.StatusOK)
	addEndpoint(t, engine, rig.JSON{"url": receiver.URL})
	id := engine.Publish(t, rig.JSON{"endpoint_id": 1, "payload": 1})
	engine.AwaitWebhook(t, id, "pending", 1)
	b.visit(webhookPath(id))
	b.freeze()
	engine.Call(t, http.StatusOK, "POST /v1/webhooks/1/retry", nil)
	engine.AwaitWebhook(t, id, "completed", 1)
	require.Equal(t, http.StatusConflict, b.follow("Retry now"))
	require.Regexp(t, "(?s)Nothing was done.*Delivered", b.text("main"))
	require.Equal(t, 2, receiver.Count())

	b.visit("/endpoints/1/edit")
	engine.Call(t, http.StatusOK, "PATCH /v1/endpoints/1", rig.JSON{"rate_limit": 5})
	b.fill("description", "Mine")
	require.Equal(t, http.StatusConflict, b.follow("Save"))
	require.Equal(t, []string{"The rate limit: 5"}, b.texts("#refusal li"))
	require.Equal(t, "Mine", b.value("description"))
	b.follow("Open the form again")
	require.Equal(t, http.StatusOK, b.follow("Save"))

	engine.Call(t, http.StatusCreated, "PUT /v1/tenants/shop", rig.JSON{"name": "Shop"})
	b.visit("/tenants/shop/edit")
	engine.Call(t, http.StatusOK, "PUT /v1/tenants/shop", rig.JSON{"name": "Loja"})
	require.Equal(t, http.StatusConflict, b.follow("Save"))
	require.Equal(t, []string{"The name: Loja"}, b.texts("#refusal li"))

	b.visit("/event-types/edit?type=order.paid")
	engine.Call(t, http.StatusOK, "PUT /v1/event-types/order.paid", rig.JSON{"description": "Theirs"})
	b.fill("description", "Mine")
	require.Equal(t, http.StatusConflict, b.follow("Save"))
	b.follow("Open the form again")
	require.Equal(t, "Theirs", b.value("description"))
}

func TestCaseARepeatedSubmitIsDoneOnce(t *testing.T) {
	site, engine, b := startCase(t)
	receiver := rig.NewReceiver(t)
	b.visit("/endpoints/new")
	b.fill("url", receiver.URL)
	b.fill("headers", "X-Key: hush")
	require.Equal(t, []int{http.StatusOK, http.StatusOK}, b.submitTwice("main form"))
	require.Equal(t, 1, site.Int(t, "SELECT COUNT(*) FROM wp_webhook_endpoints"))

	b.visit("/endpoints/1/edit")
	b.fill("headers", "X-Key: *******")
	require.Equal(t, http.StatusUnprocessableEntity, b.follow("Save"))
	b.visit("/endpoints/1")
	require.Equal(t, []int{http.StatusOK, http.StatusConflict}, b.submitTwice("#rotate form"))

	engine.Call(t, http.StatusCreated, "PUT /v1/tenants/shop", rig.JSON{})
	b.visit("/tenants/shop")
	require.Equal(t, []int{http.StatusOK, http.StatusConflict}, b.submitTwice("#rotate form"))

	b.visit("/endpoints/1")
	b.follow("Send a test")
	b.await("#verdict h2", "Delivered")
	require.Equal(t, []int{http.StatusOK, http.StatusConflict}, b.submitTwice("[action$=retry]"))
	engine.AwaitWebhook(t, 1, "completed", 1)
	require.Equal(t, 2, receiver.Count())
}
