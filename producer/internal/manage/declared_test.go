package manage

import (
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/shared/webhook"
	"github.com/hookqueue/hookqueue/shared/wire"
)

func TestAFileCoversEverySettingOfAnEndpoint(t *testing.T) {
	filter := webhook.Filter{"ok": true}
	everything := declared(webhook.Endpoint{
		Name: "a", URL: "a", Description: "a", EventTypes: []string{"a"}, Filter: filter, MaxConcurrency: 1, RateLimit: 1,
		Rules: webhook.Rules{
			Method: "a", Format: "a", Success: filter, FinalStatuses: []int{1}, Timeout: 1, RetryDelays: []webhook.Seconds{1},
			SuccessStatuses: []int{1}, Debounce: 1, DebounceBy: "a", DirectOnly: true,
		},
		Credentials: &webhook.Credentials{
			Headers: map[string]string{"a": "a"}, Script: "a", OAuth2: &webhook.OAuth2{}, TLS: &webhook.TLS{}, Signature: &webhook.Signature{},
		},
	})
	defaults := reflect.ValueOf(withDefaults(wire.EndpointSettings{}))
	for _, field := range reflect.VisibleFields(defaults.Type()) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && name != "if_version" {
			require.Contains(t, everything, name, "declared leaves it out")
			require.False(t, defaults.FieldByIndex(field.Index).IsZero(), "withDefaults leaves out %s", name)
		}
	}
	require.Empty(t, declared(webhook.Endpoint{EventTypes: []string{}, Credentials: &webhook.Credentials{Headers: map[string]string{}}}))
}
