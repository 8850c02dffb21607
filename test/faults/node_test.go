//go:build long

package faults

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
)

// These faults strike RabbitMQ itself. Booting a node for each is too slow for the short round.
var (
	killBroker = fault{"SIGKILL of RabbitMQ", broker, waits, func(w *world) func() {
		w.Rabbit.Kill()
		return func() { require.NoError(w.t, w.Rabbit.Start()) }
	}}
	wipeBroker = fault{"RabbitMQ wiped", broker, waits, func(w *world) func() {
		require.NoError(w.t, w.Rabbit.Wipe())
		return func() { require.NoError(w.t, w.Rabbit.Start()) }
	}}
	memoryAlarm = fault{"memory alarm", broker, waits, func(w *world) func() {
		w.ctl("set_vm_memory_high_watermark", "absolute", "1MB")
		return func() { w.ctl("set_vm_memory_high_watermark", "0.6") }
	}}
)

func ownBroker(t *testing.T) *rig.Rabbit {
	t.Helper()
	broker, err := rig.StartRabbit(rig.Rabbit4)
	require.NoError(t, err)
	t.Cleanup(broker.Close)
	return broker
}

func (w *world) ctl(args ...string) string {
	w.t.Helper()
	output, err := w.Rabbit.Ctl(args...)
	require.NoError(w.t, err)
	return output
}

func TestLongTheBrokerKilledAndThenWiped(t *testing.T) {
	t.Parallel()
	w := busyWorld(t, rig.Stack{MySQL: sharedStack(t).MySQL, Rabbit: ownBroker(t)})
	w.suffer(0, killBroker)
	w.suffer(0, wipeBroker)
	w.verify()
}

func TestLongAMemoryAlarmStopsNeitherPublishingNorSIGTERM(t *testing.T) {
	t.Parallel()
	w := busyWorld(t, rig.Stack{MySQL: sharedStack(t).MySQL, Rabbit: ownBroker(t)})
	w.suffer(lease, memoryAlarm)

	endAlarm := memoryAlarm.strike(w)
	rig.Eventually(t, "the broker blocks a connection", func() bool { return strings.Contains(w.ctl("list_connections", "state"), "blocked") })
	restart := w.terminate(w.consumers[0], w.producers[0])
	restart()
	endAlarm()
	w.awaitRecovery()
	w.verify()
}

func TestLongOneNodeOfThreeKilled(t *testing.T) {
	t.Parallel()
	nodes := startCluster(t)
	w := newWorld(t, rig.Stack{MySQL: sharedStack(t).MySQL, Rabbit: nodes[0]})
	w.Settings["AMQP_URL"] = nodes[0].URL() + "," + nodes[1].URL() + "," + nodes[2].URL()
	w.spawn("producer", "consumer", "consumer")
	w.startLoad()
	require.Equal(t, 3, strings.Count(w.ctl("list_queues", "--no-table-headers", "-q", "members"), "rabbit")/len(queues), "replicas of each queue")

	// The first node leads the queues and holds the connections. It stays dead.
	w.suffer(0, fault{"SIGKILL of one node", broker, waits, func(*world) func() {
		nodes[0].Kill()
		return nothingToMend
	}})
	w.awaitAccepted(lightLoad)
	w.verify()
}

func startCluster(t *testing.T, config ...string) (nodes []*rig.Rabbit) {
	t.Helper()
	for range 3 {
		n, err := rig.NewRabbit(rig.Rabbit4, slices.Clone(config)...)
		require.NoError(t, err)
		t.Cleanup(n.Close)
		nodes = append(nodes, n)
	}
	for i, n := range nodes {
		n.Config = append(n.Config, "cluster_formation.peer_discovery_backend = classic_config")
		for j, peer := range nodes[:i+1] {
			n.Config = append(n.Config, fmt.Sprintf("cluster_formation.classic_config.nodes.%d = %s", j+1, peer.Node))
		}
		require.NoError(t, n.Start())
	}
	return nodes
}
