package browser

import (
	"net/http"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
)

func TestCaseACancelInFlightSaysSoAndThenShowsTheAnswer(t *testing.T) {
	_, engine, b := startCase(t)
	receiver, held := rig.NewReceiver(t), make(chan struct{})
	release := sync.OnceFunc(func() { close(held) })
	defer release()
	receiver.Answer(func(http.ResponseWriter, rig.Request) { <-held })
	id := engine.Publish(t, rig.JSON{"url": receiver.URL, "payload": 1})
	receiver.Next(t)
	b.visit(webhookPath(id))
	require.Equal(t, []string{"Cancel the webhook"}, b.texts("#heading button"))
	b.follow("Cancel the webhook")
	require.Contains(t, b.text("#notice"), "One request had already left.")
	require.Empty(t, b.texts("#heading button"))
	release()
	b.await("#verdict h2", "Cancelled too late: it was delivered")
	require.Equal(t, []string{"200 OK"}, b.texts("#attempts .badge"))
}

func TestCaseALivePageKeepsItsPlaceAndNoticesADeletedEndpoint(t *testing.T) {
	_, engine, b := startCase(t, longBackoff)
	receiver := rig.NewReceiver(t)
	receiver.Answer(answering(http.StatusBadRequest, strings.Repeat("line\n", 100)))
	addEndpoint(t, engine, rig.JSON{"url": receiver.URL})
	engine.AwaitWebhook(t, engine.Publish(t, rig.JSON{"endpoint_id": 1, "payload": 1}), "pending", 1)
	b.visit("/webhooks/1")
	b.press("The request and the response headers")
	eval[int](b, `(answer => (answer.focus(), answer.scrollTop = 200))(document.querySelector("#attempts pre"))`)
	engine.Call(t, http.StatusOK, "POST /v1/webhooks/1/retry", nil)
	rig.Eventually(t, "the second attempt shows", func() bool { return len(b.texts("#attempts li")) == 2 })
	require.Equal(t, 200, eval[int](b, "document.activeElement.scrollTop"))
	require.Len(t, b.texts("#attempts li:last-child details[open]"), 1)

	b.visit("/endpoints/1")
	engine.Call(t, http.StatusNoContent, "DELETE /v1/endpoints/1", nil)
	eval[bool](b, `!!refresh(location.href)`) // as its timer does within five seconds
	b.await("h1", "Not found")
	b.visit("/webhooks/1")
	require.Equal(t, []string{"Retry to a corrected URL…"}, b.texts("#heading button"))
	require.Contains(t, b.text("#verdict"), "Its endpoint no longer exists. To send it, retry to a corrected URL.")
}

func TestCaseAClickOnTheBackdropOnlyClosesTheDialog(t *testing.T) {
	site, engine, b := startCase(t)
	addEndpoint(t, engine, rig.JSON{"url": rig.NewReceiver(t).URL})
	b.visit("/endpoints/1")
	eval[bool](b, `!addEventListener("submit", () => sessionStorage.sent = "yes")`)
	b.press("Delete…")
	require.Len(t, b.texts("dialog"), 1)
	b.press("Pause")
	require.Empty(t, b.texts("dialog"))
	b.press("Rotate…")
	run(b, chromedp.KeyEvent(kb.Escape))
	require.Empty(t, b.texts("dialog"))
	require.Equal(t, "Rotate…", eval[string](b, "sessionStorage.sent ?? document.activeElement.textContent"))
	require.Equal(t, 1, site.Int(t, "SELECT COUNT(*) FROM wp_webhook_endpoints WHERE status = 'active'"))
}

func TestCaseAnAttemptIsCopiedAsCurlWithoutItsSecrets(t *testing.T) {
	_, engine, b := startCase(t, longBackoff)
	receiver := rig.NewReceiver(t, http.StatusBadRequest)
	addEndpoint(t, engine, rig.JSON{"url": receiver.URL, "headers": rig.JSON{"X-Key": "hush-hush"}})
	engine.AwaitWebhook(t, engine.Publish(t, rig.JSON{"endpoint_id": 1, "payload": "it's $HOME"}), "pending", 1)
	b.visit("/webhooks/1")
	eval[bool](b, `!addEventListener("copy", () => window.copied = getSelection().toString())`)
	b.press("The request and the response headers")
	b.press("Copy as curl")
	shell(t, eval[string](b, "copied"))
	sent := receiver.Await(t, 2)
	require.Equal(t, []string{sent[0].Payload, "********"}, []string{sent[1].Payload, sent[1].Header.Get("X-Key")})
}

func TestTheOverviewsSampleWorksAfterTheREADMEsStart(t *testing.T) {
	t.Parallel()
	site := rig.NewSite(t, rig.Stack{})
	delete(site.Settings, "API_TOKEN")
	engine, receiver := site.Start(t, "serve"), rig.NewReceiver(t)
	b := logIn(t, engine, shell(t, "cat "+site.Settings["DATA_DIR"]+"/api-token"))
	shell(t, strings.Replace(b.text("#sample"), "https://example.com/hook", receiver.URL, 1))
	receiver.Next(t)
}

func shell(t *testing.T, command string) string {
	t.Helper()
	sh := exec.CommandContext(t.Context(), "sh", "-c", command)
	sh.Env = []string{"PATH=/usr/bin:/bin"}
	out, err := sh.Output()
	require.NoError(t, err)
	return strings.TrimSpace(string(out))
}
