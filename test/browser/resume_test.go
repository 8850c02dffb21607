package browser

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
)

func TestCaseResumeSendsWhatWaitsInBackoff(t *testing.T) {
	site, engine, b := startCase(t, longBackoff)
	resumeDuringBackoff(t, site, engine, b)
}

var longBackoff = rig.Settings{"RETRY_DELAYS": "30m,30m"}

func resumeDuringBackoff(t *testing.T, site *rig.Site, engine *rig.Engine, b *tab) {
	receiver := rig.NewReceiver(t, http.StatusInternalServerError)
	addEndpoint(t, engine, rig.JSON{"url": receiver.URL})
	for n := range 3 {
		publishEvent(t, engine, "order.paid", rig.JSON{"n": n})
	}
	site.AwaitCount(t, 3, "status = 'pending' AND attempts = 1")
	b.visit("/endpoints/1")
	b.follow("Pause")
	receiver.Answer(rig.Statuses())
	b.follow("Resume")
	require.Equal(t, "The endpoint is resumed. Its waiting webhooks are being sent now.", b.text("#notice"))
	site.AwaitCount(t, 3, "status = 'completed'")
	require.Equal(t, 6, receiver.Count())
}

func TestCaseAPauseHoldsARetryButNotATest(t *testing.T) {
	_, engine, b := startCase(t)
	receiver := rig.NewReceiver(t)
	addEndpoint(t, engine, rig.JSON{"url": receiver.URL})
	b.visit("/endpoints/1")
	require.Equal(t, "not tried yet", b.text("h1 .badge"))
	b.follow("Pause")
	b.follow("Send a test")
	b.await("#verdict h2", "Delivered")

	b.follow("Send again")
	require.Equal(t, "Queued to be sent again. It must wait: endpoint paused.", b.text("#notice"))
	b.visit("/webhooks")
	require.Contains(t, b.text("tbody"), "endpoint paused")
	b.follow("#1")
	require.Equal(t, 1, receiver.Count())
	b.follow("Resume the endpoint")
	receiver.Await(t, 2)
}

func TestCaseResumeAfterA410CountsWhatStaysFailedAndIsNotUp(t *testing.T) {
	site, engine, b := startCase(t)
	receiver := rig.NewReceiver(t, http.StatusGone, http.StatusOK)
	addEndpoint(t, engine, rig.JSON{"url": receiver.URL})
	publishEvent(t, engine, "order.paid", nil)
	b.visit("/endpoints/1")
	b.await("h1", "disabled")
	site.AwaitCount(t, 1, "status = 'failed'")
	b.follow("Resume")
	require.Contains(t, b.text("#notice"), "1 webhook had failed, and stays failed.")
	require.Equal(t, "failing", b.text("h1 .badge"))
	require.Contains(t, b.text("#verdict"), "HTTP 410")
	b.follow("Retry all failed…")
	b.follow("Retry 1 webhook")
	site.AwaitCount(t, 1, "status = 'completed'")
}

func TestCaseANewURLIsUntriedAndEachAttemptKeepsItsOwn(t *testing.T) {
	site, engine, b := startCase(t, longBackoff)
	old, moved, other := rig.NewReceiver(t, http.StatusNotFound), rig.NewReceiver(t), rig.NewReceiver(t, http.StatusForbidden)
	addEndpoint(t, engine, rig.JSON{"url": old.URL})
	publishEvent(t, engine, "order.paid", nil)
	site.AwaitCount(t, 1, "status = 'pending' AND attempts = 1")
	b.visit("/endpoints/1")
	b.await("h1", "failing")
	b.follow("Pause")
	b.follow("Edit")
	b.fill("url", moved.URL)
	b.follow("Save")
	require.Contains(t, b.text("#recent"), moved.URL)

	b.follow("#1")
	b.press("Retry to a corrected URL…")
	b.fill("url", other.URL)
	b.follow("Retry there")
	b.await("#verdict", "403 Forbidden")
	require.NotContains(t, b.text("main"), "paused", "it has left its endpoint")
	require.Regexp(t, "(?s)"+other.URL+".*"+old.URL, b.text("#attempts"))

	b.visit("/endpoints/1")
	b.follow("Resume")
	require.Equal(t, "not tried yet", b.text("h1 .badge"))
	require.Contains(t, b.text("#verdict"), "HTTP 404")
}
