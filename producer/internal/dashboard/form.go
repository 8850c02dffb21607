package dashboard

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"strings"
	"unicode"

	"github.com/hookqueue/hookqueue/producer/internal/manage"
	"github.com/hookqueue/hookqueue/shared/webhook"
	"github.com/hookqueue/hookqueue/shared/wire"
)

// endpointForm is an endpoint's settings as text, so that a refusal can show them as they were typed.
type endpointForm struct {
	ID                           int64 // zero for a new one
	Tenant, Secret               string
	URL, Description, EventTypes string
	Filter, Headers              string
	MaxConcurrency, RateLimit    string
	More                         sectionFields
}

func readForm(v *visit) endpointForm {
	return endpointForm{
		ID: v.id(), Tenant: v.field("tenant"), Secret: v.field("secret"),
		URL: v.field("url"), Description: v.field("description"), EventTypes: v.field("event_types"),
		Filter: v.field("filter"), Headers: v.field("headers"),
		MaxConcurrency: v.field("max_concurrency"), RateLimit: v.decimal("rate_limit"),
		More: readSections(v.r.PostForm),
	}
}

func fillForm(e webhook.Endpoint) (f endpointForm, err error) {
	f = endpointForm{
		ID: e.ID, Tenant: e.Tenant, URL: e.URL, Description: e.Description, EventTypes: strings.Join(e.EventTypes, ", "),
		MaxConcurrency: limitText(e.MaxConcurrency), RateLimit: limitText(e.RateLimit),
	}
	if f.More, err = fillSections(e); err != nil {
		return f, err
	}
	if e.Credentials != nil {
		f.Headers = pairLines(e.Credentials.Headers, ": ")
	}
	if len(e.Filter) > 0 {
		f.Filter, err = compactJSON(e.Filter)
	}
	return f, err
}

func (f endpointForm) snapshot() snapshot {
	all := snapshot{
		"url": f.URL, "description": f.Description, "event_types": f.EventTypes, "filter": f.Filter, "headers": f.Headers,
		"max_concurrency": f.MaxConcurrency, "rate_limit": f.RateLimit,
	}
	maps.Copy(all, f.More)
	return all
}

func (f endpointForm) settings() (s wire.EndpointSettings, err error) {
	types, err := parseEventTypes(f.EventTypes)
	if err != nil {
		return s, err
	}
	s = wire.EndpointSettings{
		Name: f.More.text("name"), URL: &f.URL, Description: &f.Description, EventTypes: &types,
		Filter: json.RawMessage(cmp.Or(f.Filter, "null")),
	}
	if !json.Valid(s.Filter) {
		return s, invalid("filter", `is not JSON; write an object such as {"data": {"post_type": "product"}}`)
	}
	concurrency, concurrencyErr := parseLimit("max_concurrency", f.MaxConcurrency)
	rate, rateErr := parseRate("rate_limit", f.RateLimit)
	headers, headersErr := parseHeaders(f.Headers)
	if err := cmp.Or(concurrencyErr, rateErr, headersErr); err != nil {
		return s, err
	}
	s.MaxConcurrency, s.RateLimit, s.Headers = &concurrency, &rate, &headers
	s.DeliverySettings, err = f.More.settings()
	return s, err
}

func parseEventTypes(text string) (wire.EventTypes, error) {
	types := wire.EventTypes{}
	for pattern := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' || unicode.IsSpace(r) }) {
		if len(types) == wire.MaxEventTypes {
			return nil, manage.ErrTooManyEventTypes
		}
		types = append(types, pattern)
	}
	return types, nil
}

func parseHeaders(text string) (wire.Headers, error) {
	headers, number := wire.Headers{}, 0
	for line := range strings.Lines(text) {
		number++
		name, value, paired := strings.Cut(line, ":")
		name = strings.TrimSpace(name)
		switch _, twice := headers[name]; {
		case name == "" && !paired:
		case !paired:
			return nil, invalid("headers", fmt.Sprintf("has no colon on line %d; write each as Name: value", number))
		case twice:
			return nil, invalid("headers", fmt.Sprintf("has %q twice; keep one", name))
		case len(headers) == wire.MaxHeaders:
			return nil, manage.ErrTooManyHeaders
		default:
			headers[name] = strings.TrimSpace(value)
		}
	}
	return headers, nil
}
