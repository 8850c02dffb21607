// Package cli is the commands and their output.
package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/hookqueue/hookqueue/shared/config"
)

// Run runs the command that args name, and returns the exit code.
func Run(ctx context.Context, args []string) int {
	root := &cobra.Command{
		Use:           "hookqueue",
		Short:         "Deliver webhooks from a MySQL table, with retries",
		Version:       config.Version(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.AddCommand(versionCommand())
	root.SetArgs(args)
	if err := root.ExecuteContext(ctx); err != nil {
		fmt.Fprintln(root.ErrOrStderr(), "hookqueue:", err)
		return 1
	}
	return 0
}

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Args:  cobra.NoArgs,
		Run:   func(cmd *cobra.Command, _ []string) { fmt.Fprintln(cmd.OutOrStdout(), "hookqueue", config.Version()) },
	}
}
