package cli

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/hookqueue/hookqueue/cli/demo"
	"github.com/hookqueue/hookqueue/shared/config"
	"github.com/hookqueue/hookqueue/shared/telemetry"
)

func demoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "See how retries and searching work, with no setup",
		Long: `Start a temporary engine and a test receiver that sometimes fails. The demo sends some webhooks,
finds the one that failed, and sends it again. It ignores your settings, and deletes its files at the end.`,
		Example: `  hookqueue demo
  hookqueue demo --keep --address 127.0.0.1:8080    # then look at the dashboard`,
		Args: arguments(0, 0),
	}
	keep := cmd.Flags().Bool("keep", false, "keep running for an hour with sample traffic, so that you can try the dashboard")
	address := cmd.Flags().String("address", "127.0.0.1:0",
		"serve the API and the dashboard on this `host:port`; port 0 means any free port")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		program := demo.Program{Serve: serveBothRoles, Command: runCommand, DefaultSecret: defaultSecret}
		err := demo.Run(cmd.Context(), program, cmd.OutOrStdout(), *address, *keep)
		if wrong, ok := errors.AsType[*config.Error](err); ok && wrong.Setting == "LISTEN" {
			return usageError{fmt.Errorf("--address %w", wrong.Problem)}
		}
		return err
	}
	return cmd
}

func serveBothRoles(ctx context.Context, cfg config.Config, listening func(address string)) error {
	return runRoles(ctx, cfg, telemetry.NewLogger(cfg), producerRole|consumerRole, listening)
}

func runCommand(ctx context.Context, out io.Writer, args []string) error {
	root := rootCommand()
	root.SetOut(out)
	root.SetArgs(args)
	return root.ExecuteContext(ctx)
}
