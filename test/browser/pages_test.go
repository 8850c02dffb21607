package browser

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
)

const markup = `"'></textarea></pre></title><marquee>hi</marquee><script>document.title=1</script>`

func TestWhatOthersWroteStaysTextAndFitsAPhone(t *testing.T) {
	t.Parallel()
	site, engine := start(t, rig.Settings{"RETRY_DELAYS": "100ms"})
	long := markup + strings.Repeat("w", 150)
	receiver := rig.NewReceiver(t)
	receiver.Answer(answering(http.StatusBadRequest, long))
	addEndpoint(t, engine, rig.JSON{"url": receiver.URL + "/" + long, "description": long, "filter": rig.JSON{"data": rig.JSON{"said": long}}})
	payload := `{"data":{"said":"\` + long + `"},"n":18446744073709551617}`
	engine.Call(t, http.StatusAccepted, "POST /v1/events", `{"type": "a.b", "payload": `+payload+`}`)
	site.AwaitCount(t, 1, "status = 'failed'")
	site.Exec(t, "INSERT INTO wp_webhook_queue (url, payload, ordering_key) VALUES (?, ?, ?)", "javascript:"+long, `"`+strings.Repeat("é", 50_000)+`"`, long)
	site.AwaitCount(t, 2, "status = 'failed'")

	b := logIn(t, engine, addKey(t, engine, long, "admin").Token)
	run(b, chromedp.EmulateViewport(360, 740))
	for _, path := range append([]string{"/webhooks/2", "/endpoints/1/edit", "/nothing", "/webhooks/erase?as=value&q=" + url.QueryEscape(long),
		"/webhooks?event_type=a&q=" + url.QueryEscape(long)}, readable...) {
		require.Less(t, b.visit(path), http.StatusInternalServerError, path)
		require.Empty(t, eval[[]string](b, `[...document.querySelectorAll("marquee, body script, [href^=javascript]")].map(e => e.outerHTML)`), path)
		if strings.HasSuffix(path, "/payload") {
			require.Equal(t, payload, b.text("body"), path)
			continue
		}
		require.Empty(t, b.widerThan(360), path)
	}
	b.visit("/webhooks/1")
	require.Equal(t, "Not delivered: every attempt failed", b.text("#verdict h2"))
	require.Equal(t, []string{long, long}, b.texts("#attempts pre"))
	require.Contains(t, b.text("#payload"), long)
	require.Contains(t, b.text("#payload"), "18446744073709551617")
	b.visit("/webhooks/2")
	require.Contains(t, b.text("main"), "This is only the beginning")
}

func TestThePolicyStopsInlineCodeAndOtherOrigins(t *testing.T) {
	t.Parallel()
	_, engine := start(t)
	other := rig.NewReceiver(t)
	b := logIn(t, engine, rig.Token)
	eval[bool](b, `!!document.body.appendChild(document.createRange().createContextualFragment(%q))`,
		`<script>document.title = "ran"</script><p style="color: red"></p><img src="`+other.URL+`">`)
	var complaints []string
	rig.Eventually(t, "all three are refused", func() bool {
		complaints = append(complaints, b.takeComplaints()...)
		return len(complaints) >= 3
	})
	require.Contains(t, run(b, chromedp.Title()), "Overview")
	require.Zero(t, other.Count())
}
