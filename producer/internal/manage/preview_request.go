package manage

import (
	"context"
	"errors"
	"maps"
	"strings"
	"time"

	"github.com/hookqueue/hookqueue/shared/request"
	"github.com/hookqueue/hookqueue/shared/shape"
	"github.com/hookqueue/hookqueue/shared/webhook"
	"github.com/hookqueue/hookqueue/shared/wire"
)

// previewID stands for the webhook-id, which only a stored webhook has.
const previewID = "msg_preview"

// previewRequest takes a first attempt's steps up to sending.
func (m *Manager) previewRequest(ctx context.Context, e webhook.Endpoint, event webhook.Event) (wire.Preview, error) {
	target, err := webhook.ParseTarget(e.URL)
	if err != nil {
		return wire.Preview{}, invalid("url", err)
	}
	public := *target.URL
	public.User = nil
	rules := shape.RulesOf(e)
	rules.Owner = 0 // So a script that is only being tried shares no state with the saved one.
	shaped, err := m.shaper.Shape(ctx, rules, shape.Webhook{
		ID: previewID, EventType: event.Type, Attempt: 1, URL: &public, Payload: event.Payload,
	})
	shown := wire.Preview{Console: append([]string{}, shaped.Console...), Cancelled: shaped.Cancelled}
	switch fault, inScript := errors.AsType[*shape.ScriptError](err); {
	case inScript:
		shown.Error = &wire.PreviewError{Message: fault.Message, Line: fault.Line}
	case err != nil && (errors.Is(err, shape.ErrBusy) || ctx.Err() != nil):
		return shown, refuse(NotNow, "script", "could not be run: %v", shape.ErrBusy)
	case err != nil:
		shown.Error = &wire.PreviewError{Message: err.Error()}
	case !shaped.Cancelled:
		shown.Request = describe(shaped, target, event.Type, *e.Credentials)
	}
	return shown, nil
}

func describe(shaped shape.Request, target webhook.Target, eventType string, c webhook.Credentials) *wire.PreviewRequest {
	url, now := *shaped.URL, time.Now()
	url.User = target.User
	spec := request.Spec{
		Method: shaped.Method, URL: &url, ContentType: shaped.ContentType, Body: shaped.Body,
		WebhookID: previewID, EventType: eventType, Attempt: 1,
		ScriptHeaders: shaped.Headers, StoredHeaders: c.Headers, Secrets: c.Secrets(now), Signature: c.Signature,
	}
	if c.OAuth2 != nil {
		spec.Token = wire.Masked
	}
	built := request.Build(spec, now)
	// Whoever tries a script must see the headers that it sets, as they see its body. Only its Authorization stays masked.
	spec.ScriptHeaders = maps.Clone(shaped.Headers)
	maps.DeleteFunc(spec.ScriptHeaders, func(name, _ string) bool { return !strings.EqualFold(name, "Authorization") })
	sent := request.Describe(spec, built)
	return &wire.PreviewRequest{Method: sent.Method, URL: sent.URL, Headers: sent.RequestHeaders, Body: string(shaped.Body)}
}
