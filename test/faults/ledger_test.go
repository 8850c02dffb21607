package faults

import (
	"fmt"
	"sync"
	"time"
)

// A verdict is what a publisher learnt from publishing.
type verdict int

const (
	// unsure is an INSERT whose connection broke: it may have committed or not.
	unsure verdict = iota
	accepted
	rolledBack
)

// An entry is one thing published: a webhook, with one URL, or an event, with one for each subscriber.
type entry struct {
	serial    int
	payload   string
	eventType string
	key       string
	urls      []string
	verdict   verdict
}

// A webhook is named by what its receiver can see, so that the ledger trusts no id of the engine's.
type webhook struct {
	serial int
	url    string
}

func (w webhook) String() string { return fmt.Sprintf("webhook %d to %s", w.serial, w.url) }

// An arrival is one request, as the receiver saw it. Its status is 0 if either side hung up.
type arrival struct {
	id           string
	attempt      int
	status       int
	payload      string
	signed       bool
	began, ended time.Time
}

// A blow is the moment of a fault that may repeat what is in flight. A frozen process has a moment of waking too.
type blow struct{ at, woke time.Time }

// The ledger is the test's own record. Entries are in the order of publishing, and an entry's serial is its index.
type ledger struct {
	mu       sync.Mutex
	entries  []*entry
	arrivals map[webhook][]arrival
	blows    []blow
	stalls   []stall
	// accepted counts webhooks: an event counts once for each subscriber.
	accepted int
	// lastRefused is when the latest call began that got a 503, or no answer.
	lastRefused time.Time
	complaints  []string
}

func newLedger() *ledger { return &ledger{arrivals: map[webhook][]arrival{}} }

// enter numbers e before it is published. Its payload is format, filled with the serial.
func (l *ledger) enter(e entry, format string) *entry {
	l.mu.Lock()
	defer l.mu.Unlock()
	e.serial = len(l.entries)
	e.payload = fmt.Sprintf(format, e.serial)
	l.entries = append(l.entries, &e)
	return &e
}

func (l *ledger) settle(v verdict, entries ...*entry) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, e := range entries {
		e.verdict = v
		if v == accepted {
			l.accepted += len(e.urls)
		}
	}
}

func (l *ledger) arrive(w webhook, a arrival) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.arrivals[w] = append(l.arrivals[w], a)
}

func (l *ledger) excuse(b blow) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.blows = append(l.blows, b)
}

func (l *ledger) refuse(began time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if began.After(l.lastRefused) {
		l.lastRefused = began
	}
}

// complain notes a broken promise that a publisher saw for itself.
func (l *ledger) complain(format string, args ...any) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.complaints = append(l.complaints, fmt.Sprintf(format, args...))
}

func (l *ledger) refusedSince(t time.Time) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.lastRefused.After(t)
}

// backlog is about how many accepted webhooks have yet to arrive.
func (l *ledger) backlog() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.accepted - len(l.arrivals)
}

func (l *ledger) acceptedSoFar() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.accepted
}
