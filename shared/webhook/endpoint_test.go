package webhook

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestSubscriptions(t *testing.T) {
	types := []string{"post", "post.published", "post.meta.set", "poster.made", EventWebhookFailed}
	for patterns, want := range map[string]string{
		"":                     "post post.published post.meta.set poster.made",
		"*":                    "post post.published post.meta.set poster.made",
		"post":                 "post",
		"post.*":               "post.published post.meta.set",
		"Post.*":               "",
		"poster.made post":     "post poster.made",
		"hookqueue.*":          EventWebhookFailed,
		EventWebhookFailed:     EventWebhookFailed,
		EventDestinationDown:   "",
		"post.published.later": "",
	} {
		var got []string
		for _, eventType := range types {
			if (Endpoint{EventTypes: strings.Fields(patterns)}).Subscribes(eventType) {
				got = append(got, eventType)
			}
		}
		require.Equal(t, want, strings.Join(got, " "), patterns)
	}
}

func TestFilterMatchesWhatThePayloadContains(t *testing.T) {
	payload := Decode([]byte(`{"data": {"type": "product", "id": 42, "price": 1.10, "big": 18446744073709551617,
		"live": true, "parent": null, "tags": ["a", "b"], "lines": [{"sku": 1, "n": 2}, {"sku": 3}]}}`))
	for want, filters := range map[bool][]string{
		true: {
			`{}`, `{"type": "product", "live": true}`, `{"id": 42.0}`, `{"price": 1.1}`, `{"big": 18446744073709551617}`,
			`{"parent": null}`, `{"tags": ["b", "a"]}`, `{"tags": []}`, `{"lines": [{"sku": 3}]}`,
		},
		false: {
			`{"type": "Product"}`, `{"type": "product", "live": false}`, `{"id": "42"}`, `{"big": 18446744073709551616}`, `{"absent": null}`,
			`{"tags": ["a", "c"]}`, `{"tags": "a"}`, `{"type": []}`, `{"type": {}}`, `{"lines": [{"sku": 3, "n": 2}]}`,
		},
	} {
		for _, raw := range filters {
			filter, err := ParseFilter([]byte(`{"data": ` + raw + `}`))
			require.NoError(t, err)
			require.Equal(t, want, filter.Matches(payload), raw)
			require.False(t, filter.Matches(Decode([]byte(`[1]`))))
		}
	}
}

func TestEmptyFilterLetsEverythingThrough(t *testing.T) {
	for _, raw := range []string{"", "null", "{}"} {
		filter, err := ParseFilter([]byte(raw))
		require.NoError(t, err)
		require.True(t, filter.Matches(Decode([]byte(`[1]`))), raw)
	}
}

func TestBadFilterIsRefused(t *testing.T) {
	for cause, raw := range map[string]string{
		"must be a JSON object":         `["data"]`,
		"such as":                       `type=product`,
		`nest it: {"data": {"type": …}`: `{"data.type": "product"}`,
		"over 4096 bytes":               `{"a": "` + strings.Repeat("x", 4096) + `"}`,
	} {
		_, err := ParseFilter([]byte(raw))
		require.ErrorContains(t, err, cause)
	}
}

func TestOldSecretSignsUntilItsTime(t *testing.T) {
	until := time.Now()
	c := Credentials{Secret: "new", OldSecret: "old", OldSecretUntil: until}
	require.Equal(t, []string{"new", "old"}, c.Secrets(until.Add(-time.Second)))
	require.Equal(t, []string{"new"}, c.Secrets(until))
}

func TestFailureNoticesShareAKeyByDestinationAndMinute(t *testing.T) {
	minute := time.Date(2030, 3, 4, 12, 0, 0, 0, time.UTC)
	d := Destination{ID: 7, Endpoint: &Endpoint{URL: "https://user:hunter2@example.com/hunter2?hunter2"}}
	notice := FailureNotice(d, 1, Gone, minute)
	require.Equal(t, notice.Key, FailureNotice(d, 2, Gone, minute.Add(59*time.Second)).Key)
	require.NotEqual(t, notice.Key, FailureNotice(d, 1, Gone, minute.Add(time.Minute)).Key)
	require.NotEqual(t, notice.Key, FailureNotice(Destination{ID: 8}, 1, Gone, minute).Key)

	payload, err := notice.Payload(minute)
	require.NoError(t, err)
	require.JSONEq(t, `{"type": "hookqueue.webhook.failed", "timestamp": "2030-03-04T12:00:00Z",
		"data": {"destination": "https://example.com:443", "endpoint_id": 7, "id": 1, "reason": "gone"}}`, payload)
}
