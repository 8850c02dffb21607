package doctor

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/hookqueue/hookqueue/shared/config"
	"github.com/hookqueue/hookqueue/shared/store"
)

// earlyRetryWarning is how long the warning stays after the last early retry.
const earlyRetryWarning = time.Hour

func (c *checkup) checkProcesses(ctx context.Context, db *store.Store) {
	processes, err := db.Processes(ctx)
	if err != nil {
		c.failed("consumers", err, databaseCure)
		return
	}
	c.consumers = store.ConsumersAmong(processes)
	otherVersion := slices.IndexFunc(processes, func(one store.Process) bool { return one.Version != config.Version() })
	switch {
	case len(c.consumers) == 0:
		c.problem("consumers", "no consumer is running, so nothing is delivered",
			"start `hookqueue serve` or `hookqueue consumer`; if one is running, read its log")
	case otherVersion >= 0:
		other := processes[otherVersion]
		c.warn("consumers", fmt.Sprintf("%s runs version %s, but this command is version %s", other.Host, other.Version, config.Version()),
			"finish the upgrade, so that all processes run the same version")
	default:
		c.ok("consumers", fmt.Sprintf("%d running", len(c.consumers)))
	}
	for _, disagreement := range store.Disagreements(processes) {
		c.problem("processes", disagreement, "give every process the same value, and restart those that you changed")
	}
	gotEarlyRetry := func(one store.Consumer) bool { return time.Since(one.EarlyRetryAt) < earlyRetryWarning }
	if slices.ContainsFunc(c.consumers, gotEarlyRetry) {
		c.warn("retries", "retries leave their RabbitMQ queues too early, and then wait in the table",
			"the cause is a message-ttl policy in RabbitMQ; change its pattern to exclude "+c.cfg.QueuePrefix+".*")
	}
}

// checkForeignConsumers counts our consumers a second time, since one may have started just before the broker was asked.
func (c *checkup) checkForeignConsumers(ctx context.Context, db *store.Store) {
	again, err := db.Consumers(ctx)
	if ours := max(len(c.consumers), len(again)); err == nil && c.subscribed > ours {
		c.problem("topology",
			fmt.Sprintf("%s.deliver has %d consumers, but %d work on this database; the others discard this installation's messages",
				c.cfg.QueuePrefix, c.subscribed, ours),
			"if another installation uses this broker, give each its own HOOKQUEUE_QUEUE_PREFIX")
	}
}
