package doctor

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hookqueue/hookqueue/cli/internal/terminal"
	"github.com/hookqueue/hookqueue/shared/batch"
	"github.com/hookqueue/hookqueue/shared/broker"
	"github.com/hookqueue/hookqueue/shared/config"
)

// enoughMembers is the fewest with which a quorum queue survives the loss of a node, and RabbitMQ's own default.
const enoughMembers = 3

// checkManagement says nothing if the API does not answer: its address is meant for a browser, which may be elsewhere.
func (c *checkup) checkManagement(ctx context.Context, node config.Config) {
	if node.ManagementURL == "" {
		return
	}
	cluster, err := broker.ReadCluster(ctx, node)
	// A classic queue under one of our names has no members; the topology's check reports it.
	cluster.Queues = slices.DeleteFunc(cluster.Queues, func(q broker.ManagedQueue) bool { return len(q.Members) == 0 })
	if err != nil || len(cluster.Queues) == 0 {
		return
	}
	c.checkMembers(cluster)
	c.checkPolicies(cluster.Queues)
}

func (c *checkup) checkMembers(cluster broker.Cluster) {
	wanted := min(len(cluster.Nodes), enoughMembers)
	short := batch.Keep(cluster.Queues, func(q broker.ManagedQueue) bool { return len(q.Members) < wanted })
	if len(short) == 0 {
		c.ok("replicas", fmt.Sprintf("each queue is on %d or more of %s", wanted, terminal.Counted(len(cluster.Nodes), "node")))
		return
	}
	first := short[0]
	spare := slices.IndexFunc(cluster.Nodes, func(node string) bool { return !slices.Contains(first.Members, node) })
	c.warn("replicas",
		fmt.Sprintf("%s: on only %d of %d nodes, so losing one node can stop delivery",
			someQueues(short), len(first.Members), len(cluster.Nodes)),
		fmt.Sprintf("run `rabbitmq-queues grow %s all`; if the nodes load definitions at boot, "+
			"set cluster_formation.target_cluster_size_hint = %d", cluster.Nodes[spare], len(cluster.Nodes)))
}

// harm is the bad effect that one key of a policy has on the queues for which applies is true.
type harm struct {
	key     string
	applies func(q broker.ManagedQueue, value int64) bool
	effect  string
}

var harms = []harm{
	{"message-ttl", func(q broker.ManagedQueue, ms int64) bool { return ms < q.Delay.Milliseconds() },
		"retries leave their queue early, and wait in the table"},
	{"expires", func(broker.ManagedQueue, int64) bool { return true },
		"RabbitMQ deletes a queue without consumers, and its webhooks are sent late"},
	{"max-length", carriesWebhooks, "a full queue drops or refuses messages, and their webhooks are sent late"},
	{"max-length-bytes", carriesWebhooks, "a full queue drops or refuses messages, and their webhooks are sent late"},
	{"delivery-limit", func(q broker.ManagedQueue, limit int64) bool { return !q.Bounded && q.Delay == 0 && limit >= 0 },
		"RabbitMQ drops a message after that many deliveries, and its webhooks are sent late"},
}

func carriesWebhooks(q broker.ManagedQueue, _ int64) bool { return !q.Bounded }

func (c *checkup) checkPolicies(queues []broker.ManagedQueue) {
	before := len(c.findings)
	for _, h := range harms {
		harmed := batch.Keep(queues, func(q broker.ManagedQueue) bool {
			value, set := q.Rules[h.key]
			return set && h.applies(q, value)
		})
		if len(harmed) > 0 {
			c.warn("policies",
				fmt.Sprintf("%s: a policy sets %s to %d, so %s", someQueues(harmed), h.key, harmed[0].Rules[h.key], h.effect),
				fmt.Sprintf("remove %s from %s, or change its pattern to exclude %s.*",
					h.key, policiesOf(harmed[0]), c.cfg.QueuePrefix))
		}
	}
	allKnown := !slices.ContainsFunc(queues, func(q broker.ManagedQueue) bool { return q.Rules == nil })
	if allKnown && len(c.findings) == before {
		c.ok("policies", "no policy harms the queues")
	}
}

func policiesOf(q broker.ManagedQueue) string {
	var names []string
	if q.Policy != "" {
		names = append(names, "the policy "+q.Policy)
	}
	if q.OperatorPolicy != "" {
		names = append(names, "the operator policy "+q.OperatorPolicy)
	}
	return strings.Join(names, " or ")
}

func someQueues(queues []broker.ManagedQueue) string {
	if len(queues) == 1 {
		return queues[0].Name
	}
	return fmt.Sprintf("%s and %d more", queues[0].Name, len(queues)-1)
}
