package behaviour_test

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
)

// metrics gives the engine's own series, summed over the site's processes.
func (s *site) metrics(t *testing.T) map[string]float64 {
	t.Helper()
	sums := map[string]float64{}
	for _, engine := range s.engines {
		for line := range strings.Lines(string(engine.Monitor.Call(t, http.StatusOK, "GET /metrics", nil).Body)) {
			if series, ours := strings.CutPrefix(line, "hookqueue_"); ours {
				cut := strings.LastIndex(series, " ")
				value, err := strconv.ParseFloat(strings.TrimSpace(series[cut:]), 64)
				require.NoError(t, err)
				sums[series[:cut]] += value
			}
		}
	}
	return sums
}

func (s *site) awaitMetrics(t *testing.T, want map[string]float64) {
	t.Helper()
	require.EventuallyWithT(t, func(c *assert.CollectT) { assert.Subset(c, s.metrics(t), want) }, rig.Patience, 100*time.Millisecond)
}

func TestMetricsCountWhatHappenedAndNameNoReceiver(t *testing.T) {
	on(t, []string{embedded, rabbit3}, func(t *testing.T, s *site) {
		good, gone, down := rig.NewReceiver(t), rig.NewReceiver(t, 410), rig.NewReceiver(t, 503)
		s.start(t).insertMany(t, 3, good.URL)
		s.send(t, gone.URL)
		s.Exec(t, "INSERT INTO wp_webhook_queue (url, payload, status) VALUES (?, '{}', 'processing')", good.URL)
		s.awaitMetrics(t, map[string]float64{
			`attempts_total{outcome="success"}`:    4,
			`attempts_total{outcome="rejected"}`:   1,
			`attempt_duration_seconds_count`:       5,
			`webhooks_failed_total{reason="gone"}`: 1,
			`published_total{kind="webhook"}`:      1,
			`rescues_total`:                        1,
			`requests_in_flight`:                   0,
		})

		s.insertMany(t, 100, down.URL)
		s.awaitMetrics(t, map[string]float64{`webhooks{status="pending"}`: 100, `destinations_down`: 1})
		for series := range s.metrics(t) {
			require.NotContains(t, series, "127.0.0.1")
		}
	})
}

func TestTheOverviewShowsTheBacklogAndWhoWorksOnIt(t *testing.T) {
	on(t, everyPart, func(t *testing.T, s *site) {
		s.start(t, outlastsTheTest).insertMany(t, 3, rig.NewReceiver(t).URL)
		s.insertMany(t, 2, rig.NewReceiver(t, 410).URL)
		s.insertMany(t, 8+4, scripted(t, hang).URL)
		s.send(t, rig.NewReceiver(t, 500).URL)

		require.EventuallyWithT(t, func(c *assert.CollectT) {
			got := ok[struct {
				Pending, Processing, Failed int
				OldestDue                   float64 `json:"oldest_due_seconds"`
				Consumers                   []object
				Queues                      []object
				History                     []struct{ Delivered int }
			}](t, s, "GET /v1/overview", nil)
			assert.Equal(c, []int{4 + 1, 8, 2}, []int{got.Pending, got.Processing, got.Failed})
			assert.InDelta(c, 31, got.OldestDue, 30)
			assert.Len(c, got.Consumers, 1)
			delivered := 0
			for _, period := range got.History {
				delivered += period.Delivered
			}
			assert.Equal(c, 3, delivered)
			if s.Rabbit != nil {
				assert.Contains(c, got.Queues, object{"name": s.Queue("retry.60m"), "messages": 1.0, "consumers": 0.0})
			}
		}, rig.Patience, 200*time.Millisecond)
	})
}

func eventType(r rig.Request) string { return r.Header.Get("hookqueue-event-type") }

func TestAnOutageIsAnnouncedOnceToThoseWhoAsk(t *testing.T) {
	on(t, everyStack, func(t *testing.T, s *site) {
		operator, everything, flaky := rig.NewReceiver(t), rig.NewReceiver(t), rig.NewReceiver(t, 503)
		s.startCluster(t, settings{"RETRY_DELAYS": "500ms,1h,1h"}).subscribe(t, everything.URL, object{"event_types": []string{"*"}})
		subscriber := s.subscribe(t, operator.URL, object{"event_types": []string{"hookqueue.*"}})

		s.insertMany(t, 100, flaky.URL+"/in?key=hush")
		down := operator.Next(t)
		require.Equal(t, "hookqueue.destination.down", eventType(down))
		require.Contains(t, down.Payload, flaky.URL)
		require.NotContains(t, down.Payload, "hush")
		require.NoError(t, down.Verify(subscriber.Secret))

		s.awaitProbes(t, 2)
		flaky.Answer(rig.Statuses(200))
		require.Equal(t, "hookqueue.destination.up", eventType(operator.Next(t)))
		s.awaitCompleted(t, 102)
		s.settle(t)
		require.Equal(t, 2, operator.Count())
		require.Zero(t, everything.Count())
	})
}

func TestFailuresAreAnnouncedWithoutFloodsOrLoops(t *testing.T) {
	on(t, []string{embedded, rabbit3}, func(t *testing.T, s *site) {
		operator, gone := rig.NewReceiver(t), rig.NewReceiver(t, 410)
		s.startCluster(t, settings{"RETRY_DELAYS": "100ms"}).subscribe(t, operator.URL, object{"event_types": []string{"hookqueue.*"}})
		// This listener fails too, and each of its failures could be announced to it in turn. Its 410 disables it.
		broken := s.subscribe(t, rig.NewReceiver(t, 500, 410).URL, object{"event_types": []string{"hookqueue.webhook.failed"}})

		s.insertMany(t, 300, gone.URL)

		require.Equal(t, "hookqueue.webhook.failed", eventType(operator.Next(t)))
		s.awaitEndpoint(t, broken, "disabled")
		rig.Eventually(t, "the disabled endpoint is announced", func() bool {
			return slices.ContainsFunc(operator.Requests(), func(r rig.Request) bool { return eventType(r) == "hookqueue.endpoint.disabled" })
		})
		s.AwaitCount(t, 300, "url = ? AND status = 'failed'", gone.URL)
		s.settle(t)
		require.Less(t, operator.Count(), 10)
		s.refuses(t, http.StatusUnprocessableEntity, "POST /v1/events", object{"type": "hookqueue.destination.up", "payload": 1}, "type")
	})
}
