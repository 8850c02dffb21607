package cli

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/hookqueue/hookqueue/cli/internal/terminal"
	"github.com/hookqueue/hookqueue/shared/wire"
)

func retryCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "retry [ID...]",
		Short: "Send webhooks again, by id or by filter",
		Long: `Send webhooks again now. Each keeps its webhook-id and its log, and its count of attempts restarts at 0.
Filters select only failed webhooks, unless you give --status.`,
		Example: `  hookqueue retry 1207 1208
  hookqueue retry 1207 --to https://crm.example.com/hooks/v2
  hookqueue retry --url crm.example.com --since 2d
  hookqueue retry --status failed --skip-cancelled --dry-run`,
	}
	chosen, correction := choiceFlags(cmd), newFields(cmd)
	skipCancelled := cmd.Flags().Bool("skip-cancelled", false, "do not retry webhooks that somebody cancelled")
	correction.add("to", "url", asFilledText, "send to this `URL` instead; works only with ids")
	cmd.Args = func(_ *cobra.Command, ids []string) error {
		switch {
		case len(ids) > 0 && len(chosen.given) > 0:
			return errors.New("give ids or filters, not both; to correct a URL, use --to")
		case len(ids) > 0 && (*chosen.dryRun || *skipCancelled):
			return errors.New("--dry-run and --skip-cancelled work only with filters, not with ids")
		case len(ids) == 0 && len(correction.given) > 0:
			return errors.New("--to works only with ids, not with filters")
		case len(ids) == 0 && len(chosen.given) == 0:
			return errors.New("give ids or a filter; for all failed webhooks, use --status failed")
		default:
			return nil
		}
	}
	return calling(cmd, func(s session, ids []string) error {
		if len(ids) > 0 {
			return forEach("webhook", ids, func(id string) error {
				return report(s, "POST /v1/webhooks/"+id+"/retry", correction.given, printRetried)
			})
		}
		if *skipCancelled {
			chosen.given["skip_cancelled"] = true
		}
		return chosen.run(s, "POST /v1/webhooks/retry", "Retrying", "Would retry")
	})
}

func printRetried(out io.Writer, w wire.Webhook) {
	fmt.Fprintf(out, "Retrying webhook %d, to %s\n", w.ID, terminal.Printable(w.URL))
	printVerdict(out, w)
}
