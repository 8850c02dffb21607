package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/hookqueue/hookqueue/cli/internal/terminal"
	"github.com/hookqueue/hookqueue/shared/wire"
)

func keyCommand() *cobra.Command {
	return parent("key", "Create and revoke API keys",
		"A key is an API token with a name and a scope. "+
			"Give a key to each site or person, instead of the administrator's token.",
		keyList(), keyCreate(), deleteCommand("revoke", "Revoke keys", "key", "Revoked"))
}

func keyList() *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "List the keys", Example: "  hookqueue key list", Args: arguments(0, 0)}
	narrow := tenantFlag(cmd, onlyTenant)
	return calling(cmd, func(s session, _ []string) error {
		return listing[wire.Key]{
			path: "/v1/keys", query: narrow.query(), unpaged: true,
			header: []any{"ID", "CREATED", "SCOPE", "NAME"},
			row:    func(k wire.Key) []any { return []any{k.ID, terminal.Clock(k.CreatedAt), k.Scope, k.Name} },
			none:   "No keys yet; create one with: hookqueue key create NAME" + narrow.sameTenant(),
		}.print(s)
	})
}

func keyCreate() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "create NAME",
		Short: "Create a key, and print its token (only this once)",
		Example: `  hookqueue key create blog.example.com > token.txt
  hookqueue key create helpdesk --scope support
  hookqueue key create acme.example.com --scope admin --tenant acme`,
		Args: arguments(1, 1),
	}
	f := tenantFlag(cmd, "limit the key to the tenant with this `id`")
	scope := cmd.Flags().String("scope", "publish", "its `scope`: publish, read, support (read, retry and cancel) or admin")
	return calling(cmd, func(s session, args []string) error {
		f.given["name"], f.given["scope"] = args[0], *scope
		return report(s, "POST /v1/keys", f.given, func(out io.Writer, k wire.Key) {
			reach := k.Scope
			if k.Tenant != "" {
				reach += " in the tenant " + k.Tenant
			}
			cmd.PrintErrf("Created key %d, with the scope %s. Its token is shown only now:\n", k.ID, terminal.Printable(reach))
			fmt.Fprintln(out, terminal.Printable(k.Token))
		})
	})
}
