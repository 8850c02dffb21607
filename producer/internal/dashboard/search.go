package dashboard

import (
	"net/url"
	"strconv"
	"strings"

	"github.com/hookqueue/hookqueue/shared/wire"
)

// search is the filters of a list, as its address holds them.
type search struct {
	Text                       string
	As                         reading // empty for the likeliest that finds something
	Status, Reason, StatusCode string
	Endpoint, EventType        string
	Since, Until               string
}

func readSearch(v *visit) search {
	return search{
		Text: v.field("q"), As: reading(v.field("as")), Status: strings.ToLower(v.field("status")), Reason: v.field("reason"),
		StatusCode: v.field("status_code"), Endpoint: v.field("endpoint_id"), EventType: v.field("event_type"),
		Since: v.field("since"), Until: v.field("until"),
	}
}

// Link is a path with this search, and with the given names and values in place of its own.
func (s search) Link(path string, changes ...string) string {
	query := url.Values{}
	pairs := append([]string{
		"q", s.Text, "as", string(s.As), "status", s.Status, "reason", s.Reason, "status_code", s.StatusCode,
		"endpoint_id", s.Endpoint, "event_type", s.EventType, "since", s.Since, "until", s.Until,
	}, changes...)
	for i := 0; i < len(pairs); i += 2 {
		name, value := pairs[i], pairs[i+1]
		if value == "" {
			query.Del(name)
		} else {
			query.Set(name, value)
		}
	}
	return (&url.URL{Path: path, RawQuery: query.Encode()}).String()
}

// Narrowed reports a filter other than the text and the status.
func (s search) Narrowed() bool {
	return s.Reason+s.StatusCode+s.Endpoint+s.EventType+s.Since+s.Until != ""
}

// Filtered reports any filter at all.
func (s search) Filtered() bool { return s.Text+s.Status != "" || s.Narrowed() }

func (s search) filter(l locale) (f wire.Filter, err error) {
	f = wire.Filter{
		Status: s.Status, Reason: s.Reason, EventType: s.EventType,
		Since: l.startOfDay(s.Since), Until: l.startOfDay(s.Until),
	}
	if f.EndpointID, _ = strconv.ParseInt(s.Endpoint, 10, 64); s.Endpoint != "" && f.EndpointID < 1 {
		return f, invalid("endpoint_id", "must be given by its id, such as 3")
	}
	if f.StatusCode, _ = strconv.Atoi(s.StatusCode); s.StatusCode != "" && f.StatusCode < 1 {
		return f, invalid("status_code", "must be an HTTP status, such as 500")
	}
	err = s.readText(&f)
	return f, err
}
