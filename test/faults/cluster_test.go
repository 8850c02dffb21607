//go:build long

package faults

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
)

func TestLongOneNodeOfThreeKilled(t *testing.T) {
	t.Parallel()
	nodes := startCluster(t)
	w := newWorld(t, rig.Stack{MySQL: sharedStack(t).MySQL, Rabbit: nodes[0]})
	w.Settings["AMQP_URL"] = nodes[0].URL() + "," + nodes[1].URL() + "," + nodes[2].URL()
	w.spawn("producer", "consumer", "consumer")
	w.startLoad(lightLoad)
	require.Equal(t, 3, strings.Count(w.ctl("list_queues", "--no-table-headers", "-q", "members"), "rabbit")/len(queues), "replicas of each queue")

	// The first node leads the queues and holds the connections. It stays dead.
	w.suffer(0, fault{"SIGKILL of one node", broker, 0, func(*world) func() {
		nodes[0].Kill()
		return nothingToMend
	}})
	w.awaitAccepted(lightLoad)
	w.verify()
}

func startCluster(t *testing.T) (nodes []*rig.Rabbit) {
	t.Helper()
	for range 3 {
		n, err := rig.NewRabbit(rig.Rabbit4)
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
