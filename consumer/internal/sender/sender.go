// Package sender makes one attempt: it gets a token if one is needed, sends the request, and judges the answer.
package sender

import (
	"context"
	"net/http"
	"time"

	"github.com/hookqueue/hookqueue/shared/config"
	"github.com/hookqueue/hookqueue/shared/request"
	"github.com/hookqueue/hookqueue/shared/retry"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

// Request is one attempt at one webhook. The sender sets its Token.
type Request struct {
	request.Spec
	Policy     retry.Policy
	EndpointID int64 // whose token it uses
	OAuth2     *webhook.OAuth2
	TLS        *webhook.TLS
	PublicOnly bool // HOOKQUEUE_ALLOW_NETWORKS does not apply
	Plain      bool // of a success's Exchange, only the URL is wanted

	refusedToken string // the one that got a 401 earlier in this attempt
}

// Sender keeps connections to receivers, and endpoints' tokens. It follows no redirect.
type Sender struct {
	transports *transports
	tokens     *tokens
}

// New makes a sender that dials only what the settings allow.
func New(cfg config.Config) *Sender {
	return &Sender{transports: newTransports(cfg), tokens: newTokens()}
}

// Send makes the request. A request that has left may have been acted on, so ctx should outlast the policy's time-out.
func (s *Sender) Send(ctx context.Context, r Request) webhook.Outcome {
	ctx, hangUp := context.WithTimeout(ctx, r.Policy.Timeout)
	defer hangUp()

	via, err := s.transports.get(r)
	switch {
	case err != nil:
		return notSent(r, err)
	case r.OAuth2 != nil:
		return s.sendWithToken(ctx, via, r)
	default:
		return send(ctx, hangUp, via, r)
	}
}

// AwaitToken reports whether the request's token, if it needs one, is now at hand.
func (s *Sender) AwaitToken(ctx context.Context, r Request) bool {
	if r.OAuth2 == nil {
		return true
	}
	ctx, cancel := context.WithTimeout(ctx, r.Policy.Timeout)
	defer cancel()
	via, err := s.transports.get(r)
	if err == nil {
		_, err = s.tokens.sourceFor(r, via).get(ctx, nil)
	}
	return err == nil
}

// sendWithToken tries a new token once after a 401, since a token can be revoked before its time.
func (s *Sender) sendWithToken(ctx context.Context, via http.RoundTripper, r Request) (got webhook.Outcome) {
	source := s.tokens.sourceFor(r, via)
	var used *grant
	for range 2 {
		var err error
		if used, err = source.get(ctx, used); err != nil {
			return notSent(r, err)
		}
		r.refusedToken, r.Token = r.Token, used.token
		requestCtx, hangUp := context.WithCancel(ctx)
		got = send(requestCtx, hangUp, via, r)
		hangUp()
		if got.StatusCode != http.StatusUnauthorized {
			break
		}
	}
	return got
}

func send(ctx context.Context, hangUp func(), via http.RoundTripper, r Request) (got webhook.Outcome) {
	built := request.Build(r.Spec, time.Now())
	response, err := via.RoundTrip(built.WithContext(ctx))
	if err != nil {
		got = judgeError(ctx, err, r)
		got.Exchange = request.Describe(r.Spec, built)
		return got
	}
	defer response.Body.Close()

	secrets := secretsOf(r)
	got = judgeAnswer(response, r.Policy, secrets, hangUp)
	if r.Plain && got.Succeeded() {
		got.URL = request.WithoutPassword(r.URL)
		return got
	}
	exchange := request.Describe(r.Spec, built)
	exchange.ResponseHeaders, exchange.Tolerated = keptHeaders(response, secrets), got.Tolerated
	got.Exchange = exchange
	return got
}

// notSent is the outcome of an attempt that failed on our side, before its request could leave.
func notSent(r Request, err error) webhook.Outcome {
	return webhook.Outcome{
		Error: secretsOf(r).line(err.Error()), Fault: webhook.RouteFault,
		Exchange: webhook.Exchange{URL: request.WithoutPassword(r.URL)},
	}
}

// Close drops the idle connections.
func (s *Sender) Close() { s.transports.closeIdle() }
