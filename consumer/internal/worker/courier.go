package worker

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"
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

// courier makes a job's attempt: it shapes the request by the endpoint's rules, and has it sent.
type courier struct {
	Services
	drain  context.Context // outlasts shutdown by the longest request
	shaper *shape.Shaper
	sender *sender.Sender
	secret *defaultSecret
}

func newCourier(drain context.Context, s Services, secret *defaultSecret) *courier {
	return &courier{Services: s, drain: drain, shaper: shape.New(), sender: sender.New(s.Config), secret: secret}
}

func (c *courier) close() {
	c.shaper.Close()
	c.sender.Close()
}

// deliver returns the job's move, and sets its attempt if it made one.
func (c *courier) deliver(j *job) store.Move {
	if time.Since(j.since) > gate.LongestWait {
		j.crowded = true
		return handBack
	}
	payload := j.body
	if store.LargeBytes(j.Size) > 0 {
		var err error
		if payload, err = c.Store.Body(c.drain, j.Claim); err != nil {
			return handBack
		}
	}
	if !webhook.IsJSON(payload) {
		return giveUp(webhook.InvalidPayload)
	}
	span := c.startSpan(j)
	shaped, err := c.shape(j, payload)
	a := &webhook.Attempt{Number: j.Attempts + 1, Kind: j.kind(), StartedAt: time.Now()}
	switch {
	case errors.Is(err, shape.ErrBusy):
		return handBack
	case err != nil:
		a.Outcome = unshaped(err)
	case shaped.Cancelled:
		return skip(webhook.Skipped)
	case time.Since(j.claimed) > c.Config.Lease: // After such a stall, the row may be another consumer's.
		return handBack
	default:
		r := c.request(j, shaped)
		r.Traceparent = span.Traceparent
		if c.missesSlot(r) {
			return handBack
		}
		a.Outcome = c.send(j, r, payload)
	}
	next := j.policy.After(a.Number, a.Kind, a.Outcome)
	a.Duration, a.Counted, j.attempt = time.Since(a.StartedAt), next.Counted, a
	move := store.MoveAfter(next, c.Transport.Holds)
	endSpan(span, j, move)
	return move
}

// shape keeps the URL's user and password from the script.
func (c *courier) shape(j *job, payload []byte) (shape.Request, error) {
	var rules shape.Rules
	if e := j.to.Endpoint; e != nil {
		rules = shape.Rules{Owner: e.ID, Method: e.Rules.Method, Format: shape.Format(e.Rules.Format), Script: e.Credentials.Script}
	}
	url := *j.target.URL
	url.User = nil
	shaped, err := c.shaper.Shape(c.drain, rules, shape.Webhook{
		ID: webhook.PublicID(j.Nonce, j.ID), EventType: j.EventType, Attempt: j.Attempts + 1, URL: &url, Payload: payload,
	})
	if err == nil {
		shaped.URL.User = j.target.User
	}
	return shaped, err
}

// unshaped is the outcome of an attempt whose request could not be made.
func unshaped(err error) webhook.Outcome {
	if _, isScripts := errors.AsType[*shape.ScriptError](err); isScripts {
		return webhook.Outcome{Error: asText(webhook.ScriptFailure + ": " + err.Error()), Fault: webhook.ScriptFault}
	}
	return webhook.Outcome{Error: asText(err.Error()), Fault: webhook.RouteFault}
}

func (c *courier) request(j *job, shaped shape.Request) sender.Request {
	r := sender.Request{Policy: j.policy, Plain: true, Spec: request.Spec{
		Method: shaped.Method, URL: shaped.URL, ContentType: shaped.ContentType, Body: shaped.Body, ScriptHeaders: shaped.Headers,
		WebhookID: webhook.PublicID(j.Nonce, j.ID), EventType: j.EventType, Attempt: j.Attempts + 1,
		StoredHeaders: j.headersOver(c.Config.DefaultHeaders), Secrets: []string{*c.secret.value.Load()},
	}}
	if j.Tenant != "" {
		r.PublicOnly, r.Secrets = !j.owner.AllowNetworks, j.owner.Credentials.Secrets(time.Now())
	}
	if e := j.to.Endpoint; e != nil {
		own := e.Credentials
		r.EndpointID, r.OAuth2, r.TLS, r.Signature, r.Secrets = e.ID, own.OAuth2, own.TLS, own.Signature, own.Secrets(time.Now())
		r.Plain = isPlain(e)
	}
	return r
}

// missesSlot reports a wait for a token so long that the requests which shared it would pass the rate limit together.
func (c *courier) missesSlot(r sender.Request) bool {
	began := time.Now()
	return r.Policy.RateLimit > 0 && c.sender.AwaitToken(c.drain, r) && time.Since(began) > gate.LongestStall
}

func (c *courier) send(j *job, r sender.Request, payload []byte) webhook.Outcome {
	telemetry.InFlight.Inc()
	defer telemetry.InFlight.Dec()
	got := c.sender.Send(c.drain, r)
	got.Scripted = j.to.Endpoint != nil && j.to.Endpoint.Credentials.Script != ""
	if got.Method != "" && !bytes.Equal(r.Body, payload) {
		got.RequestBody = asText(string(r.Body[:min(len(r.Body), longestKeptBody)]))
	}
	return got
}

// isPlain reports an endpoint whose successes need no record but their URL.
func isPlain(e *webhook.Endpoint) bool {
	own := e.Credentials
	return cmp.Or(e.Rules.Method, http.MethodPost) == http.MethodPost && cmp.Or(shape.Format(e.Rules.Format), shape.JSON) == shape.JSON &&
		len(e.Rules.Success) == 0 && len(e.Rules.SuccessStatuses) == 0 &&
		own.Script == "" && own.OAuth2 == nil && own.TLS == nil && own.Signature == nil
}

// asText is text that every database stores.
func asText(text string) string {
	return strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", "?"), "?")
}
