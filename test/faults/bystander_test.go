package faults

import (
	"slices"
	"time"

	"github.com/hookqueue/hookqueue/test/rig"
)

// longestWait is how long a fault that excuses nothing, such as a user's lock on a row, may hold up other webhooks.
const longestWait = 5 * time.Second

// isBystander says whether the entry was accepted during a fault that excuses nothing, and its webhook had no reason to wait.
func (e *entry) isBystander(w webhook) bool {
	return e.watched && !e.follows && !e.blocked && !e.mayBeMerged() && !w.goesTo(oauthPath)
}

// checkWait bounds the time from a bystander's acceptance to its first arrival.
func (r *report) checkWait(w webhook, e *entry, first arrival, stalls []span) {
	if !e.isBystander(w) || anyBetween(e.acceptedAt, first.began, stalls) {
		return
	}
	wait := first.began.Sub(e.acceptedAt)
	r.bystanders++
	r.longestWait = max(r.longestWait, wait)
	if wait > longestWait+margin {
		r.find("waited: %v, which no fault touched, took %s to arrive as %v", w, wait.Round(time.Millisecond), first)
	}
}

// watchBystanders has the audit time what is accepted until stop. Neither the backlog of the fault before
// nor the fault after may count against those, so both ends wait for the engine to catch up.
func (w *world) watchBystanders() (stop func()) {
	w.t.Helper()
	w.receiver.gentle.Store(true)
	w.catchUp()
	w.ledger.watch(true)
	return func() {
		w.ledger.watch(false)
		w.catchUp()
		w.receiver.gentle.Store(false)
	}
}

// catchUp pauses the load until every webhook has arrived that is not behind another of its key.
func (w *world) catchUp() {
	w.t.Helper()
	w.publishing.Lock()
	defer w.publishing.Unlock()
	// A large backlog may take longer than Patience, as long as it shrinks.
	for !w.ledger.caughtUp() {
		goal := w.ledger.arrivedSoFar() + 1000
		rig.Eventually(w.t, "what was accepted has arrived", func() bool {
			w.hasten()
			return w.ledger.caughtUp() || w.ledger.arrivedSoFar() >= goal
		})
	}
}

func (l *ledger) caughtUp() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, e := range slices.Backward(l.entries) {
		missing := func(url string) bool { return len(l.arrivals[webhook{e.serial, url}]) == 0 }
		if e.verdict == accepted && !e.follows && !e.mayBeMerged() && slices.ContainsFunc(e.urls, missing) {
			return false
		}
	}
	return true
}

func (l *ledger) watch(on bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.watching = on
}

// noteBlocked ignores a serial that is not of the ledger, as when the event is one of the engine's own.
func (l *ledger) noteBlocked(serial int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if serial >= l.audited {
		l.entries[serial-l.audited].blocked = true
	}
}
