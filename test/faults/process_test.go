package faults

import (
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
)

// drainBound is how long a process may take to end after SIGTERM.
const drainBound = timeout + 10*time.Second

var (
	killConsumer    = fault{"SIGKILL of a consumer", consumers, repeats, func(w *world) func() { return w.kill(w.oneOf(w.consumers)) }}
	killProducer    = fault{"SIGKILL of a producer", producers, refusals, func(w *world) func() { return w.kill(w.oneOf(w.producers)) }}
	killServe       = fault{"SIGKILL of serve", producers, repeats | refusals, killProducer.strike}
	restartConsumer = fault{"SIGTERM of a consumer", consumers, 0, func(w *world) func() { return w.terminate(w.oneOf(w.consumers)) }}
	restartProducer = fault{"SIGTERM of a producer", producers, refusals, func(w *world) func() { return w.terminate(w.oneOf(w.producers)) }}
	freezeConsumer  = fault{"SIGSTOP of a consumer", consumers, repeats | lateRequests | failedScripts, func(w *world) func() {
		return freeze(w.oneOf(w.consumers))
	}}
	freezeProducer = fault{"SIGSTOP of a producer", producers, refusals, func(w *world) func() { return freeze(w.oneOf(w.producers)) }}
)

func (w *world) kill(nodes ...*node) (mend func()) {
	for _, n := range nodes {
		n.Kill()
	}
	return w.respawner(nodes)
}

func (w *world) terminate(nodes ...*node) (mend func()) {
	w.t.Helper()
	for _, n := range nodes {
		n.Signal(syscall.SIGTERM)
		code, err := n.Wait(drainBound)
		require.NoError(w.t, err)
		require.Zero(w.t, code)
	}
	return w.respawner(nodes)
}

func (w *world) respawner(nodes []*node) func() {
	return func() {
		for _, n := range nodes {
			w.respawn(n)
		}
	}
}

func freeze(n *node) (mend func()) {
	n.Signal(syscall.SIGSTOP)
	return func() { n.Signal(syscall.SIGCONT) }
}

func TestAKilledConsumerRepeatsOnlyWhatWasInFlight(t *testing.T) {
	t.Parallel()
	w := busyWorld(t, sharedStack(t))
	w.suffer(0, killConsumer)
	w.suffer(0, killConsumer)
	require.Positive(t, w.verify().repeats, "the fault hit nothing")
}

func TestAKilledProducerRepeatsNothing(t *testing.T) {
	t.Parallel()
	w := busyWorld(t, sharedStack(t))
	for range 3 {
		w.suffer(0, killProducer)
	}
	w.verify()
}

func TestAKilledServeLosesNothingOnTheEmbeddedStore(t *testing.T) {
	t.Parallel()
	w := busyWorld(t, rig.Stack{})
	w.suffer(0, killServe)
	w.suffer(0, killServe)
	require.Positive(t, w.verify().repeats, "the fault hit nothing")
}

func TestAConsumerFrozenPastItsLeaseOverwritesNothing(t *testing.T) {
	t.Parallel()
	w := busyWorld(t, sharedStack(t))
	w.suffer(lease+timeout, freezeConsumer)
	require.Positive(t, w.verify().repeats, "nobody took over the frozen consumer's rows")
}

func TestARollingRestartRepeatsNothing(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sharedStack(t))
	w.spawn("producer", "producer", "consumer", "consumer")
	w.startLoad()
	for _, n := range w.nodes() {
		w.suffer(0, fault{"SIGTERM of a " + n.Role, producers, refusals, func(w *world) func() { return w.terminate(n) }})
	}
	require.Zero(t, w.verify().repeats)
}

func TestSIGTERMWaitsOutAHangingReceiver(t *testing.T) {
	t.Parallel()
	w := busyWorld(t, rig.Stack{MySQL: sharedStack(t).MySQL})
	w.receiver.hold(t)
	w.stopLoad()
	restart := w.terminate(w.producers[0])
	w.receiver.release()
	require.Positive(t, w.Int(t, "SELECT COUNT(*) FROM wp_webhook_attempts WHERE duration_ms >= ?", timeout.Milliseconds()*9/10), "time-outs recorded")
	require.Zero(t, w.Count(t, "status = 'processing' AND holder <> 0"), "rows still held")
	restart()
	w.verify()
}

func TestTheBrokerDoesNotFillWhileNoConsumerRuns(t *testing.T) {
	t.Parallel()
	w := busyWorld(t, sharedStack(t))
	restart := w.terminate(w.consumers...)
	w.awaitAccepted(100)
	w.stopLoad()
	time.Sleep(2 * lease)
	early := w.Rabbit.Depth(t, w.Queue("deliver"))
	time.Sleep(4 * lease)
	require.Positive(t, early)
	require.Equal(t, early, w.Rabbit.Depth(t, w.Queue("deliver")), "messages, four leases later")
	restart()
	require.Zero(t, w.verify().repeats)
}

func TestRetriesWaitingInOldQueuesSurviveAChangeOfDelays(t *testing.T) {
	t.Parallel()
	// The lease outlasts the test, so the old queue must bring them back, and not the rescue.
	w := busyWorld(t, sharedStack(t), rig.Settings{"LEASE": "10m", "RETRY_DELAYS": "5s,5s,5s,1h"})
	rig.Eventually(t, "retries wait", func() bool { return w.Rabbit.Depth(t, w.Queue("retry.5s")) >= 10 })
	for _, n := range w.nodes() {
		require.NoError(t, n.Stop())
		w.respawn(n, rig.Settings{"RETRY_DELAYS": retryDelays})
	}
	require.Positive(t, w.Rabbit.Depth(t, w.Queue("retry.5s")))
	w.awaitRecovery()
	require.Zero(t, w.verify().repeats)
	require.Zero(t, w.Rabbit.Depth(t, w.Queue("retry.5s")))
}
