package cli

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/sirupsen/logrus"

	"github.com/hookqueue/hookqueue/shared/broker"
	"github.com/hookqueue/hookqueue/shared/config"
	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/telemetry"
)

// lateAfter is how long a due webhook may wait before it is worth a warning.
const lateAfter = 5 * time.Minute

func (c *checkup) checkConsumers(ctx context.Context, db *store.Store) {
	consumers, err := db.Consumers(ctx)
	stranger := slices.IndexFunc(consumers, func(one store.Consumer) bool { return one.Version != config.Version() })
	switch {
	case err != nil:
		c.failed("consumers", err, databaseCure)
	case len(consumers) == 0:
		c.problem("consumers", "none is live, so nothing is delivered", "start `hookqueue serve` or `hookqueue consumer`; if one runs, its log says what it waits for")
	case stranger >= 0:
		c.warn("consumers", fmt.Sprintf("%s runs version %s, and this is %s", consumers[stranger].Host, consumers[stranger].Version, config.Version()),
			"finish the upgrade, so that all run one version")
	default:
		c.ok("consumers", fmt.Sprintf("%d live", len(consumers)))
	}
}

func (c *checkup) checkBroker(ctx context.Context) {
	if len(c.cfg.AMQPURLs) == 0 {
		c.ok("broker", "none; one `hookqueue serve` plays both roles")
		return
	}
	log := logrus.New()
	log.SetOutput(io.Discard)
	rabbit := broker.NewRabbit(c.cfg, log, telemetry.NewLink("broker", log))
	defer rabbit.Close()
	queues, err := rabbit.Queues(ctx)
	// After a failure the transport turns to the next node.
	for node := 1; err != nil && node < len(c.cfg.AMQPURLs); node++ {
		queues, err = rabbit.Queues(ctx)
	}
	if err != nil && strings.Contains(err.Error(), "NOT_FOUND") {
		c.problem("topology", err.Error(), "start a producer, which declares it; if one runs, compare its HOOKQUEUE_QUEUE_PREFIX and HOOKQUEUE_RETRY_DELAYS with these, and read its log")
		return
	}
	if err != nil {
		c.failed("broker", err, "start RabbitMQ, or correct the host, user, password and virtual host in HOOKQUEUE_AMQP_URL")
		return
	}
	c.ok("broker", "RabbitMQ answers")
	// Every queue exists, so declaring them makes nothing, and shows whether their arguments are ours.
	if err := rabbit.Connect(ctx); err != nil {
		c.failed("topology", err, "give the user configure, write and read permissions on "+c.cfg.QueuePrefix+".*")
		return
	}
	c.ok("topology", fmt.Sprintf("%s, as the settings need them", counted(len(queues), "queue")))
	if deliver := queues[0]; deliver.Consumers == 0 {
		c.problem("topology", "nobody consumes "+deliver.Name, "start `hookqueue consumer` with this HOOKQUEUE_AMQP_URL and HOOKQUEUE_QUEUE_PREFIX")
	}
	if invalid := queues[len(queues)-1]; invalid.Messages > 0 {
		c.warn("topology", fmt.Sprintf("%s holds %s from another program", invalid.Name, counted(invalid.Messages, "message")),
			"read them in the management UI to find the sender, and purge the queue")
	}
}

func (c *checkup) checkAPI(ctx context.Context) {
	var overview struct {
		Pending          int
		OldestDue        float64 `json:"oldest_due_seconds"`
		DestinationsDown int     `json:"destinations_down"`
	}
	api, err := newClient(c.cfg)
	if err == nil {
		err = api.call(ctx, "GET /v1/overview", nil, &overview)
	}
	if err != nil {
		c.failed("API", err, "set HOOKQUEUE_URL to a producer, and HOOKQUEUE_API_TOKEN to a token that may read")
		return
	}
	c.ok("API", api.base.Redacted()+" answers, and takes the token")
	if late := time.Duration(overview.OldestDue) * time.Second; late > lateAfter {
		c.warn("backlog", fmt.Sprintf("the oldest due webhook has waited %v", late), "look for a destination that is down or paused in the dashboard; if there is none, add consumers")
	} else {
		c.ok("backlog", fmt.Sprintf("%d pending, none late", overview.Pending))
	}
	if overview.DestinationsDown > 0 {
		c.warn("destinations", fmt.Sprintf("%d down; their webhooks wait", overview.DestinationsDown), "the dashboard names each with its last error; tell its owner")
	}
}
