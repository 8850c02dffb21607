package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hookqueue/hookqueue/shared/broker"
	"github.com/hookqueue/hookqueue/shared/config"
)

func definitionsCommand() *cobra.Command {
	var user string
	cmd := &cobra.Command{
		Use:   "definitions",
		Short: "Print RabbitMQ's definitions.json",
		Long: `Print a file that RabbitMQ can load when it starts. It has the queues for your
HOOKQUEUE_RETRY_DELAYS and HOOKQUEUE_QUEUE_PREFIX. The file is optional: the engine creates any missing queue.

When RabbitMQ loads such a file, it does not create its default user. Use --user to add a user.`,
		Example: `  hookqueue definitions > definitions.json
  hookqueue definitions --user hookqueue < password.txt > definitions.json`,
		Args: arguments(0, 0),
		RunE: configured(func(cmd *cobra.Command, cfg config.Config) error {
			var password string
			if user != "" {
				var err error
				if password, err = readPassword(cmd); err != nil {
					return err
				}
			}
			file, err := broker.Definitions(cfg, user, password)
			if err == nil {
				_, err = cmd.OutOrStdout().Write(file)
			}
			return err
		}),
	}
	cmd.Flags().StringVar(&user, "user", "", "add an administrator with this `name`; the password is read from standard input")
	return cmd
}

func readPassword(cmd *cobra.Command) (string, error) {
	text, err := readAll(cmd, "-")
	password := strings.TrimRight(string(text), "\r\n")
	if err == nil && (password == "" || strings.Contains(password, "\n")) {
		err = usageError{errors.New("--user needs the password as one line on standard input, as in: < password.txt")}
	}
	return password, err
}
