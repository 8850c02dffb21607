package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/hookqueue/hookqueue/cli/doctor"
	"github.com/hookqueue/hookqueue/cli/internal/terminal"
)

func doctorCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check the settings, the database, the broker and the running engine",
		Long: `Check the settings, the database, the broker and the running engine, and say how to fix each problem.
Run it with the same settings as the engine. It exits 1 if it finds a problem, and 0 if it finds only warnings.

It also inserts a test row, called the canary, and checks that a consumer receives it.
The canary makes no HTTP request, and the command deletes it afterwards.`,
		Example: `  hookqueue doctor
  docker compose exec producer hookqueue doctor --json`,
		Args: arguments(0, 0),
	}
	wantsJSON := cmd.Flags().Bool("json", false, "print JSON, for scripts")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		findings := doctor.Examine(cmd.Context())
		if err := cmd.Context().Err(); err != nil {
			return err
		}
		problems := findings.Problems()
		if *wantsJSON {
			terminal.PrintJSON(cmd.OutOrStdout(), map[string]any{"ok": problems == 0, "findings": findings})
		} else {
			findings.Print(cmd.OutOrStdout())
		}
		if problems > 0 {
			return fmt.Errorf("found %s", terminal.Counted(problems, "problem"))
		}
		return nil
	}
	return cmd
}
