package cli

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hookqueue/hookqueue/cli/internal/terminal"
	"github.com/hookqueue/hookqueue/shared/wire"
)

func endpointPreview() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "preview ID",
		Short: "Show the request that an endpoint would receive, and send nothing",
		Long: `Show the request that an endpoint would receive for an event. Choose a stored event with --event,
or write one with --type and --data.

To try a setting, add any flag of 'endpoint update'. The command saves nothing, sends nothing,
and fetches no OAuth2 token.`,
		Example: `  hookqueue endpoint preview 3 --event 88 --script-file crm.js
  hookqueue endpoint preview 3 --type user.created --data '{"data": {"id": 42}}' --format form`,
		Args: arguments(1, 1),
	}
	event := newFields(cmd)
	event.add("event", "event_id", asID, "use the stored event with this `id`")
	event.add("type", "type", asFilledText, "use an event of this `type`, with --data")
	event.add("data", "payload", asJSON, "that event's payload, as `JSON`")
	cmd.MarkFlagsOneRequired("event", "type")
	cmd.MarkFlagsMutuallyExclusive("event", "type")
	cmd.MarkFlagsRequiredTogether("type", "data")
	unsaved := changeFlags(cmd)
	return calling(cmd, func(s session, args []string) error {
		return forEach("endpoint", args, func(id string) error {
			body, err := s.endpointBody(unsaved, id)
			if err != nil {
				return err
			}
			maps.Copy(body, event.given)
			var preview wire.Preview
			if err := s.call("POST /v1/endpoints/"+id+"/preview", body, &preview); err != nil {
				return err
			}
			if s.json {
				terminal.PrintJSON(s.out, preview)
			} else {
				showPreview(s.out, cmd.ErrOrStderr(), preview)
			}
			return previewFailure(preview.Error)
		})
	})
}

func showPreview(out, notes io.Writer, p wire.Preview) {
	if !p.Subscribed {
		fmt.Fprintln(notes, "The endpoint would not get this event: it does not subscribe to its type.")
	} else if !p.PassesFilter {
		fmt.Fprintln(notes, "The endpoint would not get this event: the payload does not pass its filter.")
	}
	for _, line := range p.Console {
		fmt.Fprintln(out, "console.log:", terminal.Printable(line))
	}
	if p.Cancelled {
		fmt.Fprintln(out, "The script cancels this webhook, so no request would be made.")
	}
	if r := p.Request; r != nil {
		printMessage(out, r.Method+" "+r.URL, r.Headers, r.Body)
	}
}

func previewFailure(fault *wire.PreviewError) error {
	switch {
	case fault == nil:
		return nil
	case fault.Line > 0:
		return fmt.Errorf("the script failed on line %d: %s", fault.Line, terminal.Printable(fault.Message))
	default:
		return errors.New("no request can be made: " + terminal.Printable(fault.Message))
	}
}

// printMessage writes a request or an answer as HTTP lays it out.
func printMessage(out io.Writer, start string, headers map[string]string, body string) {
	fmt.Fprintln(out, terminal.Printable(start))
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		fmt.Fprintln(out, terminal.Printable(name+": "+headers[name]))
	}
	if body != "" {
		fmt.Fprintf(out, "\n%s\n", terminal.PrintableLines(body))
	}
}
