package behaviour_test

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
)

const (
	passingScript = "function handler(webhook) { return webhook }"
	// unused is for endpoints that get no webhook.
	unused = "http://127.0.0.1:9/unused"
)

func everyField() object {
	return object{
		"name": "crm", "method": "PUT", "format": "form", "script": passingScript, "success": object{"ok": true},
		"final_statuses": []int{400, 422}, "timeout_seconds": 300, "retry_delays_seconds": []float64{0.1, 31536000},
		"success_statuses": []int{302}, "debounce_seconds": 86400, "debounce_by": "ordering_key", "direct_only": true,
		"oauth2":    object{"token_url": unused, "client_id": "shop", "client_secret": "hush", "scopes": []string{"a"}},
		"tls":       object{"legacy": true},
		"signature": object{"scheme": "github", "secret": "hush"},
	}
}

// hasFields compares only the wanted fields of the revealed endpoint.
func (s *site) hasFields(t *testing.T, e endpoint, want object) {
	t.Helper()
	got := ok[map[string]json.RawMessage](t, s, e.route("GET", "?reveal=true"), nil)
	for name, value := range want {
		text, err := json.Marshal(value)
		require.NoError(t, err)
		require.JSONEq(t, string(text), string(got[name]), name)
	}
}

func TestAnEndpointsFieldsAreKeptUntilAChangeNamesThem(t *testing.T) {
	defaults := object{
		"name": "", "method": "POST", "format": "json", "script": "", "success": nil, "final_statuses": []int{}, "timeout_seconds": 0,
		"retry_delays_seconds": []int{}, "debounce_seconds": 0, "debounce_by": "endpoint", "direct_only": false,
		"success_statuses": []int{}, "oauth2": nil, "tls": nil, "signature": nil,
	}
	nulls := object{}
	for name := range defaults {
		nulls[name] = nil
	}
	empties := with(defaults, object{
		"method": "", "format": "", "debounce_by": "", "success": object{}, "oauth2": object{}, "tls": object{}, "signature": object{},
	})
	on(t, everyStore, func(t *testing.T, s *site) {
		s.start(t)
		s.hasFields(t, s.subscribe(t, unused), defaults)
		for _, clearing := range []object{nulls, empties} {
			e := s.subscribe(t, unused, everyField(), object{"method": "put"})
			s.refuses(t, http.StatusConflict, "POST /v1/endpoints", object{"url": unused, "name": "crm"}, "name")
			ok[endpoint](t, s, e.route("PATCH", ""), object{"description": "as a released client does", "headers": object{}})
			s.hasFields(t, e, everyField())

			ok[endpoint](t, s, e.route("PATCH", ""), clearing)
			s.hasFields(t, e, defaults)
		}
		// JSON writes each < as six bytes.
		longest := passingScript + "//" + strings.Repeat("<", 64<<10-len(passingScript)-2)
		s.hasFields(t, s.subscribe(t, unused, object{"script": longest}), object{"script": longest})
	})
}

func TestAWrongFieldOfAnEndpointIsNamed(t *testing.T) {
	s := anywhere(t).start(t)
	e := s.subscribe(t, unused)
	client := object{"token_url": unused, "client_id": "a", "client_secret": "b"}
	for saying, body := range map[string]object{
		"name is 256 bytes":                      {"name": strings.Repeat("n", 256)},
		"method must be POST":                    {"method": "HEAD"},
		"format must be json":                    {"format": "xml"},
		"script does not compile: line 2":        {"script": "function handler(w) {\n return w +* 1 }"},
		"script is 65537 bytes":                  {"script": strings.Repeat("x", 64<<10+1)},
		"script is masked":                       {"script": "********"},
		"success must be a filter":               {"success": true},
		"success_statuses has 500":               {"success_statuses": []int{302, 500}},
		"success_statuses has 409, which":        {"success_statuses": []int{409}, "final_statuses": []int{409}},
		"final_statuses has 200":                 {"final_statuses": []int{400, 200}},
		"final_statuses has text":                {"final_statuses": []string{"400"}},
		"timeout_seconds must be":                {"timeout_seconds": 301},
		"retry_delays_seconds has 0.05":          {"retry_delays_seconds": []float64{0.05}},
		"retry_delays_seconds has too many":      {"retry_delays_seconds": slices.Repeat([]int{1}, 101)},
		"debounce_seconds must be":               {"debounce_seconds": 86401},
		"debounce_by must be":                    {"debounce_by": "url"},
		"direct_only has text where true":        {"direct_only": "yes"},
		"oauth2.token_url must start":            {"oauth2": with(client, object{"token_url": "login"})},
		"oauth2.client_id is required":           {"oauth2": with(client, object{"client_id": ""})},
		"oauth2.scopes has text where a list":    {"oauth2": with(client, object{"scopes": "a b"})},
		"oauth2.scope is not a known field; the": {"oauth2": with(client, object{"scope": "a"})},
		"tls.ca holds no certificate":            {"tls": object{"ca": "ca.pem"}},
		"signature.scheme must be":               {"signature": object{"scheme": "md5", "secret": "a"}},
	} {
		s.refuses(t, http.StatusUnprocessableEntity, e.route("PATCH", ""), body, saying)
		s.refuses(t, http.StatusUnprocessableEntity, "POST /v1/endpoints", with(body, object{"url": unused}), saying)
	}
}

func TestAFieldThatAReleasedConsumerWouldIgnoreIsRefused(t *testing.T) {
	released, err := rig.ReleasedBinary()
	require.NoError(t, err)
	on(t, []string{mariadb}, func(t *testing.T, s *site) {
		s.start(t)
		earlierTenant := s.newTenant(t, "earlier")
		earlier := s.subscribe(t, unused, everyField())
		old := s.Start(t, "serve", settings{"$BINARY": released})
		rig.Eventually(t, "both consumers are live", func() bool {
			return s.Int(t, "SELECT COUNT(*) FROM wp_webhook_consumers WHERE live_until > 0") == 2
		})
		host := s.Strings(t, "SELECT host FROM wp_webhook_consumers")[0]

		plain := s.subscribe(t, unused, object{"name": "plain", "direct_only": true, "method": "POST", "final_statuses": []int{}})
		for name, value := range everyField() {
			if name != "name" && name != "direct_only" {
				s.refuses(t, http.StatusConflict, plain.route("PATCH", ""), object{name: value}, name+" cannot be used while the consumer on "+host)
			}
		}
		s.refuses(t, http.StatusConflict, "POST /v1/endpoints", object{"url": unused, "format": "slack"}, host)
		s.refuses(t, http.StatusConflict, "PUT /v1/tenants/acme", nil, "tenant cannot be used while the consumer on "+host)
		rig.Client{URL: old.URL, Token: earlierTenant.Token}.Call(t, http.StatusUnauthorized, "GET /v1/endpoints", nil)
		ok[endpoint](t, s, earlier.route("PATCH", ""), with(everyField(), object{"script": "********", "format": nil}))

		require.NoError(t, old.Stop())
		s.subscribe(t, unused, object{"format": "slack"})
	})
}
