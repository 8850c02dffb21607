package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hookqueue/hookqueue/cli/internal/terminal"
	"github.com/hookqueue/hookqueue/shared/webhook"
	"github.com/hookqueue/hookqueue/shared/wire"
)

func showCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "show ID",
		Short: "Show a webhook, with its payload and every attempt",
		Example: `  hookqueue show 1207
  hookqueue show --event 88
  hookqueue show 1207 --curl --attempt 2
  hookqueue show 1207 --json | jq .payload`,
		Args: arguments(1, 1),
	}
	event := cmd.Flags().Bool("event", false, "show the event with this ID, and its webhooks")
	curl := cmd.Flags().Bool("curl", false, "print its last attempt as a curl command, with placeholders for secrets")
	attempt := cmd.Flags().Uint16("attempt", 0, "with --curl, use the attempt with this `number`")
	return calling(cmd, func(s session, args []string) error {
		switch {
		case *curl && (*event || s.json):
			return usageError{errors.New("--curl cannot be used with --event or --json")}
		case *curl:
			return forEach("webhook", args, func(id string) error { return s.printCurl(id, int(*attempt)) })
		case *attempt != 0:
			return usageError{errors.New("--attempt needs --curl")}
		case *event:
			return reportEvents(s, args)
		}
		return forEach("webhook", args, func(id string) error { return report(s, "GET /v1/webhooks/"+id, nil, showWebhook) })
	})
}

func showWebhook(out io.Writer, w wire.Webhook) {
	t := terminal.NewTable(out)
	t.Field("Webhook", w.ID)
	t.Field("Tenant", w.Tenant)
	t.Field("Status", withReason(w.Status, w.Reason))
	t.Field("Verdict", verdictText(w))
	t.Field("What to do", adviceText(w))
	t.Field("URL", w.URL)
	t.Field("Created", terminal.Relative(orZero(w.CreatedAt)))
	if w.Status == webhook.Pending && w.Verdict.State == "" {
		t.Field("Next attempt", terminal.Relative(orZero(w.NextAttemptAt)))
	}
	t.Field("webhook-id", orZero(w.WebhookID))
	t.Field("Endpoint", orZero(w.EndpointID))
	t.Field("Event", orZero(w.EventID))
	t.Field("Event type", orZero(w.EventType))
	t.Field("Ordering key", orZero(w.OrderingKey))
	t.Field("Idempotency key", orZero(w.IdempotencyKey))
	if len(w.AttemptLog) > 0 {
		t.Add()
		t.Add("ATTEMPT", "STARTED", "TOOK", "RESULT", "ANSWER")
	}
	for _, a := range w.AttemptLog {
		t.Add(attemptRow(a)...)
	}
	t.Flush()
	if len(w.AttemptLog) > 0 {
		showExchange(out, w.AttemptLog[len(w.AttemptLog)-1])
	}
	fmt.Fprintf(out, "\n%s\n", cmp.Or(terminal.Indented(w.Payload), "The row's payload is not JSON."))
}

// showExchange prints what was recorded of an attempt's request and answer.
func showExchange(out io.Writer, a wire.Attempt) {
	if a.URL == nil {
		return
	}
	fmt.Fprintln(out, "\nThe last request:")
	printMessage(out, orZero(a.Method)+" "+*a.URL, a.RequestHeaders, orZero(a.RequestBody))
	if len(a.ResponseHeaders) > 0 {
		fmt.Fprintln(out, "\nIts response:")
		printMessage(out, terminal.StatusLine(orZero(a.StatusCode)), a.ResponseHeaders, a.Response)
	}
	fmt.Fprint(out, "\nThe payload:")
}

func attemptRow(a wire.Attempt) []any {
	number := strconv.Itoa(a.Number)
	if a.Kind != "" && a.Kind != webhook.Regular {
		number += " (" + string(a.Kind) + ")"
	}
	result := cmp.Or(orZero(a.Error), terminal.StatusLine(orZero(a.StatusCode)))
	answer := terminal.Clip(strings.Join(strings.Fields(a.Response), " "), 100)
	return []any{number, terminal.Clock(a.StartedAt), fmt.Sprint(a.DurationMS, " ms"), result, answer}
}

func showEvent(out io.Writer, e wire.Event) {
	t := terminal.NewTable(out)
	t.Field("Event", e.ID)
	t.Field("Tenant", e.Tenant)
	t.Field("Type", e.Type)
	t.Field("Status", withReason(e.Status, e.Reason))
	t.Field("Why", reasonWords[orZero(e.Reason)])
	t.Field("Created", terminal.Relative(e.CreatedAt))
	t.Field("Ordering key", orZero(e.OrderingKey))
	if len(e.Webhooks) > 0 {
		t.Add()
		t.Add(webhookHeader...)
	}
	for _, w := range e.Webhooks {
		t.Add(webhookRow(w)...)
	}
	t.Flush()
	fmt.Fprintf(out, "\n%s\n", terminal.Indented(e.Payload))
}
