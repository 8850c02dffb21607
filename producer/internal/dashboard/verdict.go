package dashboard

import (
	"time"

	"github.com/hookqueue/hookqueue/shared/webhook"
)

// verdict is the words for "did it go out, and if not, why?". Backquotes in Detail mark code.
type verdict struct {
	Tone             string
	Label            phrase // for a list
	Headline, Detail phrase
	Next             phrase    // what to do, where Detail does not say it
	At               time.Time // ends the label and the headline, as in "Delivered 3 min ago"
}

// webhookVerdict puts the engine's verdict into words for this visitor.
func (v *visit) webhookVerdict(hook webhook.Webhook) verdict {
	given := hook.Verdict
	said, known := causes[given.Cause]
	switch {
	case !known || given.State == webhook.NotDelivered:
		said = failure(webhook.Reason(given.Cause), hook.Tenant, v.byOperator())
	case given.Cause == webhook.NoConsumer && !v.byOperator():
		said = stoppedForTenant
	case given.Action == webhook.AskOperator && !v.byOperator():
		said.Detail = askTheOperator
	}
	if given.State == webhook.NotSent {
		said.Tone = "info"
	}
	// The cure for why it failed is of no use once its endpoint is gone.
	if given.Action == webhook.RetryElsewhere && given.EndpointID != 0 {
		said.Detail = endpointIsGone
	}
	said.Next, said.At = v.nextStep(given.Action), given.At
	return said
}

// nextStep names only a button that this visitor has.
func (v *visit) nextStep(action webhook.Action) phrase {
	switch resuming := action == webhook.Resume || action == webhook.ResumeAndRetry; {
	case resuming && !v.may(toManage):
		return "Its endpoint must be resumed first. Ask whoever manages it."
	case action == webhook.Resume:
		return "Resume the endpoint to send it."
	case action == webhook.ResumeAndRetry:
		return "Its endpoint is paused or disabled, so a retry waits until you resume it."
	case action == webhook.RetryElsewhere && v.may(toAdminister):
		return "To send it, retry to a corrected URL."
	case action == webhook.RetryElsewhere:
		return "Only an administrator can send it to another URL."
	case action == webhook.Retry && !v.may(toRetry):
		return "Your key cannot retry. A support key can."
	default:
		return ""
	}
}

func eventVerdict(e webhook.Event, toOperator bool) verdict {
	switch e.Status {
	case webhook.EventFailed:
		return failure(e.Reason, e.Tenant, toOperator)
	case webhook.NoSubscribers:
		return verdict{
			Tone: "warn", Headline: "Not sent: no endpoint subscribed to it",
			Detail: "When it was published, no endpoint’s event types and filter matched it.",
		}
	case webhook.FannedOut:
		return verdict{
			Tone: "info", Headline: "Fanned out",
			Detail: "Each endpoint that subscribes to this event got a webhook.",
		}
	default:
		return verdict{
			Tone: "info", Headline: "Waiting for a producer",
			Detail: "In a moment, a producer will create one webhook for each endpoint that subscribes to it.",
		}
	}
}

func endpointVerdict(d webhook.Destination, toOperator bool) verdict {
	switch state := d.State(); {
	case d.Unreadable() && !toOperator:
		return unreadableForTenant
	case d.Unreadable():
		return verdict{
			Tone: "bad", Headline: "Its secret cannot be read",
			Detail: causes[webhook.SecretsUnreadable].Detail,
		}
	case state == "paused":
		return verdict{
			Tone: "warn", Headline: "Paused",
			Detail: "Its webhooks wait until it is resumed, and use no attempts.",
		}
	case state == "disabled" && d.Endpoint.DisabledReason == string(webhook.Gone):
		return verdict{
			Tone: "bad", Headline: "Disabled: the receiver answered 410 Gone",
			Detail: "Correct the URL, then resume the endpoint. Its webhooks wait.",
		}
	case state == "disabled":
		return verdict{
			Tone: "bad", Headline: "Disabled: it failed for the whole retry schedule",
			Detail: "Fix the receiver or the URL, then resume the endpoint. Its webhooks wait.",
		}
	case state == "down":
		return verdict{
			Tone: "bad", Headline: "Went down",
			Detail: causes[webhook.CircuitOpen].Detail,
			At:     d.DownSince,
		}
	case state == "failing":
		return verdict{
			Tone: "warn", Headline: "Began to fail",
			Detail: "No attempt has succeeded since.",
			At:     d.FailingSince,
		}
	case state == "up":
		return verdict{
			Tone: "good", Headline: "Up",
			Detail: "No attempt has failed since the last success.",
		}
	default:
		return verdict{
			Tone: "info", Headline: "Not tried yet",
			Detail: "No attempt to this URL has finished yet. Send a test to see whether the receiver answers.",
		}
	}
}
