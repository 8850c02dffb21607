package behaviour_test

import (
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
)

func (s *site) isDown(t *testing.T, receiver *rig.Receiver) bool {
	t.Helper()
	for _, destination := range ok[page[struct{ Name, State string }]](t, s, "GET /v1/destinations", nil).Items {
		if strings.HasSuffix(destination.Name, strings.TrimPrefix(receiver.URL, "http://")) {
			return destination.State == "down"
		}
	}
	return false
}

func (s *site) awaitDown(t *testing.T, receiver *rig.Receiver) {
	t.Helper()
	rig.Eventually(t, "the destination is down", func() bool { return s.isDown(t, receiver) })
}

// awaitProbes gives the ids of the rows that were probes, once there have been n.
func (s *site) awaitProbes(t *testing.T, n int) (rows []string) {
	t.Helper()
	rig.Eventually(t, "the destination has been probed", func() bool {
		rows = s.Strings(t, "SELECT queue_id FROM wp_webhook_attempts WHERE kind = 'probe' ORDER BY started_ms")
		return len(rows) >= n
	})
	return rows
}

func TestADestinationThatIsDownIsProbedAndThenGetsItsBacklog(t *testing.T) {
	on(t, everyStack, func(t *testing.T, s *site) {
		receiver := rig.NewReceiver(t, 503)
		s.startCluster(t, settings{"RETRY_DELAYS": "1s,1h,1h"}).insertMany(t, 500, receiver.URL)

		s.awaitDown(t, receiver)
		probes := s.awaitProbes(t, 3)
		require.Greater(t, len(slices.Compact(probes)), 1, "the probe is not always the same row")
		starts := s.Strings(t, "SELECT started_ms FROM wp_webhook_attempts WHERE kind = 'probe' ORDER BY started_ms")
		require.LessOrEqual(t, len(starts), 2+s.Int(t, "SELECT MAX(started_ms) - MIN(started_ms) FROM wp_webhook_attempts")/1000, "one probe a second, for the whole cluster")
		require.Less(t, receiver.Count(), 150)
		require.Zero(t, s.Int(t, "SELECT COUNT(*) FROM wp_webhook_attempts WHERE kind = 'probe' AND counted"))
		s.settle(t)

		receiver.Answer(rig.Statuses(200))

		s.awaitCompleted(t, 500)
		require.False(t, s.isDown(t, receiver))
		require.Zero(t, s.Count(t, "attempts <> (SELECT COUNT(*) FROM wp_webhook_attempts WHERE queue_id = wp_webhook_queue.id AND counted)"))
		require.Equal(t, 500, receiver.Count()-s.Int(t, "SELECT COUNT(*) FROM wp_webhook_attempts WHERE status_code = 503"), "each is delivered once")
	})
}

func TestRecoveryShortensOnlyOurOwnBackoff(t *testing.T) {
	on(t, everyPart, func(t *testing.T, s *site) {
		receiver := scripted(t, func(w http.ResponseWriter, r rig.Request) {
			if r.RequestURI == "/retry-after" {
				w.Header().Set("Retry-After", "1800")
			}
			w.WriteHeader(http.StatusServiceUnavailable)
		})
		s.start(t, settings{"RETRY_DELAYS": "500ms,1h,1h"})
		ours, edited := s.send(t, receiver.URL), s.send(t, receiver.URL)
		asked, scheduled := s.send(t, receiver.URL+"/retry-after"), s.send(t, receiver.URL, object{"deliver_at": never})
		s.AwaitCount(t, 2, "status = 'pending' AND attempts = 2")
		s.Exec(t, "UPDATE wp_webhook_queue SET next_attempt_at = "+s.in(7200)+" WHERE id = ?", edited)
		s.insertMany(t, 40, receiver.URL)
		s.awaitDown(t, receiver)

		receiver.Answer(rig.Statuses(200))

		s.AwaitWebhook(t, ours, "completed", 3)
		s.awaitCompleted(t, 41)
		s.settle(t)
		s.AwaitWebhook(t, edited, "pending", 2)
		s.AwaitWebhook(t, asked, "pending", 1)
		s.AwaitWebhook(t, scheduled, "pending", 0)
	})
}

func TestAnEarlySendThatFailsLeavesTheScheduleAsItWas(t *testing.T) {
	on(t, everyPart, func(t *testing.T, s *site) {
		receiver := rig.NewReceiver(t, 503)
		id := s.start(t, settings{"RETRY_DELAYS": "500ms,1h"}).send(t, receiver.URL+"/broken")
		before := s.AwaitWebhook(t, id, "pending", 2)
		s.insertMany(t, 40, receiver.URL)
		s.awaitDown(t, receiver)

		receiver.Answer(func(w http.ResponseWriter, r rig.Request) {
			if r.RequestURI == "/broken" {
				w.WriteHeader(http.StatusInternalServerError)
			}
		})

		s.awaitCompleted(t, 40)
		rig.Eventually(t, "the row has been tried ahead of its time", func() bool {
			return s.Int(t, "SELECT COUNT(*) FROM wp_webhook_attempts WHERE queue_id = ? AND status_code = 500 AND NOT counted", id) > 0
		})
		require.Equal(t, before.NextAttemptAt, s.AwaitWebhook(t, id, "pending", 2).NextAttemptAt)
	})
}

