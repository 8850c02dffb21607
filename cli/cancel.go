package cli

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/hookqueue/hookqueue/shared/webhook"
	"github.com/hookqueue/hookqueue/shared/wire"
)

func cancelCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "cancel [ID...]",
		Short: "Cancel unfinished webhooks, by id or by filter",
		Long: `Cancel webhooks that are pending or processing. Their status becomes failed, with the reason cancelled.
To undo this, use 'hookqueue retry'.`,
		Example: `  hookqueue cancel 1207 1208
  hookqueue cancel --endpoint 3 --dry-run`,
	}
	chosen := choiceFlags(cmd)
	cmd.Args = func(_ *cobra.Command, ids []string) error {
		switch {
		case len(ids) > 0 && len(chosen.given) > 0:
			return errors.New("give ids or filters, not both")
		case len(ids) > 0 && *chosen.dryRun:
			return errors.New("--dry-run works only with filters, not with ids")
		case len(ids) == 0 && len(chosen.given) == 0:
			return errors.New("give ids or a filter; for all pending webhooks, use --status pending")
		default:
			return nil
		}
	}
	return calling(cmd, func(s session, ids []string) error {
		if len(ids) == 0 {
			return chosen.run(s, "POST /v1/webhooks/cancel", "Cancelled", "Would cancel")
		}
		return forEach("webhook", ids, func(id string) error {
			return report(s, "POST /v1/webhooks/"+id+"/cancel", nil, printCancelled)
		})
	})
}

func printCancelled(out io.Writer, w wire.Webhook) {
	fmt.Fprintf(out, "Cancelled webhook %d.\n", w.ID)
	if w.Verdict.State != webhook.NotDelivered {
		printVerdict(out, w)
	}
}
