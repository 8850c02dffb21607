//go:build long

package faults

import (
	"flag"
	"fmt"
	"maps"
	"runtime/debug"
	"slices"
	"testing"
	"time"

	amqp "github.com/rabbitmq/amqp091-go"
	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
)

var (
	roundFaults   = flag.Int("faults", 500, "how many faults the long round strikes; with -short, each kind once")
	roundWebhooks = flag.Int("webhooks", 2000, "how many webhooks the long round sends for each fault, at least")
	roundRate     = flag.Int("rate", 1200, "how many webhooks the long round publishes a second, at most")
)

const (
	// quickForEachSlow is how often the deck has each quick fault. That keeps the round under an hour.
	quickForEachSlow = 4
	blowsPerAudit    = 20
	roundBulk        = 8
)

// roundOptions leave each commit durable, and spare the processors that MySQL shares with all the rest.
var roundOptions = []string{
	"--max-connections=1000", // It keeps the connections that a fault has silenced.
	"--innodb-buffer-pool-size=2G", "--innodb-redo-log-capacity=512M",
	"--skip-log-bin", "--performance-schema=OFF", "--innodb-log-writer-threads=OFF",
}

// The round runs alone: beside the other scenarios' servers, two cores cannot keep up with its load.
func TestLongRound(t *testing.T) {
	began := time.Now()
	defer debug.SetGCPercent(debug.SetGCPercent(400))
	database := ownDatabase(t, rig.StartMySQL, roundOptions...)
	w := newWorld(t, rig.Stack{MySQL: database, Rabbit: ownBroker(t)})
	tablesDisk := mountDisk(t, database.Folder(w.Database))
	w.useHTTP2(1)
	w.spawn("producer", "producer", "consumer", "consumer", "consumer")
	w.startLoadWithTenants(*roundRate, roundBulk)

	hand := w.dealRound(tablesDisk)
	var recoveries []time.Duration
	struck, found := 0, 0
	for blows := range slices.Chunk(pairUp(hand), blowsPerAudit) {
		for _, faults := range blows {
			recoveries = append(recoveries, w.suffer(w.aWhile(), faults...))
			struck += len(faults)
			if slices.ContainsFunc(faults, func(f fault) bool { return f.part == broker }) {
				w.replaceDamagedBroker()
			}
		}
		for !testing.Short() && w.ledger.acceptedSoFar() < struck**roundWebhooks {
			w.hasten()
			w.awaitAccepted(*roundRate)
		}
		r := w.auditMidway()
		t.Logf("PROGRESS after %s: %d of %d faults, %d webhooks, %d repeats, %d findings, bystanders' longest wait %s",
			tenths(time.Since(began)), struck, len(hand), r.completed+r.failed, r.repeats, len(r.findings), tenths(r.longestWait))
		if len(r.findings) > found {
			t.Errorf("new findings, among them:\n%s", sample(r.findings[found:]))
			found = len(r.findings)
		}
	}
	r := w.audit()
	printFigures(r, hand, recoveries, time.Since(began))
	r.requireEveryFeature(t)
	rows := r.completed + r.failed + r.merged
	require.Equal(t, rows, w.Count(t, "TRUE"), "the audits have seen every row")
	require.Equal(t, r.failed, w.Count(t, "status = 'failed'"), "no row has changed since its audit")
	require.Empty(t, sample(r.findings))
}

// dealRound adds the faults that are slow, or need servers of their own.
func (w *world) dealRound(tablesDisk disk) []fault {
	quick := slices.Concat(quickFaults, []fault{freezeDatabase, makeReadOnly, exhaustConnections, refuseByTrigger, refuseByConstraint})
	slow := []fault{
		killDatabase, silenceDatabase, tablesDisk.full(), killBroker, wipeBroker, memoryAlarm, silenceBroker,
		forgetDatabaseConnections, forgetBrokerConnections, forgetReceiverConnections,
	}
	if testing.Short() {
		return w.deal(len(quick)+len(slow), slices.Concat(quick, slow))
	}
	return w.deal(*roundFaults, slices.Concat(slices.Repeat(quick, quickForEachSlow), slow))
}

