package dashboard

import (
	"cmp"

	"github.com/hookqueue/hookqueue/shared/webhook"
)

var reasons = map[webhook.Reason]struct{ label, headline, cure phrase }{
	webhook.AttemptsExhausted: {
		"out of attempts", "Not delivered: every attempt failed",
		"Once the receiver or its URL is corrected, retry.",
	},
	webhook.Gone: {
		"gone", "Not delivered: the receiver says that this URL is gone",
		"A 410 response stops all attempts, and disables the endpoint. Ask the receiver’s owner for the new URL.",
	},
	webhook.ForbiddenAddress: {
		"private address", "Not sent: the URL leads to a private address",
		"If the address is right, add its network to `HOOKQUEUE_ALLOW_NETWORKS` on the consumers and retry. " +
			"If not, correct the URL.",
	},
	webhook.InvalidURL: {
		"invalid URL", "Not sent: the URL is not valid",
		"It needs `https://` or `http://` and a host.",
	},
	webhook.InvalidPayload: {
		"invalid payload", "Not sent: the payload is not valid JSON",
		"Fix the program that inserted it, and publish it again.",
	},
	webhook.InvalidHeaders: {
		"invalid headers", "Not sent: its extra headers cannot be used",
		"The `headers` column must be a JSON object of strings, without line breaks or headers that hookqueue sets. " +
			"Fix it and retry.",
	},
	webhook.InvalidStatus: {
		"invalid status", "Not sent: it was inserted with an unknown status",
		"Retry to send it. Then remove `status` from the INSERT in your program.",
	},
	webhook.PayloadTooLarge: {
		"payload too large", "Not sent: the payload is too large",
		"Raise `HOOKQUEUE_MAX_PAYLOAD` and retry, or publish a smaller payload.",
	},
	webhook.Cancelled: {
		"cancelled", "Cancelled",
		"Somebody cancelled it. If you still want to send it, retry.",
	},
	webhook.EndpointDeleted: {
		"endpoint deleted", "Not delivered: its endpoint was deleted",
		endpointIsGone,
	},
	webhook.DestinationDown: {
		"destination down", "Not delivered: the destination stayed down",
		"The destination was down for the whole retry schedule. When it is working again, retry.",
	},
	webhook.TooOld: {
		"too old", "Skipped: it had waited too long",
		"Somebody ran `hookqueue migrate --skip-older-than`. If you still want to send it, retry.",
	},
	webhook.Rejected: {
		"rejected", "Not delivered: the receiver rejected it",
		"The response has one of the endpoint’s final statuses, which stop all attempts. " +
			"Fix the error in the response, then retry.",
	},
	webhook.ScriptFailed: {
		"script failed", "Not sent: the endpoint’s script failed",
		"Correct the script, check it with the preview in the endpoint’s form, then retry.",
	},
	webhook.Skipped: {
		"skipped, not sent", "Not sent: the endpoint’s script skipped it",
		"The script cancelled this webhook. Sending it again runs the script again.",
	},
	webhook.Merged: {
		"merged, not sent", "Not sent: a newer webhook took its place",
		"Its endpoint uses debouncing: when several webhooks come close together, only the newest is sent.",
	},
	webhook.InvalidType: {
		"invalid type", "Not sent: the type is not valid",
		"A type is letters, digits, underscores and hyphens, in parts joined by dots, such as `post.published`. " +
			"Publish it again.",
	},
	webhook.UnknownTenant: {
		"unknown tenant", "Not sent: its tenant does not exist",
		"Add that tenant, or correct `hookqueue_tenant` in the program that inserted it. Then publish it again.",
	},
	webhook.WrongTenant: {
		"wrong tenant", "Not sent: its endpoint belongs to another tenant",
		"In the program that inserted it, `hookqueue_tenant` must be the tenant of the endpoint. " +
			"Correct it, and publish again.",
	},
}

const endpointIsGone phrase = "Its endpoint no longer exists."

func (l *language) reason(r webhook.Reason) string {
	return l.say(cmp.Or(reasons[r].label, phrase(r)))
}

func failure(reason webhook.Reason, tenant string, toOperator bool) verdict {
	words, known := reasons[reason]
	said := verdict{Tone: "bad", Label: words.label, Headline: words.headline, Detail: words.cure}
	switch {
	case !known:
		said.Headline, said.Detail = "Not delivered", "Another program marked it as failed, and left no reason. Retry to send it."
	case !toOperator:
		said.Detail = cmp.Or(tenantCures[reason], words.cure)
	case reason == webhook.ForbiddenAddress && tenant != "":
		said.Detail = privateAddressOfATenant
	}
	return said
}

// states are those of webhooks, events and destinations.
var states = map[string]phrase{
	"pending": "pending", "processing": "processing", "completed": "completed", "failed": "failed",
	"fanned_out": "fanned out", "no_subscribers": "no subscribers",
	"untried": "not tried yet", "up": "up", "failing": "failing", "down": "down", "paused": "paused", "disabled": "disabled",
}

func (l *language) state(name string) string { return l.say(cmp.Or(states[name], phrase(name))) }
