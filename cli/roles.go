package cli

import (
	"fmt"
	"io"
	"net"

	"github.com/sirupsen/logrus"
	"github.com/spf13/cobra"

	"github.com/hookqueue/hookqueue/cli/internal/terminal"
	"github.com/hookqueue/hookqueue/shared/config"
	"github.com/hookqueue/hookqueue/shared/telemetry"
)

type role int

const (
	producerRole role = 1 << iota
	consumerRole
)

func (r role) String() string {
	return map[role]string{producerRole: "producer", consumerRole: "consumer", producerRole | consumerRole: "serve"}[r]
}

func roleCommands() []*cobra.Command {
	return []*cobra.Command{
		roleCommand(producerRole|consumerRole, &cobra.Command{
			Short: "Run the whole engine in one process",
			Long: `Run a producer and a consumer in one process.

With no settings, it stores the webhooks in the folder ./hookqueue-data.
Set HOOKQUEUE_DATABASE_URL to use MySQL, and HOOKQUEUE_AMQP_URL to use RabbitMQ.`,
			Example: `  hookqueue serve
  HOOKQUEUE_DATABASE_URL_FILE=/etc/hookqueue/database-url hookqueue serve`,
		}),
		roleCommand(producerRole, &cobra.Command{
			Short:   "Serve the API and the dashboard, and pass due webhooks to RabbitMQ",
			Example: "  HOOKQUEUE_AMQP_URL_FILE=/etc/hookqueue/amqp-url hookqueue producer",
		}),
		roleCommand(consumerRole, &cobra.Command{
			Short:   "Take webhooks from RabbitMQ and send them; you can run several",
			Example: "  HOOKQUEUE_AMQP_URL_FILE=/etc/hookqueue/amqp-url hookqueue consumer",
		}),
	}
}

func roleCommand(roles role, cmd *cobra.Command) *cobra.Command {
	name, both := roles.String(), roles == producerRole|consumerRole
	cmd.Use, cmd.Args = name, cobra.NoArgs
	cmd.RunE = configured(func(cmd *cobra.Command, cfg config.Config) error {
		if !both && len(cfg.AMQPURLs) == 0 {
			return &config.Error{Setting: "AMQP_URL", Problem: fmt.Errorf(
				"is needed by a %s; set it to amqp://user:password@host:5672/, or run `hookqueue serve`, which needs no broker", name)}
		}
		log := telemetry.NewLogger(cfg)
		about := logrus.Fields{"role": name, "version": config.Version(), "database": terminal.DatabaseName(cfg)}
		log.WithFields(about).Info("starting")
		defer log.Info("stopped")
		return runRoles(cmd.Context(), cfg, log, roles, func(address string) {
			log.WithField("address", address).Info("listening")
			if both {
				welcome(cmd.OutOrStdout(), cfg, address)
			}
		})
	})
	return cmd
}

// welcome says where the token is, never what it is, since this output often ends in a log.
func welcome(out io.Writer, cfg config.Config, address string) {
	if host, port, _ := net.SplitHostPort(address); net.ParseIP(host).IsUnspecified() {
		address = "localhost:" + port
	}
	place, token := cfg.TokenFile(), fmt.Sprintf("$(cat '%s')", cfg.TokenFile())
	if cfg.APIToken != "" {
		place, token = "HOOKQUEUE_API_TOKEN", "$HOOKQUEUE_API_TOKEN" //nolint:gosec // The name, not the value.
	}
	fmt.Fprintf(out, `
The API and the dashboard are at %[1]s, and the token is in %[2]s. Send a webhook:

  curl %[1]s/v1/webhooks -H "Authorization: Bearer %[3]s" \
    -d '{"url": "https://example.com/hook", "payload": {"hello": "world"}}'

`, "http://"+address, place, token)
}
