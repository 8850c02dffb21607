package behaviour_test

import (
	"encoding/json"
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
)

func scripted(t *testing.T, script rig.Script) *rig.Receiver {
	receiver := rig.NewReceiver(t)
	receiver.Answer(script)
	return receiver
}

func hang(_ http.ResponseWriter, r rig.Request) { <-r.Context().Done() }

// gated starts a receiver that holds every request until open is called, and then answers with the statuses.
func gated(t *testing.T, statuses ...int) (receiver *rig.Receiver, open func()) {
	gate := make(chan struct{})
	return scripted(t, func(w http.ResponseWriter, r rig.Request) {
		select {
		case <-gate:
			rig.Statuses(statuses...)(w, r)
		case <-r.Context().Done():
		}
	}), func() { close(gate) }
}

func failFirstAttempt(w http.ResponseWriter, r rig.Request) {
	if r.Header.Get("hookqueue-attempt") == "1" {
		w.WriteHeader(http.StatusInternalServerError)
	}
}

// A gauge notes the most requests that were ever open at once.
type gauge struct {
	mu         sync.Mutex
	open, peak int
}

// hold keeps a request open for a while, and until the conditions are met, so that those which overlap are seen to.
func (g *gauge) hold(d time.Duration, until ...func() bool) {
	g.add(1)
	time.Sleep(d)
	for _, met := range until {
		for !met() {
			time.Sleep(d)
		}
	}
	g.add(-1)
}

func (g *gauge) add(n int) (peak int) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.open += n
	g.peak = max(g.peak, g.open)
	return g.peak
}

func (g *gauge) most() int { return g.add(0) }

// A numbered payload is what insertMany, emitMany and the tests of order publish.
type numbered struct {
	Key string
	N   int
}

func parse(r rig.Request) (payload numbered) {
	_ = json.Unmarshal([]byte(r.Payload), &payload)
	return payload
}

func distinct[K comparable](requests []rig.Request, key func(rig.Request) K) int {
	seen := map[K]bool{}
	for _, request := range requests {
		seen[key(request)] = true
	}
	return len(seen)
}

func byID(r rig.Request) string { return r.ID }

// requireOnceEach checks that n webhooks have arrived, none of them twice.
func requireOnceEach(t *testing.T, receiver *rig.Receiver, n int) {
	t.Helper()
	require.Equal(t, n, receiver.Count(), "requests")
	require.Equal(t, n, distinct(receiver.Requests(), byID), "webhook-ids")
}

// requireWait is strict about too early. About too late it allows for a busy machine, and still tells
// a wait from the lease, the next delay or a zone's offset.
func requireWait(t *testing.T, want time.Duration, from, to time.Time) {
	t.Helper()
	require.GreaterOrEqual(t, to.Sub(from), want-10*time.Millisecond)
	require.Less(t, to.Sub(from), want+10*time.Second)
}
