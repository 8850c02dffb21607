package shape

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"

	"github.com/hookqueue/hookqueue/shared/shape/script"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

// Rules are what an endpoint asks for. The zero value sends the payload as it was published.
type Rules struct {
	Owner  int64 // the endpoint's id; with 0, the script keeps nothing from one call to the next
	Tenant string
	Method string // "" is POST
	Format Format
	Script string
}

// RulesOf takes an endpoint whose credentials could be read.
func RulesOf(e webhook.Endpoint) Rules {
	return Rules{Owner: e.ID, Tenant: e.Tenant, Method: e.Rules.Method, Format: Format(e.Rules.Format), Script: e.Credentials.Script}
}

// Webhook is what there is to send.
type Webhook struct {
	ID        string
	EventType string
	Attempt   int
	URL       *url.URL // without user and password
	Payload   []byte
}

// Request is what to send. Its URL and Body may be the webhook's own, so change neither in place.
type Request struct {
	Method      string
	URL         *url.URL
	Headers     map[string]string // set by the script, names as typed; its Content-Type is in ContentType instead
	ContentType string            // empty without a body
	Body        []byte
	Cancelled   bool // send nothing
	Console     []string
}

// ScriptError is the script's own fault. Its Line is 0 where no line is to blame.
type ScriptError = script.Error

// ErrBusy says that no child process was free in time. The script has had no effect.
var ErrBusy = script.ErrBusy

// Methods are those that an endpoint or its script may choose.
var Methods = []string{http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodGet, http.MethodDelete}

// RunIfChild runs scripts and never returns if a Shaper started this process. Otherwise it does nothing.
func RunIfChild() { script.RunIfChild() }

// Shaper makes requests. It is safe for concurrent use.
type Shaper struct{ scripts *script.Pool }

// New starts no child until a script needs one.
func New() *Shaper { return &Shaper{scripts: script.NewPool()} }

// Close ends the children. A script that is running, or comes later, gets ErrBusy.
func (s *Shaper) Close() { s.scripts.Close() }

// Compile gives a *ScriptError if the script does not load, or has no function handler.
func (s *Shaper) Compile(ctx context.Context, source string) error {
	_, err := s.scripts.Run(ctx, script.Script{Source: source}, nil)
	return err
}

// Shape makes the request. With an error, only its Console is filled.
func (s *Shaper) Shape(ctx context.Context, rules Rules, w Webhook) (Request, error) {
	request := Request{Method: cmp.Or(rules.Method, http.MethodPost), URL: w.URL}
	if rules.Script == "" {
		return encode(request, rules.Format, w)
	}
	result, err := s.scripts.Run(ctx, script.Script{Owner: rules.Owner, Tenant: rules.Tenant, Source: rules.Script}, &script.Webhook{
		ID: w.ID, EventType: w.EventType, Attempt: w.Attempt, Method: request.Method, URL: w.URL.String(), Payload: w.Payload,
	})
	if err == nil {
		request, err = scripted(result, rules.Format, w)
	}
	if err != nil {
		return Request{Console: result.Console}, err
	}
	request.Console = result.Console
	return request, nil
}

// encode puts the payload into the request.
func encode(request Request, format Format, w Webhook) (Request, error) {
	var err error
	if request.Method == http.MethodGet {
		request.URL, err = withQuery(request.URL, w.Payload)
	} else {
		request.Body, err = format.encode(w)
	}
	if err != nil {
		return Request{}, fmt.Errorf("the payload %w", err)
	}
	if len(request.Body) > 0 {
		request.ContentType = format.contentType()
	}
	return request, nil
}