func TestRefusedConnectionsAndTimeoutsOpenTheBreakerToo(t *testing.T) {
	s, closed, silent := anywhere(t), rig.NewReceiver(t), scripted(t, hang)
	closed.Close()
	s.start(t, settings{"RETRY_DELAYS": "1s,1h", "TIMEOUT": "300ms"}).insertMany(t, 60, closed.URL, silent.URL)

	s.awaitDown(t, closed)
	s.awaitDown(t, silent)

	closed.Open(t)
	s.AwaitCount(t, 60, "url = ? AND status = 'completed'", closed.URL)
	require.True(t, s.isDown(t, silent))
}

func TestRowsThatFailWhileTheDestinationLivesFollowTheirSchedule(t *testing.T) {
	on(t, []string{embedded, rabbit4}, func(t *testing.T, s *site) {
		few, answering := rig.NewReceiver(t, 503), rig.NewReceiver(t, 500)
		s.start(t, settings{"RETRY_DELAYS": "100ms,100ms"})
		s.insertMany(t, 19, few.URL)
		s.insertMany(t, 60, answering.URL)

		s.AwaitCount(t, 19+60, "status = 'failed' AND reason = 'attempts_exhausted' AND attempts = 3")
		require.Equal(t, 3*(19+60), few.Count()+answering.Count())
		require.False(t, s.isDown(t, few) || s.isDown(t, answering))
	})
}

func TestAnyOtherAnswerClosesTheBreaker(t *testing.T) {
	s, receiver := anywhere(t), rig.NewReceiver(t, 503)
	s.start(t, settings{"RETRY_DELAYS": "500ms,1h"}).insertMany(t, 100, receiver.URL)
	s.awaitDown(t, receiver)

	receiver.Answer(rig.Statuses(404))

	s.AwaitCount(t, 100, "status = 'pending' AND attempts = 2")
	require.False(t, s.isDown(t, receiver))
}

func TestTheBreakerOutlivesTheProcesses(t *testing.T) {
	on(t, []string{embedded, rabbit3}, func(t *testing.T, s *site) {
		receiver := rig.NewReceiver(t, 503)
		s.start(t).insertMany(t, 200, receiver.URL)
		s.awaitDown(t, receiver)
		s.stop(t)
		before := receiver.Count()

		s.startCluster(t).settle(t)

		require.LessOrEqual(t, receiver.Count(), before+1, "nothing but a probe")
	})
}

func TestAHeldRowFailsOnlyAfterTheWholeSchedulesTime(t *testing.T) {
	on(t, everyPart, func(t *testing.T, s *site) {
		receiver := rig.NewReceiver(t, 503)
		s.start(t, settings{"RETRY_DELAYS": "1s,3s"})
		inserted := time.Now()
		s.insertMany(t, 200, receiver.URL)

		rig.Eventually(t, "a row has failed", func() bool { return s.Count(t, "status = 'failed'") > 0 })
		require.GreaterOrEqual(t, time.Since(inserted), 4*time.Second)
		s.AwaitCount(t, 200, "status = 'failed'")
		require.Greater(t, s.Count(t, "reason = 'destination_down'"), 150)

		receiver.Answer(rig.Statuses(200))
		s.Exec(t, "UPDATE wp_webhook_queue SET status = 'pending', attempts = 0, next_attempt_at = NULL WHERE id <= 20")
		s.awaitCompleted(t, 20)
	})
}

func TestAResumedEndpointComesUpThoughNoConsumerSawItFail(t *testing.T) {
	s, receiver, quick := anywhere(t), rig.NewReceiver(t, 503), settings{"RETRY_DELAYS": "500ms,1h"}
	e := s.start(t, quick).subscribe(t, receiver.URL)
	s.emitMany(t, 200)
	s.awaitDown(t, receiver)
	ok[endpoint](t, s, e.route("POST", "/pause"), nil)
	s.stop(t)
	receiver.Answer(rig.Statuses(200))

	ok[endpoint](t, s.start(t, quick), e.route("POST", "/resume"), nil)

	s.awaitCompleted(t, 200)
	require.Equal(t, 1, s.Int(t, "SELECT COUNT(*) FROM wp_webhook_attempts WHERE kind = 'probe' AND status_code = 200"))
}

func TestAProbeHonoursRetryAfter(t *testing.T) {
	s, receiver := anywhere(t), rig.NewReceiver(t, 503)
	s.start(t, settings{"RETRY_DELAYS": "500ms,1h"}).insertMany(t, 200, receiver.URL)
	s.awaitDown(t, receiver)
	s.AwaitCount(t, 0, "status = 'processing'")

	var once sync.Once
	receiver.Answer(func(w http.ResponseWriter, _ rig.Request) {
		once.Do(func() {
			w.Header().Set("Retry-After", "3000")
			w.WriteHeader(http.StatusTooManyRequests)
		})
	})

	s.awaitCompleted(t, 199)
	s.settle(t)
	require.Equal(t, 1, s.Count(t, "status = 'pending'"))
}

func TestABareURLThatNothingWaitsForStopsBeingDown(t *testing.T) {
	s, receiver := anywhere(t), rig.NewReceiver(t, 503)
	s.start(t, settings{"RETRY_DELAYS": "500ms,1s"}).insertMany(t, 40, receiver.URL)
	s.awaitDown(t, receiver)

	s.AwaitCount(t, 40, "status = 'failed'")

	rig.Eventually(t, "the breaker closes", func() bool { return !s.isDown(t, receiver) })
}
