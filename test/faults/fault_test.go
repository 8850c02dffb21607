package faults

import (
	"slices"
	"time"

	"github.com/stretchr/testify/require"
)

// A part is what a fault hits.
type part int

const (
	producers part = iota
	consumers
	database
	tables
	broker
	receivers
)

// A fault breaks something, and gives the function that mends it. What it does not excuse must not happen.
type fault struct {
	name    string
	part    part
	excuses excuse
	strike  func(w *world) (mend func())
}

type excuse int

const (
	// repeats of the requests that were in flight when it struck.
	repeats excuse = 1 << iota
	// laterRepeats, for as long as a silent connection is left in a pool, where any write may pick it up.
	laterRepeats
	// lateRequests, which a frozen process was about to write.
	lateRequests
	// refusals by the API while it lasts.
	refusals
	// waits of any webhook, since it stops delivery or strands rows for a lease. Every excuse above includes this one.
	waits
	// spentAttempts of the webhooks that need a token, which fail before they reach the receiver.
	spentAttempts
	// earlyRetries, by less than a second.
	earlyRetries
	// failedScripts, whose call it cuts short or holds up past the time limit.
	failedScripts
)

// needFlow are the faults that strike only while webhooks flow, or are mended only then. None can come second,
// since the first might stop the flow, and is mended last.
var needFlow = []fault{doubleMessages, deleteRetry, lockRows, refuseByTrigger, refuseByConstraint, failTokenServer}

// overlaps says whether next can be struck while f lasts.
// Blocked tables go only with a fault of the broker: a process that is stopped meanwhile could not write its results.
// Nor could a consumer that stops while the database is frozen.
func (f fault) overlaps(next fault) bool {
	switch {
	case f.part == tables && next.part != broker, next.part == tables && f.part != broker:
		return false
	case f.is(freezeDatabase) && next.is(restartConsumer):
		return false
	default:
		return f.part != next.part && !slices.ContainsFunc(needFlow, next.is)
	}
}

func (f fault) is(other fault) bool { return f.name == other.name }

const clock = "15:04:05.000"

func nothingToMend() {}

// suffer strikes while requests are in flight, lets the faults last, mends them, and waits for deliveries to resume.
// It gives the time from the last mending to that.
func (w *world) suffer(lasting time.Duration, faults ...fault) time.Duration {
	w.t.Helper()
	var excused excuse
	for _, f := range faults {
		excused |= f.excuses
	}
	stopWatching := func() {}
	if excused&^(spentAttempts|earlyRetries|failedScripts) == 0 {
		stopWatching = w.watchBystanders()
	}
	w.hasten()
	w.receiver.hold(w.t)
	time.AfterFunc(300*time.Millisecond, w.receiver.release)
	struck := time.Now()
	var mends []func()
	for _, f := range faults {
		w.t.Logf("%s %s, for %s", time.Now().Format(clock), f.name, lasting)
		if f.excuses&repeats != 0 {
			w.ledger.excuse(blow{at: time.Now()})
		}
		mends = append(mends, f.strike(w))
	}
	over := time.After(max(lasting, 400*time.Millisecond))
	if excused&refusals == 0 {
		w.awaitAccepted(webhooksPerTick)
	}
	<-over
	for i, mend := range slices.Backward(mends) {
		if faults[i].excuses&lateRequests != 0 {
			w.ledger.excuse(blow{woke: time.Now()})
		}
		mend()
	}
	mended := time.Now()
	w.awaitRecovery()
	recovery := time.Since(mended)
	w.t.Logf("delivering again %s after the mending", recovery.Round(time.Millisecond))
	if slices.ContainsFunc(faults, func(f fault) bool { return f.part == database || f.part == tables }) {
		w.ledger.noteUnwritable(span{struck, time.Now()})
	}
	stopWatching()
	if excused&spentAttempts != 0 {
		w.catchUp() // The next such fault could spend their last attempt.
	}
	w.awaitForgottenClosed()
	if excused&laterRepeats != 0 {
		w.ledger.excuse(blow{at: struck, lasts: time.Since(struck)})
	}
	if excused&earlyRetries != 0 {
		w.ledger.excuseEarlyRetries(span{struck, mended.Add(margin)})
	}
	if excused&failedScripts != 0 {
		w.ledger.excuseFailedScripts(span{struck, mended.Add(margin)})
	}
	if excused&refusals == 0 && w.ledger.refusedSince(struck) {
		w.ledger.complain("refused: the API refused a call during the fault of %s", struck.Format(clock))
	}
	for _, producer := range w.producers {
		require.NoError(w.t, producer.AwaitReady())
	}
	return recovery
}
