package behaviour_test

import (
	"fmt"
	"maps"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
)

// never is a deliver_at for webhooks that a test only wants stored.
const never = "2037-01-01T00:00:00Z"

type problem struct {
	Status int
	Detail string
	Errors []struct{ Location, Message string }
}

type result struct {
	ID    int64
	Error *problem
}

type page[T any] struct {
	Items      []T
	NextCursor string `json:"next_cursor"`
}

type endpoint struct {
	ID             int64
	URL            string
	Description    string
	Secret         string
	Status         string
	DisabledReason string   `json:"disabled_reason"`
	EventTypes     []string `json:"event_types"`
	Headers        map[string]string
}

// route gives the route of the endpoint itself, or of an action such as "/pause".
func (e endpoint) route(method, action string) string {
	return fmt.Sprintf("%s /v1/endpoints/%d%s", method, e.ID, action)
}

type event struct {
	ID       int64
	Type     string
	Status   string
	Webhooks []rig.Webhook
}

// ok makes a call that must give 200, and decodes its answer.
func ok[T any](t *testing.T, s *site, route string, body any) T {
	t.Helper()
	return rig.Decode[T](t, s.Call(t, http.StatusOK, route, body))
}

func (s *site) send(t *testing.T, url string, more ...object) int64 {
	t.Helper()
	return s.Publish(t, with(object{"url": url, "payload": object{}}, more...))
}

// sendAll publishes a batch of webhooks or of events, all of which must be accepted.
func (s *site) sendAll(t *testing.T, kind string, items []object) (ids []int64) {
	t.Helper()
	for _, r := range ok[struct{ Results []result }](t, s, "POST /v1/"+kind+"/batch", object{kind: items}).Results {
		require.Nil(t, r.Error)
		ids = append(ids, r.ID)
	}
	require.Len(t, ids, len(items))
	return ids
}

func (s *site) subscribe(t *testing.T, url string, more ...object) endpoint {
	t.Helper()
	return rig.Decode[endpoint](t, s.Call(t, http.StatusCreated, "POST /v1/endpoints", with(object{"url": url}, more...)))
}

func (s *site) emit(t *testing.T, eventType string, payload any) int64 {
	t.Helper()
	return rig.Decode[event](t, s.Call(t, http.StatusAccepted, "POST /v1/events", object{"type": eventType, "payload": payload})).ID
}

func (s *site) emitMany(t *testing.T, n int) {
	t.Helper()
	var events []object
	for i := range n {
		events = append(events, object{"type": "post.published", "payload": object{"n": i}})
	}
	s.sendAll(t, "events", events)
}

func (s *site) awaitEvent(t *testing.T, id int64, status string) (got event) {
	t.Helper()
	rig.Eventually(t, fmt.Sprintf("event %d is %s", id, status), func() bool {
		got = ok[event](t, s, fmt.Sprint("GET /v1/events/", id), nil)
		return got.Status == status
	})
	return got
}

func (s *site) awaitEndpoint(t *testing.T, e endpoint, status string) (got endpoint) {
	t.Helper()
	rig.Eventually(t, "the endpoint is "+status, func() bool {
		got = ok[endpoint](t, s, e.route("GET", ""), nil)
		return got.Status == status
	})
	return got
}

// act calls a webhook's retry or cancel.
func (s *site) act(t *testing.T, want int, id int64, action string, body any) {
	t.Helper()
	s.Call(t, want, fmt.Sprintf("POST /v1/webhooks/%d/%s", id, action), body)
}

// refuses checks for a problem document that names the field.
func (s *site) refuses(t *testing.T, status int, route string, body any, field string) {
	t.Helper()
	answer := s.Call(t, status, route, body)
	require.Equal(t, "application/problem+json", answer.Header.Get("Content-Type"))
	got := rig.Decode[problem](t, answer)
	require.Equal(t, status, got.Status)
	require.Contains(t, fmt.Sprint(got.Detail, got.Errors), field)
}

func with(base object, more ...object) object {
	merged := object{}
	for _, fields := range append([]object{base}, more...) {
		maps.Copy(merged, fields)
	}
	return merged
}
