package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/hookqueue/hookqueue/cli/internal/terminal"
	"github.com/hookqueue/hookqueue/shared/wire"
)

func listCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "list [VALUE]",
		Short: "List and search webhooks, newest first",
		Long: `List webhooks, newest first. To search their payloads, give a VALUE, such as an order number
or an e-mail address. That is the same as --value.`,
		Example: `  hookqueue list ana@example.com
  hookqueue list --payload user_id=42
  hookqueue list --status failed --since 2h --csv >failed.csv
  hookqueue list --url crm.example.com --limit 0 --json | jq '.items[].id'`,
		Args: arguments(0, 1),
	}
	filters, limit := filterFlags(cmd), limitFlag(cmd)
	csv := cmd.Flags().Bool("csv", false, "print CSV for a spreadsheet, with all matches unless you give --limit")
	semicolon := cmd.Flags().Bool("semicolon", false, "with --csv, use semicolons, as Excel in Portuguese expects")
	return calling(cmd, func(s session, args []string) error {
		if err := takeValue(cmd, args); err != nil {
			return err
		}
		switch {
		case *csv && s.json:
			return usageError{errors.New("give --csv or --json, not both")}
		case *semicolon && !*csv:
			return usageError{errors.New("--semicolon needs --csv")}
		case !*csv:
			return webhookList(filters, int(*limit)).print(s)
		case !cmd.Flags().Changed("limit"):
			*limit = 0
		}
		return printSheet(s, webhookList(filters, int(*limit)), *semicolon)
	})
}

func webhookList(filters fields, limit int) listing[wire.Webhook] {
	return listing[wire.Webhook]{
		path: "/v1/webhooks", query: filters.query(), limit: limit,
		header: webhookHeader, row: webhookRow,
		none: "No webhooks found." + valueHint(filters), forAll: "hookqueue list --limit 0",
	}
}

var webhookHeader = []any{"ID", "CREATED", "STATUS", "ATTEMPTS", "EVENT", "URL"}

func webhookRow(w wire.Webhook) []any {
	created := terminal.Clock(orZero(w.CreatedAt))
	return []any{w.ID, created, statusText(w), w.Attempts, orZero(w.EventType), terminal.Clip(w.URL, 80)}
}
