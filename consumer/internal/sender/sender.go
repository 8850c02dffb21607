// Package sender makes one signed, bounded HTTP attempt.
package sender

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"time"

	"github.com/hookqueue/hookqueue/shared/config"
	"github.com/hookqueue/hookqueue/shared/egress"
	"github.com/hookqueue/hookqueue/shared/signature"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

// Apache and Node close an idle connection after five seconds, and a request that crosses that close is a failed attempt.
const idleTimeout = 4 * time.Second

// Request is one attempt at one webhook.
type Request struct {
	Target    webhook.Target
	WebhookID string
	Attempt   int
	EventType string
	Headers   map[string]string
	Secrets   []string
	Body      []byte
}

// Sender keeps connections to receivers. It uses no proxy, and follows no redirect.
type Sender struct {
	transport *http.Transport
	timeout   time.Duration
	userAgent []string
}

// New makes a sender that dials only what the settings allow.
func New(cfg config.Config) *Sender {
	return &Sender{
		timeout:   cfg.Timeout,
		userAgent: []string{"hookqueue/" + config.Version()},
		transport: &http.Transport{
			DialContext:            guardedDial(cfg.AllowNetworks, cfg.Timeout),
			TLSClientConfig:        cfg.TLS(),
			TLSHandshakeTimeout:    cfg.Timeout,
			ForceAttemptHTTP2:      true,
			DisableCompression:     true,
			MaxIdleConns:           max(2*cfg.Concurrency, 1024),
			MaxIdleConnsPerHost:    cfg.Concurrency,
			IdleConnTimeout:        idleTimeout,
			MaxResponseHeaderBytes: 64 << 10,
		},
	}
}

// Close drops the idle connections.
func (s *Sender) Close() { s.transport.CloseIdleConnections() }

// Send makes the request. Nothing but the timeout ends it, since a request that has left may have been acted on.
func (s *Sender) Send(r Request) webhook.Outcome {
	ctx, cancel := context.WithTimeout(context.Background(), s.timeout)
	defer cancel()
	response, err := s.transport.RoundTrip(s.sign(r).WithContext(ctx))
	if refused, ok := errors.AsType[*egress.RefusedError](err); ok {
		return webhook.Outcome{Error: refused.Error(), Forbidden: true}
	}
	if err != nil && ctx.Err() != nil {
		return webhook.Outcome{Error: fmt.Sprintf("timeout: no answer within %v", s.timeout)}
	}
	if err != nil {
		return webhook.Outcome{Error: asText(err.Error(), longestError)}
	}
	defer response.Body.Close()
	return read(response, cancel)
}

var contentType = []string{"application/json"}

func (s *Sender) sign(r Request) *http.Request {
	timestamp := strconv.FormatInt(time.Now().Unix(), 10)
	body := func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(r.Body)), nil }
	request := &http.Request{Method: http.MethodPost, URL: r.Target.URL, GetBody: body, ContentLength: int64(len(r.Body)), Header: http.Header{
		"Content-Type":      contentType,
		"User-Agent":        s.userAgent,
		"webhook-id":        {r.WebhookID},
		"webhook-timestamp": {timestamp},
		"webhook-signature": {signature.Sign(r.WebhookID, timestamp, r.Body, r.Secrets...)},
		"hookqueue-attempt": {strconv.Itoa(r.Attempt)},
	}}
	request.Body, _ = body()
	if user := r.Target.User; user != nil {
		password, _ := user.Password()
		request.SetBasicAuth(user.Username(), password)
	}
	for name, value := range r.Headers {
		request.Header.Set(name, value)
	}
	if r.EventType != "" {
		request.Header.Set("hookqueue-event-type", r.EventType)
	}
	return request
}
