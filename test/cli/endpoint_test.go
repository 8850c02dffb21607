package cli_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/shared/webhook"
	"github.com/hookqueue/hookqueue/shared/wire"
	"github.com/hookqueue/hookqueue/test/rig"
)

func TestFlagsSetAnEndpointsDeliveryAndKeepWhatTheyDoNotName(t *testing.T) {
	sh, url := serving(t), rig.NewReceiver(t).URL
	const script = "function handler(webhook) {\n  return webhook // é\n}\n"
	fromWindows := sh.file("crm.js", "\uFEFF"+strings.ReplaceAll(script, "\n", "\r\n"))
	shown := sh.piping("hush\n").ok("endpoint", "create", "--url", url, "--name", "crm", "--method", "put", "--format", "form",
		"--script-file", fromWindows, "--success", `{"ok": true}`, "--success-status", "302", "--final-status", "400,422", "--timeout", "1m",
		"--retry-delays", "500ms,1d", "--debounce", "30s", "--debounce-by", "ordering_key", "--direct-only", "--tls-legacy",
		"--oauth2-token-url", url, "--oauth2-client-id", "shop", "--oauth2-client-secret-file", "-", "--oauth2-param", "audience=hush",
		"--signature-scheme", "github", "--signature-secret-file", sh.file("secret", "hush\r\n"))
	require.Regexp(t, `(?s)crm.*PUT.*form.*400,422.*1m0s.*500ms,24h.*30s, by ordering_key.*shop.*github`, shown)
	require.NotContains(t, shown, "hush")

	sh.ok("endpoint", "update", "1", "--oauth2-scope", "a,b")
	require.Equal(t, wire.Delivery{
		Method: "PUT", Format: "form", Script: script, Success: webhook.Filter{"ok": true}, FinalStatuses: []int{400, 422},
		SuccessStatuses: []int{302}, Timeout: 60, RetryDelays: []webhook.Seconds{0.5, 86400}, Debounce: 30, DebounceBy: "ordering_key", DirectOnly: true,
		OAuth2: &webhook.OAuth2{
			TokenURL: url, ClientID: "shop", ClientSecret: "hush", Scopes: []string{"a", "b"}, Params: map[string]string{"audience": "hush"},
		},
		TLS: &webhook.TLS{Legacy: true}, Signature: &webhook.Signature{Scheme: "github", Secret: "hush"},
	}, answer[wire.Endpoint](sh, "endpoint", "show", "1", "--reveal").Delivery)
	require.Contains(t, sh.ok("endpoint", "show", "1", "--reveal"), script)

	sh.fails(1, "client_secret must be given again", "endpoint", "update", "1", "--oauth2-token-url", url+"/new")
	sh.fails(1, "is empty", "endpoint", "update", "1", "--script-file", sh.file("empty.js", "\n"))
	sh.fails(1, "not UTF-8", "endpoint", "update", "1", "--script-file", sh.file("latin.js", "// \xe9"))
	sh.fails(2, "not both", "endpoint", "update", "1", "--no-tls", "--tls-legacy")

	require.Equal(t, wire.Delivery{
		Method: "POST", Format: "json", SuccessStatuses: []int{}, FinalStatuses: []int{},
		RetryDelays: []webhook.Seconds{}, DebounceBy: "endpoint",
	}, answer[wire.Endpoint](sh, "endpoint", "update", "1", "--method", "", "--format", "", "--script-file", "", "--success", "{}",
		"--final-status", "", "--timeout", "0", "--retry-delays", "", "--debounce", "0", "--debounce-by", "", "--direct-only=false",
		"--success-status", "", "--no-oauth2", "--no-tls", "--no-signature").Delivery)
}

func TestPreviewPrintsTheRequestOrTheScriptsLine(t *testing.T) {
	sh, receiver := serving(t), rig.NewReceiver(t)
	sh.ok("endpoint", "create", "--url", receiver.URL, "--event-type", "order.*")
	preview := []string{"endpoint", "preview", "1", "--type", "user.created", "--data", `{"id": 4}`, "--format", "form", "--script-file"}

	stdout, stderr := sh.exits(0, append(preview, sh.file("a.js", `function handler(w) { console.log("\x1b[2J"); return w }`))...)
	require.Regexp(t, `(?s)^console.log: \\u001b\[2J\nPOST `+receiver.URL+`/?\n.*\n\nid=4\n$`, stdout)
	require.Contains(t, stderr, "would not get this event")
	sh.fails(1, "failed on line 2", append(preview, sh.file("b.js", "function handler(w) {\n throw new Error('no') }"))...)
	require.Zero(t, receiver.Count())
}

func TestSendTakesAnEndpointAndShowSaysWhatWasNotSent(t *testing.T) {
	sh, receiver := serving(t), rig.NewReceiver(t)
	secret := answer[wire.Endpoint](sh, "endpoint", "create", "--url", receiver.URL).Secret

	sh.ok("send", "--endpoint", "1", "--data", "1")
	require.NoError(t, receiver.Next(t).Verify(secret))
	sh.piping(`{"endpoint_id": 1, "payload": 2}`).ok("send", "--lines")
	require.NoError(t, receiver.Next(t).Verify(secret))
	sh.fails(1, "no endpoint has", "send", "--endpoint", "9", "--data", "1")
	sh.fails(2, "endpoint", "send", "--endpoint", "1", "--url", receiver.URL, "--data", "1")

	sh.api.AwaitWebhook(t, 1, "completed", 1)
	sh.Exec(t, "UPDATE wp_webhook_queue SET reason = 'merged', attempts = 0 WHERE id = 1")
	require.Regexp(t, `completed \(merged\)\nVerdict +not sent`, sh.ok("show", "1"))
}
