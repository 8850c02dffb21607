package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/hookqueue/hookqueue/cli/internal/terminal"
	"github.com/hookqueue/hookqueue/shared/wire"
)

func endpointCommand() *cobra.Command {
	return parent("endpoint", "Register and manage the receivers of events",
		"An endpoint is a URL that subscribes to events. It gets a webhook for each one, signed with its own secret.",
		endpointList(), endpointShow(), endpointCreate(), endpointUpdate(), endpointPreview(), endpointApply(), endpointExport(),
		endpointAction("test", "Send an endpoint a hookqueue.test event", session.printQueued),
		endpointExample(), endpointBackfill(),
		endpointAction("pause", "Stop sending to an endpoint; its webhooks wait", session.printPaused),
		endpointAction("resume", "Start sending again to a paused or disabled endpoint", session.printResumed),
		endpointRotate(),
		deleteCommand("delete", "Delete endpoints; their waiting webhooks fail", "endpoint", "Deleted"))
}

func endpointList() *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "List the endpoints", Example: "  hookqueue endpoint list", Args: arguments(0, 0)}
	narrow := tenantFlag(cmd, onlyTenant)
	return calling(cmd, func(s session, _ []string) error {
		return listing[endpointView]{
			path: "/v1/endpoints", query: narrow.query(),
			header: []any{"ID", "STATUS", "HEALTH", "EVENTS", "URL", "DESCRIPTION"},
			row: func(e endpointView) []any {
				status := withReason(e.Status, e.DisabledReason)
				about := terminal.Clip(cmp.Or(e.Description, e.Name), 40)
				return []any{e.ID, status, e.healthWord(), terminal.Clip(e.events(), 40), terminal.Clip(e.URL, 80), about}
			},
			none: "No endpoints yet; add one with: hookqueue endpoint create --url URL" + narrow.sameTenant(),
		}.print(s)
	})
}

func endpointShow() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "show ID",
		Short:   "Show an endpoint",
		Example: "  hookqueue endpoint show 3 --reveal",
		Args:    arguments(1, 1),
	}
	reveal := cmd.Flags().Bool("reveal", false, "also show its secrets and its script")
	return calling(cmd, func(s session, args []string) error {
		return forEach("endpoint", args, func(id string) error {
			return report(s, fmt.Sprintf("GET /v1/endpoints/%s?reveal=%t", id, *reveal), nil, showEndpoint)
		})
	})
}

func endpointCreate() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "create --url URL",
		Short: "Register an endpoint, and print its secret",
		Example: `  hookqueue endpoint create --url https://crm.example.com/hooks --event-type 'user.*'
  hookqueue endpoint create --url https://shop.example.com/sync --filter '{"data": {"post_type": "product"}}' --rate-limit 10
  hookqueue endpoint create --url https://erp.example.com/in --method PUT --format form --script-file erp.js`,
		Args: arguments(0, 0),
	}
	f := endpointFlags(cmd)
	f.add("secret", "secret", asFilledText, "use this signing `secret` (whsec_…) instead of a generated one")
	f.addTenant("the `id` of the tenant that owns it; you cannot change this later")
	cmd.MarkFlagsOneRequired("url")
	return calling(cmd, func(s session, _ []string) error {
		body, err := s.endpointBody(f, "")
		if err != nil {
			return err
		}
		return report(s, "POST /v1/endpoints", body, showEndpoint)
	})
}

func endpointUpdate() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "update ID",
		Short: "Change an endpoint",
		Long: `Change the settings that you give as flags. The other settings stay as they are.
A new list or filter replaces the whole old one. An empty value clears a setting, as in --script-file ''.`,
		Example: `  hookqueue endpoint update 3 --url https://crm.example.com/hooks/v2
  hookqueue endpoint update 3 --event-type '' --filter '{}' --header '' --rate-limit 0`,
		Args: arguments(1, 1),
	}
	f := changeFlags(cmd)
	return calling(cmd, func(s session, args []string) error {
		if len(f.given) == 0 {
			return usageError{errors.New("give a flag for the setting to change, such as --url")}
		}
		return forEach("endpoint", args, func(id string) error {
			body, err := s.endpointBody(f, id)
			if err != nil {
				return err
			}
			return report(s, "PATCH /v1/endpoints/"+id, body, showEndpoint)
		})
	})
}

func endpointRotate() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rotate-secret ID",
		Short: "Give an endpoint a new secret, and print it",
		Long: `Give an endpoint a new secret, and print it.
For the time of --overlap, each webhook is signed with both secrets, so that you can update the receiver.`,
		Example: "  hookqueue endpoint rotate-secret 3 --overlap 1h",
		Args:    arguments(1, 1),
	}
	f := rotationFlags(cmd)
	return calling(cmd, func(s session, args []string) error {
		return forEach("endpoint", args, func(id string) error {
			return report(s, "POST /v1/endpoints/"+id+"/rotate-secret", f.given, showSecret)
		})
	})
}

func rotationFlags(cmd *cobra.Command) fields {
	f := newFields(cmd)
	f.add("overlap", "overlap_seconds", asWholeSeconds,
		"keep signing with the old secret too for this `duration`; use 0 if it leaked (default 24h)")
	f.add("secret", "secret", asFilledText, "use this `secret` (whsec_…) instead of a generated one")
	return f
}

func showSecret(out io.Writer, rotated wire.Secret) {
	fmt.Fprintln(out, terminal.Printable(rotated.Secret))
}

// endpointAction is a command that posts to /v1/endpoints/ID/name for each id.
func endpointAction[T any](name, short string, show func(session, T)) *cobra.Command {
	cmd := &cobra.Command{Use: name + " ID...", Short: short, Example: "  hookqueue endpoint " + name + " 3", Args: arguments(1, many)}
	return calling(cmd, func(s session, ids []string) error {
		return forEach("endpoint", ids, func(id string) error {
			return report(s, "POST /v1/endpoints/"+id+"/"+name, nil, func(_ io.Writer, answer T) { show(s, answer) })
		})
	})
}
