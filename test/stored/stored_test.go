// Package stored_test opens what each release has stored. The folders of testdata never change once they are released.
package stored_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
)

const embedded = "embedded"

var settings = rig.Settings{"ENCRYPTION_KEY": "the key of the stored test data, no secret", "SIGNING_SECRET": "", "RETRY_DELAYS": "1h"}

// memory is what the release said of its data before it stopped.
type memory struct {
	Answers                       map[string]any // by route
	DefaultSecret, EndpointSecret string
	KeyToken                      string
	Repeat                        string   // the body of webhook 1
	WaitingIDs                    []string // of the paused endpoint, in their order
	Tenants                       *tenantMemory
}

func onEveryStore(t *testing.T, test func(t *testing.T, store string, stack rig.Stack)) {
	for store, start := range map[string]func(...string) (*rig.MySQL, error){embedded: nil, "mariadb": rig.StartMariaDB, "mysql": rig.StartMySQL} {
		t.Run(store, func(t *testing.T) {
			t.Parallel()
			var stack rig.Stack
			if start != nil {
				server, err := start("--default-time-zone=+00:00")
				require.NoError(t, err)
				t.Cleanup(server.Close)
				stack.MySQL = server
			}
			test(t, store, stack)
		})
	}
}

func TestWhatAReleaseStoredOpensWholeAndGoesOn(t *testing.T) {
	formats, err := filepath.Glob("testdata/*")
	require.NoError(t, err)
	require.NotEmpty(t, formats)
	onEveryStore(t, func(t *testing.T, store string, stack rig.Stack) {
		for _, format := range formats {
			t.Run(filepath.Base(format), func(t *testing.T) {
				site := rig.NewSite(t, stack, settings)
				was := restore(t, site, filepath.Join(format, store))
				engine := site.Start(t, "serve")

				for route, want := range was.Answers {
					requireHolds(t, route, want, rig.Decode[any](t, engine.Call(t, http.StatusOK, route, nil)))
				}
				publisher := rig.Client{URL: engine.URL, Token: was.KeyToken}
				require.EqualValues(t, 1, publisher.Publish(t, was.Repeat), "the key, the idempotency key and its fingerprint")
				requireGoesOn(t, site, engine, was)
				if was.Tenants != nil {
					requireTenantsGoOn(t, site, engine, *was.Tenants)
				}
				requireKeysOfEachTenant(t, site)
			})
		}
	})
}

func restore(t *testing.T, site *rig.Site, path string) (was memory) {
	read := func(extension string) []byte {
		content, err := os.ReadFile(path + extension)
		require.NoError(t, err)
		return content
	}
	var data []byte
	if site.MySQL == nil {
		data = read(".db")
		require.NoError(t, os.WriteFile(filepath.Join(site.Settings["DATA_DIR"], "hookqueue.db"), data, 0o600))
	} else {
		data = read(".sql")
		site.Exec(t, string(data))
	}
	require.NoError(t, json.Unmarshal(read(".json"), &was))
	for _, secret := range []string{"whsec_", "hqk_", "hqp_", "PRIVATE KEY", "for the test", "function handler"} {
		require.False(t, bytes.Contains(data, []byte(secret)), "%q is stored in the clear", secret)
	}
	return was
}

// requireHolds lets an answer have fields that it did not have then.
func requireHolds(t *testing.T, path string, want, got any) {
	switch want := want.(type) {
	case map[string]any:
		require.IsType(t, want, got, path)
		for key, value := range want {
			requireHolds(t, path+" "+key, value, got.(map[string]any)[key])
		}
	case []any:
		require.Len(t, got, len(want), path)
		for i, value := range want {
			requireHolds(t, fmt.Sprint(path, " ", i), value, got.([]any)[i])
		}
	default:
		require.Equal(t, want, got, path)
	}
}

func requireGoesOn(t *testing.T, site *rig.Site, engine *rig.Engine, was memory) {
	bare := rig.NewReceiver(t)
	engine.Call(t, http.StatusOK, "POST /v1/webhooks/1/retry", rig.JSON{"url": bare.URL})
	again := bare.Next(t)
	require.NoError(t, again.Verify(was.DefaultSecret))
	require.Equal(t, exactPayload, again.Payload) //nolint:testifylint // The very bytes.
	require.Equal(t, "1", again.Header.Get("X-Row"))

	subscriber := rig.NewReceiver(t)
	engine.Call(t, http.StatusOK, "PATCH /v1/endpoints/1", rig.JSON{"url": subscriber.URL})
	engine.Call(t, http.StatusOK, "POST /v1/endpoints/1/resume", nil)
	// The last is the event that was inserted by SQL after the release had stopped.
	for i, request := range subscriber.Await(t, len(was.WaitingIDs)+1) {
		require.NoError(t, request.Verify(was.EndpointSecret))
		require.Equal(t, "kept", request.Header.Get("X-Endpoint"))
		if i < len(was.WaitingIDs) {
			require.Equal(t, was.WaitingIDs[i], request.ID)
		}
	}
	site.AwaitCount(t, len(was.WaitingIDs)+1, "endpoint_id = 1 AND status = 'completed'")
}

// requireKeysOfEachTenant shows that the release's unique indexes were replaced, and still guard the keys.
func requireKeysOfEachTenant(t *testing.T, site *rig.Site) {
	for table, column := range map[string]string{"wp_webhook_queue": "url", "wp_webhook_events": "type"} {
		insert := "INSERT INTO " + table + " (" + column + ", payload, status, idempotency_key, hookqueue_tenant) VALUES ('a', '1', 'failed', 'k', ?)"
		for _, tenant := range []string{"", "acme"} {
			site.Exec(t, insert, tenant)
			_, err := site.DB.Exec(insert, tenant)
			require.Error(t, err)
		}
	}
}
