package webhook

import (
	"cmp"
	"time"
)

// Verdict answers "did it go out, and if not, why, and what now?". The dashboard, the command line and the plugin only put it into words.
type Verdict struct {
	State  State
	Cause  Cause
	Action Action

	// At is when it was delivered, when it goes next, or since when its destination is down, as the cause has it.
	At         time.Time
	EndpointID int64 // of the endpoint that it goes through now, or that was deleted
	CanRetry   bool  // to its own destination
	CanCancel  bool
}

// State is what became of a webhook, or what it is doing.
type State string

// The states.
const (
	Waiting      State = "waiting"
	Sending      State = "sending"
	Delivered    State = "delivered"
	NotSent      State = "not_sent" // on purpose
	NotDelivered State = "not_delivered"
)

// Cause says why. For a webhook that was not sent or not delivered, it is the row's Reason, if that has one.
type Cause string

// The other causes.
const (
	Accepted             Cause = "accepted"               // by the receiver
	AcceptedBeforeCancel Cause = "accepted_before_cancel" // the row says cancelled, but its request had left
	Marked               Cause = "marked"                 // as completed or failed, by another program

	AwaitingAnswer    Cause = "awaiting_answer"
	CancelledInFlight Cause = "cancelled_in_flight"

	EndpointPaused    Cause = "endpoint_paused"
	EndpointDisabled  Cause = "endpoint_disabled"
	SecretsUnreadable Cause = "secrets_unreadable"
	NoConsumer        Cause = "no_consumer"
	CircuitOpen       Cause = "circuit_open"
	Debouncing        Cause = "debouncing"
	RetryAfter        Cause = "retry_after"
	Backoff           Cause = "backoff"
	Scheduled         Cause = "scheduled"
	InLine            Cause = "in_line"
	RateLimited       Cause = "rate_limited"
	Due               Cause = "due"
)

// Action is what a person should do next.
type Action string

// The actions.
const (
	NoAction       Action = "none"
	Wait           Action = "wait" // it goes on by itself
	Retry          Action = "retry"
	RetryElsewhere Action = "retry_elsewhere" // to a corrected URL
	Resume         Action = "resume"          // its endpoint
	ResumeAndRetry Action = "resume_and_retry"
	PublishAgain   Action = "publish_again"
	AskOperator    Action = "ask_operator" // the installation needs mending
)

// Surroundings are what a verdict depends on, beside the row.
type Surroundings struct {
	To         Destination // the row's
	Delivering bool        // a consumer is live
	Now        time.Time
}

// Judge gives the verdict on a row that has at least its last attempt.
func Judge(w Webhook, s Surroundings) (v Verdict) {
	switch {
	case w.InFlight && w.Ended():
		v = Verdict{State: Sending, Cause: CancelledInFlight, Action: Wait}
	case w.InFlight:
		v = Verdict{State: Sending, Cause: AwaitingAnswer, Action: Wait}
	case w.Ended():
		v = judgeEnded(w, s.To)
	default:
		v.State = Waiting
		v.Cause, v.Action, v.At = whyWaiting(w, s)
	}
	if s.To.ID.IsEndpoint() {
		v.EndpointID = int64(s.To.ID)
	}
	v.CanRetry = !w.InFlight && w.Status != Processing && s.To.Reachable()
	v.CanCancel = !w.Ended()
	return v
}

func judgeEnded(w Webhook, to Destination) Verdict {
	last := w.LastAttempt()
	switch {
	case w.Status == Completed && w.Reason != "":
		return Verdict{State: NotSent, Cause: Cause(w.Reason), Action: NoAction}
	case w.Status == Completed && last.Succeeded():
		return Verdict{State: Delivered, Cause: Accepted, Action: NoAction, At: last.StartedAt}
	case w.Status == Completed:
		return Verdict{State: Delivered, Cause: Marked, Action: NoAction}
	case w.Reason == Cancelled && last.Kind == Superseded && last.Succeeded():
		return Verdict{State: Delivered, Cause: AcceptedBeforeCancel, Action: NoAction, At: last.StartedAt}
	}
	failed := Verdict{State: NotDelivered, Cause: cmp.Or(Cause(w.Reason), Marked), Action: Retry}
	switch {
	case w.Reason == InvalidPayload || w.Reason == UnknownTenant || w.Reason == WrongTenant:
		failed.Action = PublishAgain
	case w.Reason == ForbiddenAddress && to.Reachable():
		failed.Action = AskOperator
	case !to.Reachable() || w.Reason == Gone && to.Endpoint == nil:
		failed.Action = RetryElsewhere
	case to.Paused():
		failed.Action = ResumeAndRetry
	}
	return failed
}

// whyWaiting prefers a cause that needs a person. Among the others, it gives the one that will last longest.
func whyWaiting(w Webhook, s Surroundings) (_ Cause, _ Action, at time.Time) {
	to, later := s.To, w.NextAttemptAt.After(s.Now)
	held := w.EventType != EventTest || w.Status != Processing // A test passes a pause and an open breaker.
	switch {
	case to.ID == 0:
		return Cause(InvalidURL), RetryElsewhere, at
	case to.Deleted():
		return Cause(EndpointDeleted), RetryElsewhere, at
	case held && to.Paused() && to.Endpoint.Status == Disabled:
		return EndpointDisabled, Resume, at
	case held && to.Paused():
		return EndpointPaused, Resume, at
	case to.Unreadable():
		return SecretsUnreadable, AskOperator, at
	case !s.Delivering:
		return NoConsumer, AskOperator, at
	case w.Debouncing:
		return Debouncing, Wait, w.NextAttemptAt
	case later && w.AskedToWait:
		return RetryAfter, Wait, w.NextAttemptAt
	case later && w.Attempts == 0:
		return Scheduled, Wait, w.NextAttemptAt
	case held && to.Down():
		return CircuitOpen, Wait, to.DownSince
	case w.InLine:
		return InLine, Wait, at
	case later:
		return Backoff, Wait, w.NextAttemptAt
	case to.Endpoint != nil && to.Endpoint.Booked > 0:
		return RateLimited, Wait, at
	default:
		return Due, Wait, at
	}
}
