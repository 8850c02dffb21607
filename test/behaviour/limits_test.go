package behaviour_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
)

func TestMaxConcurrencyHoldsAcrossTheClusterRetriesIncluded(t *testing.T) {
	on(t, everyStack, func(t *testing.T, s *site) {
		var open gauge
		receiver := scripted(t, func(w http.ResponseWriter, r rig.Request) {
			open.hold(100*time.Millisecond, func() bool { return open.most() >= 3 || r.Context().Err() != nil })
			failFirstAttempt(w, r)
		})
		s.startCluster(t, settings{"RETRY_DELAYS": "200ms,1h"}).subscribe(t, receiver.URL, object{"max_concurrency": 3})

		s.emitMany(t, 24)

		s.AwaitCount(t, 24, "status = 'completed' AND attempts = 2")
		require.Equal(t, 48, receiver.Count())
		require.Equal(t, 3, open.most())
	})
}

func TestARateLimitHoldsAcrossTheClusterRetriesIncluded(t *testing.T) {
	on(t, everyStack, func(t *testing.T, s *site) {
		const rate = 10
		receiver := scripted(t, failFirstAttempt)
		s.startCluster(t, settings{"RETRY_DELAYS": "200ms,1h"}).subscribe(t, receiver.URL, object{"rate_limit": rate})
		published := time.Now()

		s.emitMany(t, 25)

		s.AwaitCount(t, 25, "status = 'completed' AND attempts = 2")
		require.Equal(t, 50, receiver.Count())
		// Counting from the start, a stall of the machine cannot make requests look too close together.
		for i, request := range receiver.Requests() {
			require.LessOrEqual(t, float64(i+1), rate*(1+request.At.Sub(published).Seconds()), "a second's worth at once, then the rate")
		}
	})
}

func TestALimitIsOneEndpointsAndCanBeLifted(t *testing.T) {
	on(t, []string{embedded, rabbit4}, func(t *testing.T, s *site) {
		receiver := rig.NewReceiver(t)
		limited := s.start(t).subscribe(t, receiver.URL, object{"rate_limit": 1})
		free := s.subscribe(t, receiver.URL)

		s.emitMany(t, 200)

		s.AwaitCount(t, 200, "endpoint_id = ? AND status = 'completed'", free.ID)
		require.Less(t, s.Count(t, "endpoint_id = ? AND status = 'completed'", limited.ID), 100)
		ok[endpoint](t, s, limited.route("PATCH", ""), object{"rate_limit": 0})
		s.awaitCompleted(t, 400)
	})
}
