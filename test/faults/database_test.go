package faults

import (
	"net/http"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
)

var (
	killDatabase = fault{"SIGKILL of the database", database, repeats | refusals, func(w *world) func() {
		w.MySQL.Kill()
		return func() { require.NoError(w.t, w.MySQL.Start()) }
	}}
	freezeDatabase = fault{"SIGSTOP of the database", database, refusals, func(w *world) func() {
		w.MySQL.Signal(syscall.SIGSTOP)
		return func() { w.MySQL.Signal(syscall.SIGCONT) }
	}}
	cutDatabase = fault{"link to the database cut", database, repeats | refusals, func(w *world) func() {
		return w.cut(w.producersToDatabase, w.consumersToDatabase)
	}}
	silenceDatabase = fault{"link to the database black-holed", database, repeats | refusals, func(w *world) func() {
		return silence(w.producersToDatabase, w.consumersToDatabase)
	}}
	strandConsumers = fault{"consumers' link to the database cut", database, repeats, func(w *world) func() {
		return w.cut(w.consumersToDatabase)
	}}
)

func TestMySQLFrozenAndKilled(t *testing.T) {
	t.Parallel()
	w := busyWorld(t, rig.Stack{MySQL: ownDatabase(t, rig.StartMySQL), Rabbit: sharedStack(t).Rabbit})
	w.suffer(lease+lease/2, freezeDatabase)
	w.suffer(0, killDatabase)
	w.suffer(lease, killDatabase)
	w.verify()
}

func TestAnswersGivenWhileTheDatabaseIsAwayAreWrittenOnItsReturn(t *testing.T) {
	t.Parallel()
	w := busyWorld(t, sharedStack(t))
	w.suffer(3*lease, cutDatabase)
	require.Zero(t, w.verify().repeats)
}

func TestOnlyTheConsumersLoseTheDatabase(t *testing.T) {
	t.Parallel()
	w := busyWorld(t, sharedStack(t))
	w.suffer(2*lease, strandConsumers)
	w.verify()
}

func TestTheLinkToTheDatabaseBlackHoled(t *testing.T) {
	t.Parallel()
	w := busyWorld(t, sharedStack(t))
	w.suffer(2*lease, silenceDatabase)
	w.verify()
}

func TestTheDatabaseAbsentAtStart(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sharedStack(t))
	mend := cutDatabase.strike(w)
	w.spawn("producer", "consumer")
	for _, n := range w.nodes() {
		require.NoError(t, n.Await(func() error {
			_, err := n.Monitor.Do("GET /healthz", nil)
			return err
		}))
		n.Monitor.Call(t, http.StatusOK, "GET /healthz", nil)
		n.Monitor.Call(t, http.StatusServiceUnavailable, "GET /readyz", nil)
	}
	mend()
	w.startLoad()
	w.verify()
}
