package wordpress

import (
	"encoding/json"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
)

// printed is what a command gave.
type printed struct {
	Out, Err string
	Code     int
}

func commandsWithAStandIn(t *testing.T, s tenantSite) {
	s.mustUse(t, fmt.Sprintf(`if (PHP_SAPI === 'cli') { require %q; }`, filepath.Join(rig.Root(), "test/wordpress/testdata/wp-cli.php")))
	tryCommands(t, s, func(args ...string) (got printed) {
		out := s.php(t, `WP_CLI::run('hookqueue', ...explode("\0", hex2bin('%x')));`, strings.Join(args, "\x00"))
		require.NoError(t, json.Unmarshal([]byte(out), &got), out)
		return got
	})
}

// tryCommands runs with the stand-in, and with the real WP-CLI.
func tryCommands(t *testing.T, s tenantSite, hookqueue func(args ...string) printed) {
	expect := func(code int, pattern string, args ...string) string {
		t.Helper()
		got := hookqueue(args...)
		require.Equal(t, code, got.Code, got)
		require.Regexp(t, pattern, got.Out+got.Err)
		return got.Out
	}
	s.define(t, "HOOKQUEUE_SHARED_DATABASE", false)
	direct := rig.NewReceiver(t)

	expect(0, "^Success: The engine has it", "send", direct.URL, `{"z": 1, "by": "cli"}`, `--headers={"X-From": "cli"}`, "--idempotency-key=once")
	got := direct.Next(t)
	require.Equal(t, []string{`{"z": 1, "by": "cli"}`, "cli"}, []string{got.Payload, got.Header.Get("X-From")})
	expect(1, "^Error: .*idempotency key was already used", "send", direct.URL, `[2]`, "--idempotency-key=once")
	expect(1, "^Error: The payload is not valid JSON", "send", "a.b", `{oops`)
	expect(1, "^Error: The engine refused 1 event", "flush", "--refused")
	s.php(t, `$GLOBALS['hookqueue']->outbox->clear();`)

	s.define(t, "HOOKQUEUE_URL", "http://"+rig.FreeAddr())
	expect(0, "^Warning: It is stored, and waits in the outbox.*does not answer", "send", "a.later", `{"by": "cli"}`)
	expect(1, "^Error: Some events are still waiting.*does not answer", "flush")
	expect(1, `(?s)"health":"critical".*"waiting":1.*Warning: The webhook engine cannot be used`, "status", "--format=json")
	s.define(t, "HOOKQUEUE_URL", s.engineURL())
	expect(0, "^Success: Nothing is waiting", "flush")
	expect(0, `^\{"health":"good","waiting":0\}\s*$`, "status", "--format=json", "--fields=health,waiting")
	s.awaitWebhooks(t)

	require.JSONEq(t, `[{"type": "a.later", "state": "delivered"}, {"type": "", "state": "delivered"}]`,
		expect(0, "", "list", "CLI", "--fields=type,state", "--format=json"))
	expect(0, `^0\s*$`, "list", "cli", "--status=failed", "--format=count")
	expect(1, "^Error: --limit must be a whole number", "list", "--limit=many")
	expect(1, "^Error: The search is not UTF-8", "list", "Jos\xe9")
	id := strings.TrimSpace(expect(0, `^\d+\s*$`, "list", "--endpoint=1", "--limit=1", "--format=ids"))

	_, err := s.db.Exec("INSERT INTO wp_webhook_queue (url, payload, status, hookqueue_tenant) VALUES (?, '[\"by-sql\"]', 'failed', 'shop')", "a\x1b[2Jb")
	require.NoError(t, err)
	expect(0, `"url":"a \[2Jb"`, "list", "by-sql", "--fields=url", "--format=json")

	sent := s.receiver.Count()
	s.api.Call(t, http.StatusOK, "POST /v1/endpoints/1/pause", nil)
	expect(1, `^Warning: .*Its endpoint is paused.*\nWarning: #999999: .*no such webhook.*\nError: Retried 1 of 2`, "retry", id, "999999")
	s.api.Call(t, http.StatusOK, "POST /v1/endpoints/1/resume", nil)
	require.JSONEq(t, `{"by": "cli"}`, s.receiver.Await(t, sent+1)[sent].Payload)
	s.awaitWebhooks(t)
	expect(0, `^Success: Retried 1 of 1.\n$`, "retry", id)
}
