package doctor

import (
	"context"
	"fmt"
	"io"
	"net/url"
	"strings"

	"github.com/sirupsen/logrus"

	"github.com/hookqueue/hookqueue/shared/broker"
	"github.com/hookqueue/hookqueue/shared/config"
	"github.com/hookqueue/hookqueue/shared/loop"
)

const brokerCure = "start RabbitMQ, or correct HOOKQUEUE_AMQP_URL: check amqp:// or amqps://, the user, the password, " +
	"the host, the port (usually 5672, not the management UI's 15672) and the virtual host"

// checkBroker asks every node, and examines the queues through the first that answers.
func (c *checkup) checkBroker(ctx context.Context) {
	if len(c.cfg.AMQPURLs) == 0 {
		c.ok("broker", "none is set, so use `hookqueue serve`, which needs no broker")
		return
	}
	var failures []error
	answered := false
	for _, node := range c.cfg.AMQPURLs {
		if err := c.checkNode(ctx, node, !answered); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", hostOf(node), err))
		} else {
			answered = true
		}
	}
	report := c.problem
	if answered {
		report = c.warn
	}
	for _, failure := range failures {
		report("broker", failure.Error(), cureOfBroker(failure))
	}
}

// checkNode returns an error only if the node does not answer.
func (c *checkup) checkNode(ctx context.Context, node string, withQueues bool) error {
	log := logrus.New()
	log.SetOutput(io.Discard)
	cfg := c.cfg
	cfg.AMQPURLs = []string{node}
	rabbit := broker.NewRabbit(cfg, "doctor", log, loop.NewLink("broker", log))
	defer rabbit.Close()

	queues, err := rabbit.Queues(ctx)
	if err != nil && !isQueueError(err) {
		return err
	}
	c.ok("broker", "RabbitMQ answers at "+hostOf(node))
	if !withQueues {
		return nil
	}
	if err == nil || c.checkQueueLimit(ctx, cfg) {
		c.checkTopology(ctx, rabbit, queues, err)
	}
	if err := broker.CheckAlarm(ctx, cfg); err != nil {
		c.failed("broker", err, brokerCure)
	}
	c.checkManagement(ctx, cfg)
	return nil
}

func cureOfBroker(failure error) string {
	if config.IsTLSFailure(failure) || strings.Contains(failure.Error(), "SASL") {
		return "check the port of HOOKQUEUE_AMQP_URL (usually 5671 for amqps), and its cacertfile, certfile, keyfile and auth_mechanism"
	}
	return brokerCure
}

func isQueueError(err error) bool {
	return strings.HasPrefix(err.Error(), "queue ") &&
		(strings.Contains(err.Error(), "NOT_FOUND") || strings.Contains(err.Error(), "ACCESS_REFUSED"))
}

func hostOf(node string) string {
	if parsed, err := url.Parse(node); err == nil {
		return parsed.Host
	}
	return "a node"
}
