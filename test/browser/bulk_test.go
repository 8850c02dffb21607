package browser

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
)

func TestCaseRetryAllSaysWhichFirstAndDoesExactlyThat(t *testing.T) {
	site, engine, b := startCase(t)
	receiver := rig.NewReceiver(t)
	insert := func(url, reason string) {
		site.Exec(t, "INSERT INTO wp_webhook_queue (url, payload, status, reason) VALUES (?, '{}', 'failed', ?)", url, reason)
	}
	insert(receiver.URL, "cancelled")
	insert("nowhere", "invalid_url")
	for range 52 {
		insert(receiver.URL, "attempts_exhausted")
	}
	b.visit("/webhooks?status=failed")
	require.Equal(t, []string{"out of attempts 52", "cancelled 1", "invalid URL 1"}, b.texts("#failures a"))
	b.follow("Older")
	b.follow("Retry all failed…")
	require.Regexp(t, "(?s)52 webhooks will be retried.*out of attempts: 52.*1 was cancelled.*1 is left out", b.text("#count"))
	b.follow("Include the cancelled")
	require.Contains(t, b.text("#count"), "53 webhooks")
	b.follow("Leave out the cancelled")

	insert(receiver.URL, "attempts_exhausted")
	b.follow("Retry 52 webhooks")
	require.Equal(t, "52 webhooks are queued again.", b.text("#notice"))
	site.AwaitCount(t, 52, "status = 'completed'")
	require.Equal(t, "failed", engine.Webhook(t, 55).Status, "it failed after the count")
}

func TestCaseAValueIsFoundCancelledAndErasedAsPreviewed(t *testing.T) {
	site, engine, b := startCase(t, longBackoff)
	addEndpoint(t, engine, rig.JSON{"url": rig.NewReceiver(t, http.StatusForbidden).URL, "event_types": []string{"order.*"}})
	publishEvent(t, engine, "order.paid", rig.JSON{"buyer": rig.JSON{"email": "Ana@Example.com"}})
	publishEvent(t, engine, "order.paid", rig.JSON{"email": "mariana@example.com"})
	publishEvent(t, engine, "user.created", rig.JSON{"login": "ana@example.com"})
	site.AwaitCount(t, 2, "status = 'pending' AND attempts = 1")

	b.fill("q", "ana@example.com")
	b.follow("Search")
	require.Equal(t, []string{"#1"}, b.texts("#webhooks .whole"))
	require.Equal(t, []string{"#3", "#1"}, b.texts("#events .whole"))
	sheet := eval[string](b, `fetch(document.querySelector("[href*=csv]").href).then(answer => answer.text())`)
	require.Regexp(t, `^id,.*\r\n1,.*,waiting,backoff,.*,403,.*Ana@Example.com.*\r\n$`, sheet)

	b.follow("Cancel all waiting…")
	b.follow("Cancel 1 webhook")
	require.Equal(t, 1, site.Count(t, "reason = 'cancelled'"))
	b.follow("failed")
	b.follow("403 Forbidden 1")
	require.Equal(t, []string{"#1"}, b.texts(rows))

	b.visit("/webhooks?q=ana@example.com")
	b.follow("Erase…")
	require.Equal(t, []string{"1", "1", "2"}, b.texts("#erased dd"))
	publishEvent(t, engine, "user.updated", rig.JSON{"login": "ana@example.com"})
	require.Equal(t, http.StatusConflict, b.follow("Erase permanently"))
	require.Equal(t, []string{"1", "1", "3"}, b.texts("#erased dd"))
	b.follow("Erase permanently")
	require.Equal(t, "Receipt of an erasure", b.text("h1"))
	require.Equal(t, []string{"1", "1", "3"}, b.texts("#erased dd"))
	require.Equal(t, 2, site.Count(t, "1 = 1")+site.Int(t, "SELECT COUNT(*) FROM wp_webhook_events"))
}

func TestCaseAnAmbiguousTextIsNeverSilentlyMissed(t *testing.T) {
	site, _, b := startCase(t)
	for i, payload := range []string{`{"data": {"user_id": 2}}`, `{"site": "loja.com.br", "key": "YWI="}`} {
		site.Exec(t, "INSERT INTO wp_webhook_queue (url, payload, status) VALUES (?, ?, 'completed')", fmt.Sprint("https://a.test/orders", i), payload)
	}
	for text, want := range map[string][2]string{
		"user_id=2": {"#1", "The value “2” at any path"}, "data.user_id=2": {"#1", "A field at that exact path"}, "orders1": {"#2", "A part of the URL"},
		"loja.com.br": {"#2", "A value in the payload"}, "YWI=": {"#2", "A value in the payload"}, "#2": {"#2", "An id"},
	} {
		b.visit("/webhooks?q=" + url.QueryEscape(text))
		require.Equal(t, want, [2]string{b.text(rows), b.text("#readings [aria-current]")}, text)
	}
	b.visit("/webhooks?q=2")
	require.Equal(t, []string{"#1", "Open #2"}, []string{b.text(rows), b.text("#same-id a")})
}
