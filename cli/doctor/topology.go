package doctor

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hookqueue/hookqueue/cli/internal/terminal"
	"github.com/hookqueue/hookqueue/shared/broker"
)

func (c *checkup) checkTopology(ctx context.Context, rabbit broker.Transport, queues []broker.Queue, err error) {
	if err == nil {
		// Every queue exists, so declaring them makes nothing, and shows whether their arguments are ours.
		err = rabbit.Connect(ctx)
	} else if strings.Contains(err.Error(), "NOT_FOUND") {
		queue, _, _ := strings.Cut(err.Error(), ": ")
		c.problem("topology", queue+" is missing",
			"start a producer, which creates it; "+
				"if one is running, read its log, "+
				"and check that this command has the same HOOKQUEUE_QUEUE_PREFIX and HOOKQUEUE_RETRY_DELAYS")
		return
	}
	if err != nil {
		c.failed("topology", err, "give the user configure, write and read permissions on "+c.cfg.QueuePrefix+".*")
		return
	}
	c.ok("topology", terminal.Counted(len(queues), "queue")+", as the settings need them")
	deliver := queues[0]
	c.subscribed = deliver.Consumers
	if deliver.Consumers == 0 {
		c.problem("topology", "no consumer reads "+deliver.Name,
			"start `hookqueue consumer` with the same HOOKQUEUE_AMQP_URL and HOOKQUEUE_QUEUE_PREFIX")
	}
	invalid := queues[slices.IndexFunc(queues, func(q broker.Queue) bool { return q.Name == c.cfg.QueuePrefix+".invalid" })]
	if invalid.Messages > 0 {
		c.warn("topology",
			fmt.Sprintf("%s holds %s from another program", invalid.Name, terminal.Counted(invalid.Messages, "message")),
			"read them in the management UI to find the sender, and purge the queue")
	}
}
