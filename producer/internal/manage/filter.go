package manage

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/webhook"
	"github.com/hookqueue/hookqueue/shared/wire"
)

func parseFilter(f wire.Filter) (s store.Search, after store.Position, err error) {
	s = store.Search{
		Scope:     store.Scope{Within: store.Within(f.Tenant), Status: webhook.Status(keyword(f.Status)), EndpointID: f.EndpointID},
		EventType: strings.TrimSpace(f.EventType),
		Value:     webhook.ParseValue(f.Value),
		OfWebhooks: store.OfWebhooks{
			URL: strings.TrimSpace(f.URL), Reason: webhook.Reason(keyword(f.Reason)), StatusCode: f.StatusCode, MaxID: f.MaxID,
		},
	}
	if !slices.Contains([]webhook.Status{"", webhook.Pending, webhook.Processing, webhook.Completed, webhook.Failed}, s.Status) {
		return s, after, refuse(Invalid, "status", "must be pending, processing, completed or failed")
	}
	if target, err := webhook.ParseTarget(s.URL); err == nil {
		s.WholeURL = len(target.Path) > 1
	}
	var problems [4]error
	s.Since, problems[0] = parseBound("since", f.Since)
	s.Until, problems[1] = parseBound("until", f.Until)
	s.Fields, problems[2] = parseFields(f.Payload)
	after, problems[3] = parseCursor(f.Cursor)
	return s, after, cmp.Or(cmp.Or(problems[:]...), checkFilter(f, s))
}

// keyword reads a word from a closed set, however it was typed.
func keyword(text string) string { return strings.ToLower(strings.TrimSpace(text)) }

func checkFilter(f wire.Filter, s store.Search) error {
	switch {
	case f.Value != "" && s.Value == "": // Dropping it would widen an erasure.
		return refuse(Invalid, "value", "has only spaces; give the value to look for")
	case s.Reason != "" && !slices.Contains(webhook.Reasons, s.Reason):
		return refuse(Invalid, "reason", "must be one of %v", webhook.Reasons)
	case s.StatusCode != 0 && (s.StatusCode < 100 || s.StatusCode > 999):
		return refuse(Invalid, "status_code", "must be an HTTP status, such as 500")
	default:
		return atMost("value", string(s.Value), longestDescription)
	}
}

var pathPart = regexp.MustCompile(`^([^"\\\[\]\pC]*)((?:\[\d{1,6}\])*)$`)

func parseFields(f wire.Fields) (fields []store.Field, err error) {
	if len(f) > wire.MaxSearches {
		return nil, ErrTooManySearches
	}
	malformed := refuse(Invalid, "payload", "must be a dotted path, =, and a value, such as data.user_id=42 or items[0].sku=A1")
	for _, text := range f {
		dotted, value, paired := strings.Cut(text, "=")
		if !paired {
			return nil, malformed
		}
		path := []byte("$")
		for part := range strings.SplitSeq(strings.TrimPrefix(strings.TrimSpace(dotted), "$."), ".") {
			match := pathPart.FindStringSubmatch(part)
			if match == nil || part == "" {
				return nil, malformed
			}
			if match[1] != "" {
				path = fmt.Appendf(path, `."%s"`, match[1])
			}
			path = append(path, match[2]...)
		}
		fields = append(fields, store.Field{Path: string(path), Value: strings.TrimSpace(value)})
	}
	return fields, nil
}
