package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/url"

	"github.com/spf13/cobra"

	"github.com/hookqueue/hookqueue/cli/internal/terminal"
	"github.com/hookqueue/hookqueue/shared/wire"
)

func portalCommand() *cobra.Command {
	return parent("portal", "Create and revoke links to the portal",
		"Anyone who has a portal link can see and retry the webhooks of one tenant, or of one of the tenant's endpoints.",
		portalList(), portalCreate(), portalRevoke())
}

func portalList() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "list TENANT",
		Short:   "List a tenant's active links",
		Example: "  hookqueue portal list acme",
		Args:    arguments(1, 1),
	}
	return calling(cmd, func(s session, args []string) error {
		return forTenant(args[0], func(tenant string) error {
			return listing[wire.Link]{
				path: "/v1/tenants/" + tenant + "/portal", query: url.Values{},
				header: []any{"ID", "CREATED", "EXPIRES", "ENDPOINT", "MANAGE"},
				row: func(l wire.Link) []any {
					endpoint := "all"
					if l.EndpointID != nil {
						endpoint = fmt.Sprint(*l.EndpointID)
					}
					return []any{l.ID, terminal.Clock(l.CreatedAt), terminal.Clock(l.ExpiresAt), endpoint, yesOrNo(l.Manage)}
				},
				none: "No active links; create one with: hookqueue portal create " + tenant,
			}.print(s)
		})
	})
}

func portalCreate() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "create TENANT",
		Short: "Create a link, and print it (only this once)",
		Example: `  hookqueue portal create acme --manage
  hookqueue portal create acme --endpoint 3 --ttl 30d`,
		Args: arguments(1, 1),
	}
	f := newFields(cmd)
	f.add("endpoint", "endpoint_id", asID, "show only the endpoint with this `id`")
	f.addSwitch("manage", "manage", "also let the visitor change endpoints")
	f.add("ttl", "ttl_seconds", asWholeSeconds, "the link expires after this `duration`, up to 365d (default 24h)")
	return calling(cmd, func(s session, args []string) error {
		return forTenant(args[0], func(tenant string) error {
			return report(s, "POST /v1/tenants/"+tenant+"/portal", f.given, func(out io.Writer, l wire.Link) {
				cmd.PrintErrf("Created link %d, which works until %s. It is shown only now:\n", l.ID, terminal.Relative(l.ExpiresAt))
				fmt.Fprintln(out, terminal.Printable(l.URL))
			})
		})
	})
}

func portalRevoke() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "revoke TENANT ID...",
		Short:   "Revoke links, and end their visitors' sessions",
		Example: "  hookqueue portal revoke acme 4",
		Args:    arguments(2, many),
	}
	return calling(cmd, func(s session, args []string) error {
		tenant, err := parseTenant(args[0])
		if err != nil {
			return usageError{err}
		}
		return forEach("link", args[1:], func(id string) error {
			err := s.call("DELETE /v1/tenants/"+tenant+"/portal/"+id, nil, nil)
			if err != nil {
				return cmp.Or(s.checkTenant(tenant), err)
			}
			s.print(map[string]any{"id": json.Number(id)}, "Revoked link "+id+".")
			return nil
		})
	})
}
