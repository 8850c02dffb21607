package cli

import (
	"fmt"
	"io"
	"net/url"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/hookqueue/hookqueue/cli/internal/terminal"
	"github.com/hookqueue/hookqueue/shared/wire"
)

func tenantCommand() *cobra.Command {
	return parent("tenant", "Serve several clients with one engine",
		`A tenant is one client of your engine. It has its own keys, endpoints, events and webhooks,
and cannot see those of other tenants.

In other commands, choose the tenant with --tenant. With a tenant's own key, you do not need that flag.`,
		tenantList(), tenantShow(), tenantSet(), tenantRotate(), tenantDelete())
}

func tenantList() *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "List the tenants", Example: "  hookqueue tenant list", Args: arguments(0, 0)}
	return calling(cmd, func(s session, _ []string) error {
		return listing[wire.Tenant]{
			path: "/v1/tenants", query: url.Values{},
			header: []any{"ID", "MAX ENDPOINTS", "PUBLISH RATE", "ALLOW NETWORKS", "NAME"},
			row: func(t wire.Tenant) []any {
				name := terminal.Clip(t.Name, 40)
				return []any{t.ID, limitText(t.MaxEndpoints), limitText(t.PublishRate), yesOrNo(t.AllowNetworks), name}
			},
			none: "No tenants yet; create one with: hookqueue tenant set ID",
		}.print(s)
	})
}

func tenantShow() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "show ID",
		Short:   "Show a tenant",
		Example: "  hookqueue tenant show acme --reveal",
		Args:    arguments(1, 1),
	}
	reveal := cmd.Flags().Bool("reveal", false, "also show the secret that signs its webhooks that have no endpoint")
	return calling(cmd, func(s session, args []string) error {
		return forTenant(args[0], func(id string) error {
			return report(s, fmt.Sprintf("GET /v1/tenants/%s?reveal=%t", id, *reveal), nil, showTenant)
		})
	})
}

func tenantSet() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "set ID",
		Aliases: []string{"add", "create"},
		Short:   "Create or change a tenant",
		Long: `Create a tenant, and print its signing secret. If the tenant exists, change only the settings that you give as flags.
You choose the id: up to 64 letters, digits, dots, hyphens and underscores. It cannot be changed.`,
		Example: `  hookqueue tenant set acme --name 'Acme Ltda' --max-endpoints 10 --publish-rate 50
  hookqueue tenant set acme --publish-rate 0 --allow-networks=false`,
		Args: arguments(1, 1),
	}
	f := newFields(cmd)
	f.add("name", "name", asText, "the `name` to display")
	f.add("max-endpoints", "max_endpoints", asNumber, "the maximum `number` of endpoints; 0 for no limit")
	f.add("publish-rate", "publish_rate", asNumber, "the maximum `number` of webhooks and events per second; 0 for no limit")
	f.addSwitch("allow-networks", "allow_networks", "let it send to the private networks in HOOKQUEUE_ALLOW_NETWORKS")
	return calling(cmd, func(s session, args []string) error {
		return forTenant(args[0], func(id string) error {
			return report(s, "PUT /v1/tenants/"+id, f.given, func(out io.Writer, t wire.Tenant) {
				if t.Secret != "" {
					cmd.PrintErrf("Created the tenant. Give it a key with: hookqueue key create NAME --tenant %s\n", id)
				}
				showTenant(out, t)
			})
		})
	})
}

func tenantRotate() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rotate-secret ID",
		Short: "Give a tenant a new signing secret, and print it",
		Long: `Give a tenant a new default signing secret, and print it. That secret signs the webhooks that have no endpoint.
For the time of --overlap, they are signed with both secrets. The tenant's endpoints keep their own secrets.`,
		Example: "  hookqueue tenant rotate-secret acme --overlap 1h",
		Args:    arguments(1, 1),
	}
	f := rotationFlags(cmd)
	return calling(cmd, func(s session, args []string) error {
		return forTenant(args[0], func(id string) error {
			return report(s, "POST /v1/tenants/"+id+"/rotate-secret", f.given, showSecret)
		})
	})
}

func showTenant(out io.Writer, tenant wire.Tenant) {
	t := terminal.NewTable(out)
	t.Field("Tenant", tenant.ID)
	t.Field("Name", tenant.Name)
	t.Field("Max endpoints", limitText(tenant.MaxEndpoints))
	t.Field("Publish rate", limitText(tenant.PublishRate))
	t.Field("Allow networks", yesOrNo(tenant.AllowNetworks))
	t.Field("Created", terminal.Relative(tenant.CreatedAt))
	t.Field("Secret", tenant.Secret)
	t.Flush()
}

func limitText[N int | float64](limit N) string {
	if limit == 0 {
		return "no limit"
	}
	return strconv.FormatFloat(float64(limit), 'f', -1, 64)
}

func yesOrNo(is bool) string {
	if is {
		return "yes"
	}
	return "no"
}
