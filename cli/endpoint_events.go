package cli

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/hookqueue/hookqueue/cli/internal/terminal"
	"github.com/hookqueue/hookqueue/shared/wire"
)

func endpointExample() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "example ID --event-type TYPE",
		Short: "Send an endpoint the example of an event type",
		Long: `Send an endpoint the example that was set with 'hookqueue event-type describe'. It never sends a real event.
The request has the header hookqueue-example: true.`,
		Example: "  hookqueue endpoint example 3 --event-type order.paid",
		Args:    arguments(1, 1),
	}
	f := newFields(cmd)
	f.add("event-type", "type", asFilledText, "send the example of this `type`")
	cmd.MarkFlagsOneRequired("event-type")
	return calling(cmd, func(s session, args []string) error {
		return forEach("endpoint", args, func(id string) error {
			return report(s, "POST /v1/endpoints/"+id+"/example", f.given, func(_ io.Writer, r wire.Receipt) { s.printQueued(r) })
		})
	})
}

func endpointBackfill() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "backfill ID --since TIME",
		Short: "Send an endpoint the events that it missed",
		Long: `Send an endpoint the past events that it subscribes to but never got, oldest first.
You can run this again safely: no event is sent twice.
It does not repeat webhooks that failed. For those, use 'hookqueue retry --endpoint ID'.`,
		Example: `  hookqueue endpoint backfill 3 --since 7d
  hookqueue endpoint backfill 3 --since 2026-03-01 --until 2026-04-01`,
		Args: arguments(1, 1),
	}
	period := newFields(cmd)
	period.addPeriod()
	cmd.MarkFlagsOneRequired("since")
	return calling(cmd, func(s session, args []string) error {
		return forEach("endpoint", args, func(id string) error {
			total, err := s.inBulk("POST /v1/endpoints/"+id+"/backfill", period.given)
			if err == nil {
				s.print(total.Progress, "Added "+terminal.Counted(total.Count, "webhook")+".")
			}
			return err
		})
	})
}
