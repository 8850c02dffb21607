package rig

import (
	"crypto/tls"
	"io"
	"log"
	"net"
	"net/http"
	"slices"
	"sync"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/stretchr/testify/require"
)

// A Request is what a Receiver got. Its context ends when the sender hangs up or the receiver closes.
type Request struct {
	*http.Request
	// N counts the receiver's requests from 1.
	N       int
	At      time.Time
	ID      string
	Payload string
}

// Verify checks the signature with the Standard Webhooks reference library.
func (r Request) Verify(secret string) error {
	verifier, err := standardwebhooks.NewWebhook(secret)
	if err != nil {
		return err
	}
	return verifier.Verify([]byte(r.Payload), r.Header)
}

// A Script answers a request. Doing nothing answers 200.
type Script func(w http.ResponseWriter, r Request)

// Statuses gives the n-th request the n-th status, and the last one from then on.
func Statuses(codes ...int) Script {
	return func(w http.ResponseWriter, r Request) {
		if len(codes) > 0 {
			w.WriteHeader(codes[min(r.N, len(codes))-1])
		}
	}
}

// A Receiver records the requests that it gets, on a port of its own: so it is a destination of its own.
type Receiver struct {
	URL string

	addr     string
	tls      *tls.Config
	server   *http.Server
	listener net.Listener

	mu       sync.Mutex
	script   Script
	requests []Request
	count    int
	read     int
	// keepsNone is set by AnswerAndForget.
	keepsNone bool
}

// NewReceiver starts a receiver that answers with Statuses.
func NewReceiver(t testing.TB, statuses ...int) *Receiver {
	t.Helper()
	return NewTLSReceiver(t, nil, statuses...)
}

// NewTLSReceiver is NewReceiver over HTTPS, if config is not nil.
func NewTLSReceiver(t testing.TB, config *tls.Config, statuses ...int) *Receiver {
	t.Helper()
	r := &Receiver{addr: FreeAddr(), tls: config, script: Statuses(statuses...)}
	r.URL = "http://" + r.addr
	if config != nil {
		r.URL = "https://" + r.addr
	}
	r.Open(t)
	t.Cleanup(r.Close)
	return r
}

// Open listens again after Close.
func (r *Receiver) Open(t testing.TB) {
	t.Helper()
	listener, err := net.Listen("tcp", r.addr)
	require.NoError(t, err)
	if r.tls != nil {
		listener = tls.NewListener(listener, r.tls)
	}
	server := &http.Server{Handler: http.HandlerFunc(r.serve), ReadHeaderTimeout: Patience, ErrorLog: log.New(io.Discard, "", 0)}
	r.server, r.listener = server, listener
	go func() { _ = server.Serve(listener) }()
}

// Close closes the port and every connection.
func (r *Receiver) Close() {
	// The server knows the listener only once its goroutine runs.
	_ = r.listener.Close()
	_ = r.server.Close()
}

// Answer replaces the script.
func (r *Receiver) Answer(script Script) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.script = script
}

// AnswerAndForget is Answer for a large load: the receiver goes on counting the requests, but keeps none.
func (r *Receiver) AnswerAndForget(script Script) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.script, r.keepsNone = script, true
}

func (r *Receiver) serve(w http.ResponseWriter, request *http.Request) {
	payload, err := io.ReadAll(request.Body)
	if err != nil {
		return
	}
	r.mu.Lock()
	r.count++
	got := Request{Request: request, N: r.count, At: time.Now(), ID: request.Header.Get("webhook-id"), Payload: string(payload)}
	if !r.keepsNone {
		r.requests = append(r.requests, got)
	}
	script := r.script
	r.mu.Unlock()
	script(w, got)
}

// Count says how many requests have arrived, answered or not.
func (r *Receiver) Count() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.count
}

// Requests gives all that have arrived, in order.
func (r *Receiver) Requests() []Request {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.requests)
}

// Await waits until at least n requests have arrived, and gives all of them.
func (r *Receiver) Await(t testing.TB, n int) []Request {
	t.Helper()
	if !poll(Patience, func() bool { return r.Count() >= n }) {
		t.Fatalf("%s got %d requests, and never %d", r.URL, r.Count(), n)
	}
	return r.Requests()
}

// Next waits for the first request that Next has not given yet.
func (r *Receiver) Next(t testing.TB) Request {
	t.Helper()
	r.read++
	return r.Await(t, r.read)[r.read-1]
}
