package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/hookqueue/hookqueue/cli/internal/terminal"
	"github.com/hookqueue/hookqueue/shared/batch"
	"github.com/hookqueue/hookqueue/shared/webhook"
	"github.com/hookqueue/hookqueue/shared/wire"
)

// endpointView keeps the filters as the server wrote them: decoding one into a map would round a large id.
type endpointView struct {
	wire.Endpoint
	Filter  json.RawMessage `json:"filter"`
	Success json.RawMessage `json:"success"`
}

func (e endpointView) events() string {
	if e.DirectOnly {
		return "none (direct only)"
	}
	return cmp.Or(strings.Join(e.EventTypes, ","), "*")
}

func showEndpoint(out io.Writer, e endpointView) {
	t := terminal.NewTable(out)
	t.Field("Endpoint", e.ID)
	t.Field("Tenant", e.Tenant)
	t.Field("Name", e.Name)
	t.Field("Status", withReason(e.Status, e.DisabledReason))
	t.Field("Health", e.healthText())
	t.Field("Last error", e.lastError())
	t.Field("URL", e.URL)
	t.Field("Description", e.Description)
	t.Field("Event types", e.events())
	t.Field("Filter", filterText(e.Filter))
	addPairs(t, "Header", ": ", e.Headers)
	t.Field("Max concurrency", e.MaxConcurrency)
	t.Field("Requests a second", e.RateLimit)
	addRules(t, e)
	addCredentials(t, e.Delivery)
	t.Field("Created", terminal.Relative(e.CreatedAt))
	t.Field("Secret", e.Secret)
	t.Flush()
	for _, text := range []string{e.Script, orZero(e.TLS).Key} {
		if text != "" && text != wire.Masked {
			fmt.Fprintf(out, "\n%s\n", terminal.PrintableLines(strings.TrimRight(text, "\n")))
		}
	}
}

// addRules shows only the rules that differ from their defaults.
func addRules(t terminal.Table, e endpointView) {
	if e.Method != http.MethodPost {
		t.Field("Method", e.Method)
	}
	if e.Format != "json" {
		t.Field("Format", e.Format)
	}
	t.Field("Success", filterText(e.Success))
	t.Field("Success statuses", strings.Join(batch.Map(e.SuccessStatuses, strconv.Itoa), ","))
	t.Field("Final statuses", strings.Join(batch.Map(e.FinalStatuses, strconv.Itoa), ","))
	if e.Timeout > 0 {
		t.Field("Time-out", durationText(e.Timeout))
	}
	t.Field("Retry delays", strings.Join(batch.Map(e.RetryDelays, durationText), ","))
	if e.Debounce > 0 {
		t.Field("Debounce", durationText(e.Debounce)+", by "+e.DebounceBy)
	}
}

func addCredentials(t terminal.Table, d wire.Delivery) {
	oauth2, tls, signature := orZero(d.OAuth2), orZero(d.TLS), orZero(d.Signature)
	t.Field("Script", longSecret(d.Script))
	t.Field("OAuth2 token URL", oauth2.TokenURL)
	t.Field("OAuth2 client id", oauth2.ClientID)
	t.Field("OAuth2 client secret", oauth2.ClientSecret)
	t.Field("OAuth2 scopes", strings.Join(oauth2.Scopes, ","))
	addPairs(t, "OAuth2 param", "=", oauth2.Params)
	if tls.Certificate != "" {
		t.Field("TLS certificate", "set")
	}
	t.Field("TLS key", longSecret(tls.Key))
	if tls.CA != "" {
		t.Field("TLS authorities", "set")
	}
	if tls.Legacy {
		t.Field("TLS legacy", "allowed")
	}
	t.Field("Signature scheme", signature.Scheme)
	t.Field("Signature header", signature.Header)
	t.Field("Signature secret", signature.Secret)
}

// longSecret is the table's cell for a secret of many lines. A revealed one is printed below the table.
func longSecret(text string) string {
	if text == "" || text == wire.Masked {
		return text
	}
	return "below"
}

func addPairs(t terminal.Table, label, between string, pairs map[string]string) {
	for _, name := range slices.Sorted(maps.Keys(pairs)) {
		t.Field(label, name+between+pairs[name])
	}
}

func filterText(raw json.RawMessage) string {
	if filter := terminal.OneLine(raw); filter != "null" && filter != "{}" {
		return filter
	}
	return ""
}

func durationText(s webhook.Seconds) string { return s.Duration().String() }
