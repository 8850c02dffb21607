package cli

import (
	"errors"
	"fmt"
	"net/http"

	"github.com/spf13/cobra"

	"github.com/hookqueue/hookqueue/cli/client"
	"github.com/hookqueue/hookqueue/cli/internal/terminal"
	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/wire"
)

func tenantDelete() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "delete ID",
		Short: "Delete a tenant and all its data permanently",
		Long: `Delete a tenant with its keys, portal links, endpoints, events and webhooks. It cannot be undone.
Without --yes, the command deletes nothing, and only counts that data.`,
		Example: `  hookqueue tenant delete acme
  hookqueue tenant delete acme --yes`,
		Args: arguments(1, 1),
	}
	yes := cmd.Flags().Bool("yes", false, "really delete it")
	dryRun := cmd.Flags().Bool("dry-run", false, "only count the tenant's data, and exit 0")
	cmd.MarkFlagsMutuallyExclusive("yes", "dry-run")
	return calling(cmd, func(s session, args []string) error {
		return forTenant(args[0], func(id string) error {
			var contents wire.TenantContents
			if err := s.call("GET /v1/tenants/"+id+"/contents", nil, &contents); err != nil {
				return err
			}
			s.print(map[string]any{"id": id, "contents": contents}, describeContents(id, contents))
			switch {
			case *dryRun:
				return nil
			case *yes:
				return s.deleteTenant(id)
			default:
				return errors.New("nothing was deleted; add --yes to delete the tenant and all its data")
			}
		})
	})
}

func describeContents(id string, c wire.TenantContents) string {
	counted := func(n int, noun string) string {
		if n >= store.CountCap { // The API stops counting there.
			return "at least " + terminal.Counted(n, noun)
		}
		return terminal.Counted(n, noun)
	}
	text := fmt.Sprintf("Tenant %s has %s, %s, %s and %s.",
		id, counted(c.Keys, "key"), counted(c.Endpoints, "endpoint"), counted(c.Events, "event"), counted(c.Webhooks, "webhook"))
	if c.Unfinished > 0 {
		text += " Deleting it drops " + counted(c.Unfinished, "unfinished webhook") + "."
	}
	return text
}

// deleteTenant repeats the call until nothing is left: the API stops each call after a time limit.
func (s session) deleteTenant(id string) error {
	err := s.call("DELETE /v1/tenants/"+id, nil, nil)
	for isPartlyDeleted(err) {
		s.cmd.PrintErrln("Some of its webhooks are deleted; continuing…")
		err = s.call("DELETE /v1/tenants/"+id, nil, nil)
	}
	switch {
	case isRefusal(err):
		return err
	case err != nil:
		return fmt.Errorf("the tenant may be partly deleted, so run this again: %w", err)
	case !s.json:
		fmt.Fprintf(s.out, "Deleted tenant %s.\n", id)
	}
	return nil
}

// isPartlyDeleted recognises the 503 that asks for another call. A database outage gives 503 too.
func isPartlyDeleted(err error) bool {
	problem, refused := errors.AsType[*client.ProblemError](err)
	return refused && problem.Status == http.StatusServiceUnavailable && problem.Field().Location == "tenant"
}
