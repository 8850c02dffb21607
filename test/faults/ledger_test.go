package faults

import (
	"fmt"
	"strings"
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
	serial int
	tenant string
	// idempotencyKey counts the tenant's own entries, so every tenant uses the same keys.
	idempotencyKey int

	payload   string
	eventType string
	key       string
	urls      []string
	verdict   verdict

	acceptedAt time.Time
	// watched: it was accepted during a fault that excuses nothing.
	watched bool
	// follows: an earlier entry has its ordering key.
	follows bool
	// blocked: a user's lock or trigger keeps the engine from writing its event, or one of its rows.
	blocked bool
}

// A webhook is named by what its receiver can see, so that the ledger trusts no id of the engine's.
type webhook struct {
	serial int
	url    string
}

func (w webhook) String() string { return fmt.Sprintf("webhook %d to %s", w.serial, w.url) }

func (w webhook) goesTo(path string) bool { return strings.HasSuffix(w.url, path) }

// An arrival is one request, as the receiver saw it. Its status is 0 if either side hung up.
type arrival struct {
	id      string
	attempt int
	status  int
	payload string
	// signed: it has the signature of its tenant, and a token where it needs one.
	signed       bool
	began, ended time.Time
}

// A blow is the moment of a fault that may repeat what is in flight. A frozen process has a moment of waking too.
// One that goes on striking lasts for a time.
type blow struct {
	at, woke time.Time
	lasts    time.Duration
}

// The ledger is the test's own record. Entries are in the order of publishing.
// An audit adds its outcome to the report and forgets the entries and arrivals, so a long round needs little memory.
type ledger struct {
	mu sync.Mutex
	// audited counts the forgotten entries. It is the serial of entries[0].
	audited  int
	report   report
	entries  []*entry
	arrivals map[webhook][]arrival
	blows    []blow
	stalls   []span
	// unwritable are the times, in order, from a fault of the database or its tables until every consumer wrote again.
	unwritable []span
	// hurried are the times in which a retry may come early.
	hurried []span
	// scriptsHit are the times in which a good script may fail.
	scriptsHit []span
	// accepted counts webhooks: an event counts once for each subscriber. Those that may be merged do not count.
	accepted int
	// arrived counts those of them that have arrived.
	arrived int
	// lastRefused is when the latest call began that got a 503, or no answer.
	lastRefused time.Time
	keys        map[[2]string]bool
	published   map[string]int
	watching    bool
	// Until tablesFreeAt an INSERT may meet the test's own lock on the tables.
	tablesFreeAt time.Time
}

func newLedger() *ledger {
	return &ledger{arrivals: map[webhook][]arrival{}, keys: map[[2]string]bool{}, published: map[string]int{}}
}

// enter numbers e before it is published. Its payload is format, filled with the serial.
func (l *ledger) enter(e entry, format string) *entry {
	l.mu.Lock()
	defer l.mu.Unlock()
	e.serial = l.audited + len(l.entries)
	l.published[e.tenant]++
	e.idempotencyKey = l.published[e.tenant]
	e.payload = fmt.Sprintf(format, e.serial)
	key := [2]string{e.tenant, e.key}
	e.follows = e.key != "" && l.keys[key]
	l.keys[key] = true
	l.entries = append(l.entries, &e)
	return &e
}

func (l *ledger) settle(v verdict, entries ...*entry) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, e := range entries {
		e.verdict = v
		if v == accepted {
			e.acceptedAt, e.watched = time.Now(), l.watching
			if !e.mayBeMerged() {
				l.accepted += len(e.urls)
			}
		}
	}
}

func (l *ledger) arrive(w webhook, a arrival) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.arrivals[w]) == 0 && !w.goesTo(debouncedPath) {
		l.arrived++
	}
	l.arrivals[w] = append(l.arrivals[w], a)
}

func (l *ledger) excuse(b blow) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.blows = append(l.blows, b)
}

func (l *ledger) excuseEarlyRetries(during span) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.hurried = append(l.hurried, during)
}

func (l *ledger) excuseFailedScripts(during span) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.scriptsHit = append(l.scriptsHit, during)
}

func (l *ledger) noteUnwritable(during span) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.unwritable = append(l.unwritable, during)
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
	l.report.find(format, args...)
}

func (l *ledger) noteTablesLocked() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.tablesFreeAt = time.Now().Add(time.Hour)
}

// noteTablesUnlocked leaves a margin for the errors that are still on their way.
func (l *ledger) noteTablesUnlocked() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.tablesFreeAt = time.Now().Add(margin)
}

func (l *ledger) tablesLocked() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return time.Now().Before(l.tablesFreeAt)
}

func (l *ledger) refusedSince(t time.Time) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.lastRefused.After(t)
}

// behind says whether ten seconds of the load have yet to arrive. While bystanders are watched it is a second or less,
// so that their waits do not measure the backlog of a slow machine.
func (l *ledger) behind(perSecond int) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	backlog := l.accepted - l.arrived
	if l.watching {
		return backlog > min(perSecond, 500)
	}
	return backlog > 10*perSecond
}

func (l *ledger) acceptedSoFar() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.accepted
}

func (l *ledger) arrivedSoFar() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.arrived
}
