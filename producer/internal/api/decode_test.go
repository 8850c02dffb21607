package api

import (
	"bytes"
	"encoding/json"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/shared/wire"
)

// A body is either taken within the limits, or refused as the caller's fault: never as an outage, which would be retried.
func FuzzRequestBody(f *testing.F) {
	for _, text := range []string{
		`{"url": "https://a.test", "headers": [], "event_types": ["a.*"], "oauth2": {"scopes": ["a"], "params": {"b": "c"}}}`,
		`{"webhooks": [{"payload": {"a": 1, "a": 2}}, 7]}`, `{"payload": "a=1", "dry_run": true}`,
		`{"tls": {"kye": 1}}`, `{"timeout_seconds": "5"}`, `{} {}`, `{'a': 1}`, "{\"name\": \"\xe3\"}", `[`, `{"": 1}`,
	} {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		var (
			endpoint wire.NewEndpoint
			batch    wire.WebhookBatch
			bulk     wire.Bulk
		)
		for _, into := range []any{&endpoint, &batch, &bulk} {
			if err := decode(text, into); err != nil {
				problem := new(server).problem(err)
				require.Less(t, problem.Status, http.StatusInternalServerError)
				require.Len(t, problem.Errors, 1)
			} else {
				require.True(t, json.Valid(text) || len(bytes.TrimSpace(text)) == 0)
			}
		}
		require.LessOrEqual(t, len(endpoint.OAuth2.Value.Scopes), wire.MaxScopes)
		require.LessOrEqual(t, len(bulk.Payload), wire.MaxSearches)
		for _, item := range batch.Webhooks {
			require.True(t, bytes.Contains(text, item.RawMessage), "an item keeps its very bytes")
		}
	})
}
