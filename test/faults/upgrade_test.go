package faults

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
)

func TestARollingUpgradeFromTheReleaseLosesAndRepeatsNothing(t *testing.T) {
	t.Parallel()
	upgradeUnderLoad(t, sharedStack(t), 2000, lightLoad)
}

// upgradeUnderLoad has the release fill the store, and the first new producer migrate it. That one works beside a released
// producer; then only new producers feed the released consumers; then those are replaced one at a time.
func upgradeUnderLoad(t *testing.T, stack rig.Stack, finishedRows, perSecond int) {
	released, err := rig.ReleasedBinary()
	require.NoError(t, err)
	// The lease outlasts the test, so no rescue can make up for a message that a new process does not understand.
	w := newWorld(t, stack, rig.Settings{
		"$BINARY": released, "LEASE": "30m", "RETRY_DELAYS": "1s,300ms,300ms,1h", "ENCRYPTION_KEY": "the key of the test's installation",
	})
	w.spawn("producer", "producer", "consumer", "consumer")
	w.publish(w.withOwnKey(w.subscribe()), perSecond)
	w.awaitAccepted(3 * perSecond)
	history := w.makeHistory(finishedRows)
	before := history.checksums()
	t.Logf("the release has finished %s", before)

	// This endpoint's webhooks collect, in their keys' order, until a new producer resumes it.
	w.producers[0].Call(t, http.StatusOK, "POST /v1/endpoints/3/pause", nil)
	w.awaitAccepted(perSecond)
	rig.Eventually(t, "rows wait behind their keys, and retries in the broker", func() bool {
		return w.Count(t, "status = 'pending' AND parked = 1") > 0 && w.Rabbit.Depth(t, w.Queue("retry.1s")) > 0
	})

	began := time.Now()
	for _, producer := range w.producers {
		w.suffer(0, upgrade(producer))
		w.awaitAccepted(perSecond)
	}
	overHTTP, bySQL, delivering := w.ledger.longestPauses(began)
	t.Logf("the longest pause in accepting was %s over HTTP and %s by SQL, and in delivering %s", overHTTP, bySQL, delivering)
	w.producers[0].Call(t, http.StatusOK, "POST /v1/endpoints/3/resume", nil)
	for _, consumer := range w.consumers {
		w.suffer(0, upgrade(consumer))
		w.awaitAccepted(perSecond)
	}

	require.Zero(t, w.verify().repeats)
	require.Equal(t, before, history.checksums(), "what the release had finished")
}

// upgrade stops the node with SIGTERM, and starts today's binary in its place.
func upgrade(n *node) fault {
	f := fault{"upgrade of a " + n.Role, consumers, 0, func(w *world) func() {
		w.terminate(n)
		return func() {
			began := time.Now()
			w.respawn(n, rig.Settings{"$BINARY": ""})
			require.NoError(w.t, n.AwaitReady())
			w.t.Logf("the new %s was ready after %s", n.Role, time.Since(began).Round(time.Millisecond))
		}
	}}
	if n.Role == "producer" {
		f.part, f.excuses = producers, refusals
	}
	return f
}

// withOwnKey has the load publish with a stored key, in place of the administrator's token.
func (w *world) withOwnKey(l load) load {
	key := l.apis[0].Call(w.t, http.StatusCreated, "POST /v1/keys", rig.JSON{"name": "shop", "scope": "publish"})
	return l.withToken(rig.Decode[rig.JSON](w.t, key)["token"].(string))
}

// longestPauses gives the longest times, from since until now, in which nothing was accepted, or nothing arrived.
func (l *ledger) longestPauses(since time.Time) (overHTTP, bySQL, delivering time.Duration) {
	l.mu.Lock()
	defer l.mu.Unlock()
	var posted, inserted, arrived []time.Time
	for _, e := range l.entries {
		if e.payload == fmt.Sprintf(sqlPayload, e.serial) {
			inserted = append(inserted, e.acceptedAt)
		} else {
			posted = append(posted, e.acceptedAt)
		}
	}
	for _, arrivals := range l.arrivals {
		for _, a := range arrivals {
			arrived = append(arrived, a.began)
		}
	}
	return longestGap(since, posted), longestGap(since, inserted), longestGap(since, arrived)
}

func longestGap(since time.Time, times []time.Time) (longest time.Duration) {
	for _, at := range slices.SortedFunc(slices.Values(append(times, time.Now())), time.Time.Compare) {
		if at.After(since) {
			longest, since = max(longest, at.Sub(since)), at
		}
	}
	return longest.Round(time.Millisecond)
}