// replaceDamagedBroker wipes a RabbitMQ that a fault has left with a queue that never answers, as 4.2 sometimes is after a SIGKILL.
// The engine's retries then wait in the table, but the later faults could not purge that queue.
func (w *world) replaceDamagedBroker() {
	w.t.Helper()
	for _, queue := range []string{"deliver", "retry.300ms"} {
		if !w.confirmsJunk(queue) {
			w.t.Logf("DAMAGED: RabbitMQ's queue %s does not answer", queue)
			w.suffer(0, wipeBroker)
			return
		}
	}
}

func (w *world) confirmsJunk(queue string) bool {
	w.t.Helper()
	channel := w.Rabbit.Channel(w.t)
	require.NoError(w.t, channel.Confirm(false))
	confirm, err := channel.PublishWithDeferredConfirm("", w.Queue(queue), false, false, amqp.Publishing{Body: []byte("junk")})
	require.NoError(w.t, err)
	select {
	case <-confirm.Done():
		return true
	case <-time.After(20 * time.Second):
		return false
	}
}

// auditMidway pauses the load until the table is at rest.
func (w *world) auditMidway() report {
	w.t.Helper()
	w.publishing.Lock()
	defer w.publishing.Unlock()
	w.awaitRest()
	return w.auditNewRows()
}

func printFigures(r report, hand []fault, recoveries []time.Duration, took time.Duration) {
	figure := func(name string, value any) { fmt.Printf("%-42s %v\n", name, value) }
	times := map[string]int{}
	for _, f := range hand {
		times[f.name]++
	}
	slices.Sort(recoveries)

	figure("seed", seed)
	figure("faults", fmt.Sprintf("%d, in %d blows", len(hand), len(recoveries)))
	for _, name := range slices.Sorted(maps.Keys(times)) {
		figure("  "+name, times[name])
	}
	figure("webhooks sent", r.completed+r.failed)
	figure("  completed", r.completed)
	figure("  failed, as the receiver chose", r.failed)
	figure("  behind another of their key", r.ordered)
	figure("  of tenants", r.ofTenants)
	figure("  changed by a script", r.scripted)
	figure("  with an OAuth2 token", r.withToken)
	figure("  the newest of a burst", r.debounced)
	figure("webhooks merged into a newer one", r.merged)
	figure("requests", r.requests)
	figure("  repeats, in flight at a fault", r.repeats)
	figure("  repeats, in a machine's stall", r.inStalls)
	figure("lost, stuck, out of order, other findings", len(r.findings))
	figure("bystanders of a fault", r.bystanders)
	figure("  longest wait", tenths(r.longestWait))
	figure("recovery, median", tenths(recoveries[len(recoveries)/2]))
	figure("recovery, longest", tenths(slices.Max(recoveries)))
	figure("stalls of the machine", len(stallsSoFar()))
	figure("time", took.Round(time.Second))
}

func tenths(d time.Duration) time.Duration { return d.Round(100 * time.Millisecond) }

func TestLongOutageOfTheBroker(t *testing.T) {
	t.Parallel()
	w := busyWorld(t, rig.Stack{MySQL: sharedStack(t).MySQL, Rabbit: ownBroker(t)})
	w.suffer(90*time.Second, killBroker)
	w.verify()
}

func TestLongMigrationOfAMillionRows(t *testing.T) {
	t.Parallel()
	adoptLargeTable(t, 1_000_000)
}

// It runs alone, so that its times mean something.
func TestLongUpgradeOfAMillionRows(t *testing.T) {
	database := ownDatabase(t, rig.StartMySQL, "--innodb-buffer-pool-size=2G", "--innodb-redo-log-capacity=1G")
	upgradeUnderLoad(t, rig.Stack{MySQL: database, Rabbit: ownBroker(t)}, 1_000_000, 4*lightLoad)
}
