package faults

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
)

// No fault of the broker has an excuse: publishing goes on, and nothing is repeated.
var (
	killBroker = fault{"SIGKILL of RabbitMQ", broker, 0, func(w *world) func() {
		w.Rabbit.Kill()
		return func() { require.NoError(w.t, w.Rabbit.Start()) }
	}}
	wipeBroker = fault{"RabbitMQ wiped", broker, 0, func(w *world) func() {
		require.NoError(w.t, w.Rabbit.Wipe())
		return func() { require.NoError(w.t, w.Rabbit.Start()) }
	}}
	memoryAlarm = fault{"memory alarm", broker, 0, func(w *world) func() {
		w.ctl("set_vm_memory_high_watermark", "absolute", "1MB")
		return func() { w.ctl("set_vm_memory_high_watermark", "0.6") }
	}}
	cutBroker     = fault{"link to RabbitMQ cut", broker, 0, func(w *world) func() { return w.cut(w.toBroker) }}
	silenceBroker = fault{"link to RabbitMQ black-holed", broker, 0, func(w *world) func() { return silence(w.toBroker) }}
)

func (w *world) ctl(args ...string) string {
	w.t.Helper()
	output, err := w.Rabbit.Ctl(args...)
	require.NoError(w.t, err)
	return output
}

func TestTheBrokerKilledAndThenWiped(t *testing.T) {
	t.Parallel()
	w := busyWorld(t, rig.Stack{MySQL: sharedStack(t).MySQL, Rabbit: ownBroker(t)})
	w.suffer(0, killBroker)
	w.suffer(0, wipeBroker)
	w.verify()
}

func TestAMemoryAlarmStopsNeitherPublishingNorSIGTERM(t *testing.T) {
	t.Parallel()
	w := busyWorld(t, rig.Stack{MySQL: sharedStack(t).MySQL, Rabbit: ownBroker(t)})
	w.suffer(lease, memoryAlarm)

	endAlarm := memoryAlarm.strike(w)
	rig.Eventually(t, "the broker blocks a connection", func() bool { return strings.Contains(w.ctl("list_connections", "state"), "blocked") })
	restarts := []func(){w.terminate(w.consumers[0]), w.terminate(w.producers[0])}
	for _, restart := range restarts {
		restart()
	}
	endAlarm()
	w.awaitRecovery()
	w.verify()
}

func TestTheLinkToTheBrokerCut(t *testing.T) {
	t.Parallel()
	w := busyWorld(t, sharedStack(t))
	w.suffer(0, cutBroker)
	w.suffer(3*lease, cutBroker)
	w.verify()
}

func TestTheLinkToTheBrokerBlackHoled(t *testing.T) {
	t.Parallel()
	w := busyWorld(t, sharedStack(t))
	w.suffer(2*lease, silenceBroker)
	w.verify()
}

func TestTheBrokerAbsentAtStart(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sharedStack(t))
	mend := cutBroker.strike(w)
	began := time.Now()
	w.spawn("producer", "consumer")
	w.publish(w.subscribe(), lightLoad)
	w.awaitAccepted(2 * lightLoad)
	require.False(t, w.ledger.refusedSince(began), "the API refused a call")
	mend()
	w.awaitRecovery()
	w.verify()
}
