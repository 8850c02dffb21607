package faults

import (
	"encoding/json"
	"hash/crc32"
	"math/rand/v2"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hookqueue/hookqueue/test/rig"
)

const hangUp = 0

// A fate is how the receiver treats one webhook. It follows from the seed, so the audit can work it out again.
type fate struct {
	failures int
	failWith int
	slowness time.Duration
}

func fateOf(w webhook) fate {
	path := w.url[strings.LastIndex(w.url, "/"):]
	dice := rand.New(rand.NewPCG(seed, uint64(w.serial)<<32|uint64(crc32.ChecksumIEEE([]byte(path)))))
	f := fate{
		failWith: []int{500, 500, 403, 429, 503, hangUp}[dice.IntN(6)],
		slowness: time.Duration(dice.IntN(30)) * time.Millisecond,
	}
	switch roll := dice.IntN(100); {
	case roll < 10:
		f.failures = 1
	case roll < 13:
		f.failures = 2
	case roll < 14:
		f.failures = maxAttempts
	case roll < 15 && path == barePath: // A 410 would disable an endpoint.
		f.failures, f.failWith = maxAttempts, http.StatusGone
	}
	return f
}

// status goes by the attempt's number, so a repeat gets the answer that the first request got.
func (f fate) status(attempt int) int {
	if attempt <= f.failures {
		return f.failWith
	}
	return http.StatusOK
}

// withoutSetback fails as often, but never asks the engine to slow down. On a busy machine, a window that setbacks
// have shrunk makes webhooks wait for seconds with no fault at all, and bystanders would blame the fault for that.
func (f fate) withoutSetback() fate {
	if f.failWith != http.StatusGone {
		f.failWith = http.StatusInternalServerError
	}
	return f
}

// A receiver is flaky, listens on three ports, and writes each request into the ledger.
type receiver struct {
	hosts   []string
	ledger  *ledger
	holding atomic.Bool
	held    atomic.Int64
	// gentle is set until the last bystander has arrived; see withoutSetback.
	gentle atomic.Bool
	// secrets has the signing secret of each tenant.
	secrets sync.Map
}

func newReceiver(t *testing.T, l *ledger) *receiver {
	r := &receiver{ledger: l}
	for range 3 {
		server := rig.NewReceiver(t)
		server.AnswerAndForget(r.answer)
		r.hosts = append(r.hosts, server.URL)
	}
	return r
}

func (r *receiver) answer(w http.ResponseWriter, request rig.Request) {
	scheme := "http://"
	if request.TLS != nil {
		scheme = "https://"
	}
	hook := webhook{serial: serialOf(request.Payload), url: scheme + request.Host + request.URL.Path}
	attempt, _ := strconv.Atoi(request.Header.Get("hookqueue-attempt"))
	f := fateOf(hook)
	time.Sleep(f.slowness)
	if r.holding.Load() {
		r.held.Add(1)
		for r.holding.Load() && request.Context().Err() == nil {
			time.Sleep(5 * time.Millisecond)
		}
		r.held.Add(-1)
	}
	if r.gentle.Load() {
		f = f.withoutSetback()
	}
	status := f.status(attempt)
	if request.Context().Err() != nil { // The sender has given up, and will hear no answer.
		status = hangUp
	}
	r.ledger.arrive(hook, arrival{
		id: request.ID, attempt: attempt, status: status, payload: request.Payload,
		signed: r.authentic(hook, request), began: request.At, ended: time.Now(),
	})
	if status == hangUp {
		panic(http.ErrAbortHandler)
	}
	w.WriteHeader(status)
}

func (r *receiver) authentic(hook webhook, request rig.Request) bool {
	secret := rig.Secret
	if ofTenant, ok := r.secrets.Load(strings.Split(request.URL.Path, "/")[1]); ok {
		secret = ofTenant.(string)
	}
	hasToken := request.Header.Get("Authorization") == "Bearer "+accessToken
	return request.Verify(secret) == nil && hasToken == hook.goesTo(oauthPath)
}

// hold keeps requests unanswered, and returns once several are: a fault struck now is sure to hit some in flight.
func (r *receiver) hold(t *testing.T) {
	t.Helper()
	r.holding.Store(true)
	rig.Eventually(t, "requests are in flight", func() bool { return r.held.Load() >= 12 })
}

func (r *receiver) release() { r.holding.Store(false) }

func serialOf(payload string) int {
	body := struct{ N int }{N: -1}
	_ = json.Unmarshal([]byte(payload), &body)
	return body.N
}
