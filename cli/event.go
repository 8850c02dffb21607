package cli

import (
	"github.com/spf13/cobra"

	"github.com/hookqueue/hookqueue/cli/internal/terminal"
	"github.com/hookqueue/hookqueue/shared/wire"
)

func eventCommand() *cobra.Command {
	return parent("event", "Find events, including those without subscribers",
		"An event becomes one webhook for each endpoint that subscribes to it. Publish one with 'hookqueue send --event-type'.",
		eventList(), eventShow())
}

func eventList() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "list [VALUE]",
		Short: "List and search events, newest first",
		Example: `  hookqueue event list ana@example.com
  hookqueue event list --status no_subscribers
  hookqueue event list --event-type order.paid --payload order_id=7 --since 2d`,
		Args: arguments(0, 1),
	}
	filters := newFields(cmd)
	filters.add("status", "status", asFilledText, "only this `status`: pending, fanned_out, no_subscribers or failed")
	filters.addSharedFilters()
	limit := limitFlag(cmd)
	return calling(cmd, func(s session, args []string) error {
		if err := takeValue(cmd, args); err != nil {
			return err
		}
		return listing[wire.ListedEvent]{
			path: "/v1/events", query: filters.query(), limit: int(*limit),
			header: []any{"ID", "CREATED", "STATUS", "TYPE", "PAYLOAD"},
			row: func(e wire.ListedEvent) []any {
				payload := terminal.Clip(terminal.OneLine(e.Payload), 60)
				return []any{e.ID, terminal.Clock(e.CreatedAt), withReason(e.Status, e.Reason), e.Type, payload}
			},
			none: "No events found." + valueHint(filters), forAll: "hookqueue event list --limit 0",
		}.print(s)
	})
}

func eventShow() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "show ID",
		Short:   "Show an event and its webhooks",
		Example: "  hookqueue event show 88",
		Args:    arguments(1, 1),
	}
	return calling(cmd, reportEvents)
}

func reportEvents(s session, ids []string) error {
	return forEach("event", ids, func(id string) error { return report(s, "GET /v1/events/"+id, nil, showEvent) })
}
