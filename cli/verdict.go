package cli

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/hookqueue/hookqueue/cli/internal/terminal"
	"github.com/hookqueue/hookqueue/shared/webhook"
	"github.com/hookqueue/hookqueue/shared/wire"
)

// reasonWords are for the causes that are stored in a row. Events have some of them too.
var reasonWords = map[webhook.Reason]string{
	webhook.AttemptsExhausted: "every attempt of its retry schedule failed",
	webhook.Gone:              "the receiver answered 410 Gone",
	webhook.Rejected:          "the receiver answered with a status that its endpoint never retries (--final-status)",
	webhook.DestinationDown:   "its receiver stayed down for the whole retry schedule",
	webhook.ScriptFailed:      "its endpoint's script failed, and must be corrected",
	webhook.Cancelled:         "somebody cancelled it",
	webhook.EndpointDeleted:   "its endpoint was deleted",
	webhook.TooOld:            "it had waited too long, so `hookqueue migrate --skip-older-than` skipped it",
	webhook.ForbiddenAddress:  "its URL points to a private address that is not allowed; see HOOKQUEUE_ALLOW_NETWORKS",
	webhook.InvalidURL:        "its URL is not valid",
	webhook.InvalidPayload:    "its payload is not JSON",
	webhook.InvalidHeaders:    "its headers are not valid",
	webhook.InvalidStatus:     "another program wrote an unknown status in its row",
	webhook.PayloadTooLarge:   "its payload is too large; see HOOKQUEUE_MAX_PAYLOAD",
	webhook.UnknownTenant:     "no tenant has the id in its column hookqueue_tenant; ids are case-sensitive",
	webhook.WrongTenant:       "its endpoint does not belong to the tenant in its column hookqueue_tenant",
	webhook.Skipped:           "its endpoint's script cancelled it",
	webhook.Merged:            "a newer webhook replaced it, because its endpoint uses debouncing",
}

// causeText is the words for a cause. If the verdict has a time, beforeTime joins it to them.
type causeText struct{ text, beforeTime string }

// causeWords are for the other causes.
var causeWords = map[webhook.Cause]causeText{
	webhook.Accepted:             {"the receiver accepted it", " at "},
	webhook.AcceptedBeforeCancel: {"it was cancelled too late, and the receiver accepted it", " at "},
	webhook.Marked:               {text: "another program set this status in the table"},
	webhook.AwaitingAnswer:       {text: "the receiver has not answered yet"},
	webhook.CancelledInFlight:    {text: "its request had already been sent when it was cancelled, so it may still arrive"},
	webhook.EndpointPaused:       {text: "its endpoint is paused"},
	webhook.EndpointDisabled:     {text: "its endpoint is disabled"},
	webhook.SecretsUnreadable:    {text: "the engine cannot decrypt its endpoint's secrets with this HOOKQUEUE_ENCRYPTION_KEY"},
	webhook.NoConsumer:           {text: "no consumer is running"},
	webhook.CircuitOpen:          {"its receiver is down", ", since "},
	webhook.Debouncing:           {"its endpoint uses debouncing, so a newer webhook may replace it", " until "},
	webhook.RetryAfter:           {"the receiver sent Retry-After, which asks the engine to wait", " until "},
	webhook.Backoff:              {"its last attempt failed", "; the next one is at "},
	webhook.Scheduled:            {"it is scheduled", " for "},
	webhook.InLine:               {text: "an older webhook with the same ordering key must finish first"},
	webhook.RateLimited:          {text: "its endpoint has a rate limit"},
	webhook.Due:                  {text: "it is ready, and a consumer will send it as soon as possible"},
}

// actionWords has {id} for the webhook, and {endpoint} for its endpoint.
var actionWords = map[webhook.Action]string{
	webhook.NoAction:       "",
	webhook.Wait:           "nothing; the engine continues automatically",
	webhook.Retry:          "fix the cause, then run: hookqueue retry {id}",
	webhook.RetryElsewhere: "send it to another URL: hookqueue retry {id} --to URL",
	webhook.Resume:         "hookqueue endpoint resume {endpoint}",
	webhook.ResumeAndRetry: "hookqueue endpoint resume {endpoint} && hookqueue retry {id}",
	webhook.PublishAgain:   "fix the program that published it, and publish it again",
	webhook.AskOperator:    "show this to the person who runs the engine",
}

// verdictText also works with an engine of another version.
// A newer one may give an unknown cause, which is printed as its code. An older one gives no verdict, only a reason.
func verdictText(w wire.Webhook) string {
	v := w.Verdict
	if v.State == "" {
		return reasonWords[orZero(w.Reason)]
	}
	cause := causeWords[v.Cause]
	text := spaced(v.State) + ": " + cmp.Or(cause.text, reasonWords[webhook.Reason(v.Cause)], string(v.Cause))
	if cause.beforeTime != "" && !v.At.IsZero() {
		text += cause.beforeTime + terminal.Relative(v.At)
	}
	return text
}

func adviceText(w wire.Webhook) string {
	words, known := actionWords[w.Verdict.Action]
	if !known {
		return spaced(w.Verdict.Action)
	}
	return strings.NewReplacer("{id}", fmt.Sprint(w.ID), "{endpoint}", fmt.Sprint(w.Verdict.EndpointID)).Replace(words)
}

// statusText is the verdict for a table's cell, such as "pending (backoff)".
func statusText(w wire.Webhook) string {
	if cause := w.Verdict.Cause; cause != "" && cause != webhook.Accepted {
		return withReason(w.Status, &cause)
	}
	return withReason(w.Status, w.Reason)
}

// printVerdict follows an action, to say what really came of it.
func printVerdict(out io.Writer, w wire.Webhook) {
	if w.Verdict.State == "" {
		return
	}
	fmt.Fprintf(out, "It is %s.\n", terminal.Printable(verdictText(w)))
	if advice := adviceText(w); advice != "" && w.Verdict.Action != webhook.Wait {
		fmt.Fprintln(out, "What to do:", terminal.Printable(advice))
	}
}

func spaced[T ~string](code T) string { return strings.ReplaceAll(string(code), "_", " ") }
