// Package arrival reads a webhook as its receiver does, for `hookqueue listen` and the demo.
package arrival

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/hookqueue/hookqueue/cli/internal/terminal"
	"github.com/hookqueue/hookqueue/shared/signature"
)

// maxBody is the highest value that HOOKQUEUE_MAX_PAYLOAD allows.
const maxBody = 64 << 20

// signatureAge is how far off a timestamp may be before receivers' libraries refuse it.
const signatureAge = 5 * time.Minute

// What a receiver can say of a signature.
const (
	verified  = "verified"
	wrong     = "wrong"
	expired   = "expired"
	missing   = "missing"
	unchecked = "unchecked"
)

// Request is what arrived, and how it was answered.
type Request struct {
	Time      time.Time `json:"time"`
	Method    string    `json:"method"`
	Path      string    `json:"path"`
	WebhookID string    `json:"webhook_id,omitempty"`
	Attempt   int       `json:"attempt"`
	EventType string    `json:"event_type,omitempty"`
	Signature string    `json:"signature"`
	Answered  int       `json:"answered"`
	Body      string    `json:"body"`
}

func Read(w http.ResponseWriter, r *http.Request, secrets []string) (Request, error) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
	attempt, _ := strconv.Atoi(r.Header.Get("hookqueue-attempt"))
	now := time.Now()
	return Request{
		Time: now, Method: r.Method, Path: r.RequestURI, Body: string(body),
		WebhookID: r.Header.Get("webhook-id"), Attempt: max(attempt, 1), EventType: r.Header.Get("hookqueue-event-type"),
		Signature: judge(r.Header, body, secrets, now),
	}, err
}

func judge(header http.Header, body []byte, secrets []string, now time.Time) string {
	id, timestamp, signatures := header.Get("webhook-id"), header.Get("webhook-timestamp"), header.Get("webhook-signature")
	seconds, _ := strconv.ParseInt(timestamp, 10, 64)
	signedWith := func(secret string) bool { return signature.Verify(signatures, id, timestamp, body, secret) }
	switch {
	case signatures == "":
		return missing
	case len(secrets) == 0:
		return unchecked
	case !slices.ContainsFunc(secrets, signedWith):
		return wrong
	case now.Sub(time.Unix(seconds, 0)).Abs() > signatureAge:
		return expired
	default:
		return verified
	}
}

// Answer gives attempt n the n-th status, and the last one from then on.
func (r *Request) Answer(statuses ...int) { r.Answered = statuses[min(r.Attempt, len(statuses))-1] }

func (r *Request) WronglySigned() bool { return r.Signature == wrong }

func (r *Request) Summary() string {
	return terminal.Printable(fmt.Sprintf("%s  %s %s  %s  attempt %d  signature %s  → %s", r.Time.Format(time.TimeOnly),
		r.Method, r.Path, cmp.Or(r.WebhookID, "(no webhook-id)"), r.Attempt, r.Signature, terminal.StatusLine(r.Answered)))
}
