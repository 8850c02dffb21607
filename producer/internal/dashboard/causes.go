package dashboard

import "github.com/hookqueue/hookqueue/shared/webhook"

// causes has the words for each cause that is not a reason. Those are in reasons.go.
var causes = map[webhook.Cause]verdict{
	webhook.Accepted: {
		Tone: "good", Label: "delivered", Headline: "Delivered",
		Detail: "The receiver accepted it.",
	},
	webhook.AcceptedBeforeCancel: {
		Tone: "warn", Label: "cancelled, but delivered", Headline: "Cancelled too late: it was delivered",
		Detail: "Its request had already left, and the receiver accepted it.",
	},
	webhook.Marked: {
		Tone: "info", Label: "by another program", Headline: "Marked as delivered",
		Detail: "Another program set its status to completed. This service recorded no successful attempt.",
	},
	webhook.AwaitingAnswer: {
		Tone: "info", Label: "being sent", Headline: "Being sent now",
		Detail: "The request is being sent, or the receiver has not answered yet.",
	},
	webhook.CancelledInFlight: {
		Tone: "warn", Label: "cancelled in flight", Headline: "Cancelled, but its request had already left",
		Detail: "The receiver may still accept it. Its response will appear here.",
	},
	webhook.EndpointPaused: {
		Tone: "warn", Label: "endpoint paused", Headline: "Waiting: its endpoint is paused",
		Detail: "It uses no attempts while it waits.",
	},
	webhook.EndpointDisabled: {
		Tone: "warn", Label: "endpoint disabled", Headline: "Waiting: its endpoint is disabled",
		Detail: "It uses no attempts while it waits.",
	},
	webhook.SecretsUnreadable: {
		Tone: "bad", Label: "secret unreadable", Headline: "Waiting: its endpoint’s secret cannot be read",
		Detail: "Set `HOOKQUEUE_ENCRYPTION_KEY` on every process to the key that encrypted the secret.",
	},
	webhook.NoConsumer: {
		Tone: "warn", Label: "no consumer", Headline: "Waiting: no consumer is running",
		Detail: "Start `hookqueue consumer`, and the webhook will be sent automatically.",
	},
	webhook.CircuitOpen: {
		Tone: "warn", Label: "destination went down", Headline: "Waiting: the destination went down",
		Detail: "The destination is tested regularly. When it answers, the waiting webhooks are sent automatically.",
	},
	webhook.Debouncing: {
		Tone: "info", Label: "first attempt", Headline: "Waiting: first attempt",
		Detail: "Its endpoint uses debouncing, so a newer webhook may replace it.",
	},
	webhook.RetryAfter: {
		Tone: "warn", Label: "next attempt", Headline: "Not delivered yet: next attempt",
		Detail: "The receiver asked for this wait, with `Retry-After`.",
	},
	webhook.Backoff: {
		Tone: "warn", Label: "next attempt", Headline: "Not delivered yet: next attempt",
		Detail: "It will be retried automatically, following the retry schedule.",
	},
	webhook.Scheduled: {
		Tone: "info", Label: "first attempt", Headline: "Scheduled: first attempt",
		Detail: "It was published to be sent later.",
	},
	webhook.InLine: {
		Tone: "info", Label: "waits for its turn", Headline: "Waiting for its turn",
		Detail: "It will be sent when the older webhooks with the same ordering key have finished.",
	},
	webhook.RateLimited: {
		Tone: "info", Label: "rate limit", Headline: "Waiting: its endpoint is at its rate limit",
		Detail: "It will be sent as soon as the limit allows.",
	},
	webhook.Due: {
		Tone: "info", Label: "due now", Headline: "Due now",
		Detail: "It will be sent as soon as its destination can take another request.",
	},
}
