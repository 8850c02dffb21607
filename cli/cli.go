// Package cli is the commands and their output.
package cli

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hookqueue/hookqueue/cli/client"
	"github.com/hookqueue/hookqueue/cli/internal/terminal"
	"github.com/hookqueue/hookqueue/shared/config"
)

// The exit codes that scripts tell apart.
const (
	exitFailed      = 1
	exitUsage       = 2
	exitUnavailable = 3
)

// usageError is a command line that cannot work as typed.
type usageError struct{ error }

// Run runs the command that args name, and returns the exit code.
func Run(ctx context.Context, args []string) int {
	root, understood := rootCommand(), false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
		understood = err == nil
		return err
	}
	root.SetArgs(args)
	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	message := strings.TrimSpace(err.Error())
	if ctx.Err() != nil {
		message = strings.ReplaceAll(message, context.Canceled.Error(), "interrupted")
	}
	fmt.Fprintln(root.ErrOrStderr(), "hookqueue:", terminal.PrintableLines(message))
	switch {
	case !understood, is[usageError](err):
		fmt.Fprintf(root.ErrOrStderr(), "See '%s --help'.\n", cmd.CommandPath())
		return exitUsage
	case is[*config.Error](err):
		return exitUsage
	case is[client.UnavailableError](err):
		return exitUnavailable
	default:
		return exitFailed
	}
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

func rootCommand() *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:   "hookqueue",
		Short: "Deliver webhooks from a MySQL table, with retries",
		Long: `Deliver webhooks from a MySQL table, with retries.

Settings are environment variables that start with HOOKQUEUE_.
Exit codes: 0 success, 1 failed or refused, 2 wrong command line or setting, 3 the engine is unavailable.`,
		Version:       config.Version(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetVersionTemplate("hookqueue {{.Version}}\n")
	section := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title})
		for _, cmd := range commands {
			cmd.GroupID = title
			root.AddCommand(cmd)
		}
	}
	section("Run:", roleCommands()...)
	section("Try it:", demoCommand(), listenCommand())
	section("Manage, through the API:",
		sendCommand(), listCommand(), showCommand(), retryCommand(), cancelCommand(), eraseCommand(),
		eventCommand(), catalogueCommand(), endpointCommand(), keyCommand(), tenantCommand(), portalCommand())
	section("Operate:",
		doctorCommand(), migrateCommand(), secretCommand(), definitionsCommand(), healthcheckCommand(), versionCommand())
	return root
}

// configured loads the settings before it calls run.
func configured(run func(cmd *cobra.Command, cfg config.Config) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, _ []string) error {
		cfg, err := config.Load()
		if err != nil {
			return err
		}
		return run(cmd, cfg)
	}
}

const many = math.MaxInt

// arguments shows the command's usage when it gets too few or too many.
func arguments(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < least:
			return fmt.Errorf("an argument is missing; usage: %s", cmd.UseLine())
		case len(args) > most:
			return fmt.Errorf("unexpected argument %q; usage: %s", args[most], cmd.UseLine())
		default:
			return nil
		}
	}
}

// parent groups commands. Without its RunE, cobra would answer a misspelt subcommand with the help, and exit 0.
func parent(name, short, long string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{
		Use: name, Short: short, Long: long, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(commands...)
	return cmd
}

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print the version",
		Example: "  hookqueue version",
		Args:    arguments(0, 0),
		Run:     func(cmd *cobra.Command, _ []string) { fmt.Fprintln(cmd.OutOrStdout(), "hookqueue", config.Version()) },
	}
}
