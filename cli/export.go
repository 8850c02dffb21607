package cli

import (
	"strconv"

	"github.com/spf13/cobra"

	"github.com/hookqueue/hookqueue/cli/endpointfile"
	"github.com/hookqueue/hookqueue/cli/internal/terminal"
	"github.com/hookqueue/hookqueue/shared/wire"
)

func endpointExport() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "export",
		Short:   "Print the endpoints as a file for 'endpoint apply', without their secrets",
		Example: "  hookqueue endpoint export >endpoints.yml\n  hookqueue endpoint export --tenant acme >acme.yml",
		Args:    arguments(0, 0),
	}
	narrow := tenantFlag(cmd, "export the endpoints of the tenant with this `id` (default: those without a tenant)")
	scripts := cmd.Flags().Bool("scripts", false, "include the scripts; check first that they contain no secret")
	return calling(cmd, func(s session, _ []string) error {
		query := narrow.query()
		query.Set("scripts", strconv.FormatBool(*scripts))
		var export wire.Export
		if err := s.callExactly("GET /v1/endpoints/export?"+query.Encode(), nil, &export); err != nil {
			return err
		}
		for _, id := range export.Unnamed {
			cmd.PrintErrf("Endpoint %d has no name, so it is not exported. To name it: hookqueue endpoint update %[1]d --name NAME\n", id)
		}
		document := map[string]any{"endpoints": endpointfile.References(export.Endpoints)}
		if len(export.Endpoints) == 0 && export.Tenant != "" {
			// Without this, the file would name no tenant, and `apply --prune` would delete the endpoints that have none.
			document["tenant"] = export.Tenant
		}
		if s.json {
			terminal.PrintJSON(s.out, document)
			return nil
		}
		return endpointfile.Write(s.out, document)
	})
}
