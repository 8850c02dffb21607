package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hookqueue/hookqueue/cli/client"
	"github.com/hookqueue/hookqueue/cli/endpointfile"
	"github.com/hookqueue/hookqueue/cli/internal/terminal"
	"github.com/hookqueue/hookqueue/shared/wire"
)

func endpointApply() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "apply FILE",
		Short: "Create and update endpoints from a YAML or JSON file",
		Long: `Create and update endpoints from a YAML or JSON file. The command finds each endpoint by its name.

A setting that is not in the file goes back to its default.
Write ${NAME} in a value to read the environment variable NAME.
If the file has an error, nothing changes.`,
		Example: `  hookqueue endpoint apply endpoints.yml --dry-run
  CRM_KEY=abc hookqueue endpoint apply endpoints.yml --prune
  hookqueue endpoint apply acme.yml --tenant acme --prune`,
		Args: arguments(1, 1),
	}
	narrow := tenantFlag(cmd, "the `id` of the tenant that owns these endpoints (default: the tenant in the file)")
	dryRun := cmd.Flags().Bool("dry-run", false, "show what would change, and change nothing")
	prune := cmd.Flags().Bool("prune", false, "delete the endpoints that are not in the file, except those without a name")
	return calling(cmd, func(s session, args []string) error {
		text, err := readAll(cmd, args[0])
		if err != nil {
			return err
		}
		file, err := endpointfile.Read(text, os.Getenv)
		if err != nil {
			return fmt.Errorf("%s: %w", args[0], err)
		}
		body := client.Object{"endpoints": file.Endpoints, "prune": *prune, "dry_run": *dryRun}
		tenant := cmp.Or(narrow.tenant(), file.Tenant)
		if file.Tenant != "" && file.Tenant != tenant {
			return fmt.Errorf("%s: line %d: tenant is not the same as --tenant; remove one of the two", args[0], file.Line("tenant"))
		}
		if tenant != "" {
			body["tenant"] = tenant
		}
		var applied wire.Applied
		if err := s.callExactly("POST /v1/endpoints/apply", body, &applied); err != nil {
			return withLine(err, args[0], file)
		}
		maskVariables(applied, file)
		if s.json {
			terminal.PrintJSON(s.out, applied)
		} else {
			showApplied(s.out, applied, *dryRun)
		}
		return nil
	})
}

// withLine turns the API's "endpoints[2].url is required" into "endpoints.yml: line 14: url is required".
func withLine(err error, name string, file endpointfile.File) error {
	problem, refused := errors.AsType[*client.ProblemError](err)
	if !refused {
		return err
	}
	fault := problem.Field()
	if file.Line(fault.Location) == 0 {
		return err
	}
	_, field, _ := strings.Cut(fault.Location, ".")
	return fmt.Errorf("%s: line %d: %s %s", name, file.Line(fault.Location), cmp.Or(field, fault.Location), fault.Message)
}

// maskVariables hides what the engine cannot know to be a secret, such as a token in a URL's path.
func maskVariables(applied wire.Applied, file endpointfile.File) {
	for _, change := range applied.Changes {
		for i, f := range change.Fields {
			if !file.FromEnvironment(change.Name, f.Field) {
				continue
			}
			change.Fields[i].To = wire.Masked
			if f.From != nil {
				change.Fields[i].From = wire.Masked
			}
		}
	}
}

func showApplied(out io.Writer, a wire.Applied, dryRun bool) {
	count := map[wire.Action]int{}
	for _, change := range a.Changes {
		count[change.Action]++
		fmt.Fprintln(out, terminal.Printable(fmt.Sprint(change.Action, " ", change.Name)))
		for _, f := range change.Fields {
			switch from, to := settingText(f.From), settingText(f.To); {
			case f.Field == "name":
			case change.Action == wire.Create:
				fmt.Fprintf(out, "  %s: %s\n", terminal.Printable(f.Field), to)
			case from == to:
				fmt.Fprintf(out, "  %s: a masked value changes\n", terminal.Printable(f.Field))
			default:
				fmt.Fprintf(out, "  %s: %s -> %s\n", terminal.Printable(f.Field), from, to)
			}
		}
	}
	summary := "%d created, %d updated, %d deleted, %d unchanged.\n"
	if dryRun {
		summary = "Nothing was changed: %d to create, %d to update, %d to delete, %d unchanged.\n"
	}
	fmt.Fprintf(out, summary, count[wire.Create], count[wire.Update], count[wire.Delete], a.Unchanged)
}

func settingText(value any) string {
	if value == nil {
		return "(default)"
	}
	var text strings.Builder
	terminal.PrintJSON(&text, value)
	return strings.TrimSpace(text.String())
}
