package worker

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/hookqueue/hookqueue/consumer/internal/gate"
	"github.com/hookqueue/hookqueue/consumer/internal/sender"
	"github.com/hookqueue/hookqueue/shared/request"
	"github.com/hookqueue/hookqueue/shared/shape"
	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/telemetry"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

// longestKeptBody is how much of a shaped body the attempt's record has. All the results that may wait then hold 32 MiB.
const longestKeptBody = 16 << 10

// deliverer makes a job's attempt: it shapes the request by the endpoint's rules, and has it sent.
type deliverer struct {
	Services
	drain  context.Context // outlasts shutdown by the longest request
	shaper *shape.Shaper
	sender *sender.Sender
	secret *defaultSecret
}

func newDeliverer(drain context.Context, s Services, secret *defaultSecret) *deliverer {
	return &deliverer{Services: s, drain: drain, shaper: shape.New(), sender: sender.New(s.Config), secret: secret}
}

func (d *deliverer) close() {
	d.shaper.Close()
	d.sender.Close()
}

// deliver returns the job's move, and sets its attempt if it made one.
func (d *deliverer) deliver(j *job) store.Move {
	if time.Since(j.since) > gate.LongestWait {
		j.crowded = true
		return handBack
	}
	payload := j.body
	if store.LargeBytes(j.Size) > 0 {
		var err error
		if payload, err = d.Store.Body(d.drain, j.Claim); err != nil {
			return handBack
		}
	}
	if !webhook.IsJSON(payload) {
		return giveUp(webhook.InvalidPayload)
	}
	span := d.startSpan(j)
	shaped, err := d.shape(j, payload)
	a := &webhook.Attempt{Number: j.Attempts + 1, Kind: j.kind(), StartedAt: time.Now()}
	switch {
	case errors.Is(err, shape.ErrBusy):
		return handBack
	case err != nil:
		a.Outcome = shapingFailure(err)
	case shaped.Cancelled:
		return skip(webhook.Skipped)
	case time.Since(j.claimed) > d.Config.Lease: // After such a stall, the row may be another consumer's.
		return handBack
	default:
		r := d.request(j, shaped)
		r.Traceparent = span.Traceparent
		if d.missesSlot(r) {
			return handBack
		}
		a.Outcome = d.send(j, r, payload)
	}
	next := j.policy.After(a.Number, a.Kind, a.Outcome)
	a.Duration, a.Counted, j.attempt = time.Since(a.StartedAt), next.Counted, a
	move := store.MoveAfter(next, d.Transport.Holds)
	endSpan(span, j, move)
	return move
}

// shape keeps the URL's user and password from the script.
func (d *deliverer) shape(j *job, payload []byte) (shape.Request, error) {
	var rules shape.Rules
	if e := j.to.Endpoint; e != nil {
		rules = shape.RulesOf(*e)
	}
	url := *j.target.URL
	url.User = nil
	shaped, err := d.shaper.Shape(d.drain, rules, shape.Webhook{
		ID: webhook.PublicID(j.Nonce, j.ID), EventType: j.EventType, Attempt: j.Attempts + 1, URL: &url, Payload: payload,
	})
	if err == nil {
		shaped.URL.User = j.target.User
	}
	return shaped, err
}

// shapingFailure is the outcome of an attempt whose request could not be made.
func shapingFailure(err error) webhook.Outcome {
	if _, isScripts := errors.AsType[*shape.ScriptError](err); isScripts {
		return webhook.Outcome{Error: webhook.Storable(webhook.ScriptFailure + ": " + err.Error()), Fault: webhook.ScriptFault}
	}
	return webhook.Outcome{Error: webhook.Storable(err.Error()), Fault: webhook.RouteFault}
}

func (d *deliverer) request(j *job, shaped shape.Request) sender.Request {
	r := sender.Request{Policy: j.policy, Plain: true, Spec: request.Spec{
		Method: shaped.Method, URL: shaped.URL, ContentType: shaped.ContentType, Body: shaped.Body, ScriptHeaders: shaped.Headers,
		WebhookID: webhook.PublicID(j.Nonce, j.ID), EventType: j.EventType, Attempt: j.Attempts + 1,
		StoredHeaders: j.headersOver(d.Config.DefaultHeaders), Secrets: []string{*d.secret.value.Load()},
	}}
	if j.Tenant != "" {
		r.PublicOnly, r.Secrets = !j.owner.AllowNetworks, j.owner.Credentials.Secrets(time.Now())
	}
	if e := j.to.Endpoint; e != nil {
		own := e.Credentials
		r.EndpointID, r.Plain = e.ID, isPlain(e)
		r.OAuth2, r.TLS = own.OAuth2, own.TLS
		r.Signature, r.Secrets = own.Signature, own.Secrets(time.Now())
	}
	return r
}

// missesSlot waits for the token of a rate-limited endpoint, and reports whether that took long.
// If it did, all the requests that waited would leave together, and break the limit.
func (d *deliverer) missesSlot(r sender.Request) bool {
	began := time.Now()
	return r.Policy.RateLimit > 0 && d.sender.AwaitToken(d.drain, r) && time.Since(began) > gate.LongestStall
}

func (d *deliverer) send(j *job, r sender.Request, payload []byte) webhook.Outcome {
	telemetry.InFlight.Inc()
	defer telemetry.InFlight.Dec()
	got := d.sender.Send(d.drain, r)
	got.Scripted = j.to.Endpoint != nil && j.to.Endpoint.Credentials.Script != ""
	if got.Method != "" && !bytes.Equal(r.Body, payload) {
		got.RequestBody = webhook.Storable(string(r.Body[:min(len(r.Body), longestKeptBody)]))
	}
	return got
}

// isPlain reports an endpoint whose successes need no record but their URL.
func isPlain(e *webhook.Endpoint) bool {
	own := e.Credentials
	posts := cmp.Or(e.Rules.Method, http.MethodPost) == http.MethodPost
	sendsPayload := cmp.Or(shape.Format(e.Rules.Format), shape.JSON) == shape.JSON && own.Script == ""
	hasCredentials := own.OAuth2 != nil || own.TLS != nil || own.Signature != nil
	judgesAnswer := len(e.Rules.Success) > 0 || len(e.Rules.SuccessStatuses) > 0
	return posts && sendsPayload && !hasCredentials && !judgesAnswer
}
