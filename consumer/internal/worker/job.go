package worker

import (
	"time"

	"github.com/hookqueue/hookqueue/consumer/internal/gate"
	"github.com/hookqueue/hookqueue/shared/retry"
	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

// job is one claimed row on its way through the stages. Its claim never changes.
type job struct {
	store.Claim
	body    []byte    // of a small payload, until its attempt is over
	claimed time.Time // just before its lease began
	offered bool      // no window has paced it

	// The claimer sets these.
	to      webhook.Destination // as it was at the claim
	owner   webhook.Tenant      // zero for the installation's own, and if the row names one that does not exist
	policy  retry.Policy
	target  webhook.Target
	headers map[string]string
	since   time.Time // when it comes to the gate; a rate limit can put that off

	move    store.Move       // zero while it is still to be sent
	attempt *webhook.Attempt // nil if no request was made
	crowded bool             // it was handed back because the gate had no room
}

var (
	send     = store.Move{}
	handBack = store.Move{To: store.HandBack}
)

func giveUp(reason webhook.Reason) store.Move { return store.Move{To: store.GiveUp, Reason: reason} }

func skip(reason webhook.Reason) store.Move { return store.Move{To: store.Skip, Reason: reason} }

func newJob(claim store.Claim, claimed time.Time) *job {
	j := &job{Claim: claim, body: claim.Body, claimed: claimed}
	j.Body = nil
	return j
}

func jobClaim(j *job) store.Claim                 { return j.Claim }
func jobDestination(j *job) webhook.DestinationID { return j.Destination }

// Needs is for the gate.
func (j *job) Needs() gate.Needs {
	return gate.Needs{
		Destination: j.Destination, Tenant: j.Tenant, Standing: j.to.Standing(), LargeBytes: store.LargeBytes(j.Size), Since: j.since,
	}
}

// decide reads the row as it now stands, since SQL may have changed it. For one to send, it sets the target and the headers.
func (j *job) decide(outOfTurn bool, largestPayload int) store.Move {
	target, destination, urlErr := j.Resolve()
	headers, validHeaders := j.allHeaders()
	switch {
	case j.owner.ID != j.Tenant, j.to.Refuses(j.Route): // The sorter fails it.
		return store.Move{To: store.Resort}
	case urlErr != nil:
		return giveUp(webhook.InvalidURL)
	case destination != j.Destination:
		return store.Move{To: store.Resort}
	case destination == webhook.CanaryDestination:
		return skip(webhook.Skipped)
	case j.to.Deleted():
		return giveUp(webhook.EndpointDeleted)
	case outOfTurn:
		return store.Move{To: store.Park}
	case j.to.Unreadable(), j.Tenant != "" && j.owner.Credentials == nil, j.isHeldBack():
		return handBack
	case j.Size > largestPayload:
		return giveUp(webhook.PayloadTooLarge)
	case !validHeaders:
		return giveUp(webhook.InvalidHeaders)
	}
	if j.hasOldURL() {
		if target, urlErr = webhook.ParseTarget(j.to.Endpoint.URL); urlErr != nil {
			return giveUp(webhook.InvalidURL)
		}
	}
	j.target, j.headers = target, headers
	return send
}

// isHeldBack reports a destination that should not get this job now. A person's test goes all the same, once.
func (j *job) isHeldBack() bool {
	if j.EventType == webhook.EventTest && j.Attempts == 0 {
		return false
	}
	flooding := j.offered && !j.to.FailingSince.IsZero() // A receiver in trouble must not get a whole backlog at once.
	return j.to.Paused() || j.to.Down() && j.to.ProbeID != j.ID || flooding
}

// hasOldURL reports that the row's endpoint has moved since the row was made.
func (j *job) hasOldURL() bool { return j.to.Endpoint != nil && j.to.Endpoint.URL != j.URL }

func (j *job) kind() webhook.Kind {
	switch {
	case j.to.Down():
		return webhook.Probe
	case j.Early:
		return webhook.Early
	default:
		return webhook.Regular
	}
}

func (j *job) result() store.Result {
	return store.Result{Claim: j.Claim, Move: j.move, Attempt: j.attempt}
}

// destination is the job's, with a name and a tenant even at its first attempt.
func (j *job) destination() webhook.Destination {
	d := j.to
	d.Tenant = j.Tenant
	if d.Name == "" && j.target.URL != nil {
		d.Name = j.target.Origin()
	}
	return d
}
