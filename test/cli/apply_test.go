package cli_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/shared/wire"
	"github.com/hookqueue/hookqueue/test/rig"
)

func (sh shell) apply(file string, flags ...string) string {
	sh.t.Helper()
	return sh.piping(file).ok(append([]string{"endpoint", "apply", "-"}, flags...)...)
}

func (sh shell) endpointNames() (names []string) {
	sh.t.Helper()
	for _, e := range answer[wire.Page[wire.Endpoint]](sh, "endpoint", "list").Items {
		names = append(names, e.Name)
	}
	return names
}

func TestTheManualsFileMakesEndpointsThatDeliverAndASecondApplyChangesNothing(t *testing.T) {
	sh, receiver := serving(t).with(settings{"$CRM_KEY": "hush"}), rig.NewReceiver(t)
	manual, err := os.ReadFile("../../docs/endpoint-files.md")
	require.NoError(t, err)
	file := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindStringSubmatch(string(manual))[1]
	file = regexp.MustCompile(`https://\w+.example.com`).ReplaceAllString(file, receiver.URL)

	planned := sh.apply(file, "--dry-run")
	require.Contains(t, planned, "create crm\n  event_types: [\"user.*\"]\n  headers: \"********\"\n")
	require.Contains(t, planned, "Nothing was changed: 2 to create")
	require.Empty(t, sh.endpointNames())

	require.Contains(t, sh.apply(file), "2 created")
	require.Equal(t, "0 created, 0 updated, 0 deleted, 2 unchanged.\n", sh.apply(file))

	sh.ok("send", "--event-type", "user.created", "--data", "{}")
	require.Equal(t, "hush", receiver.Next(t).Header.Get("X-Key"))
	sh.ok("send", "--event-type", "post.published", "--data", `{"data": {"id": 7, "post_type": "product"}}`)
	require.Equal(t, "/in/7", receiver.Next(t).URL.Path)
}

func TestApplyUndoesOtherChangesRotatesASecretAndPrunesOnlyNamedEndpoints(t *testing.T) {
	sh, url := serving(t), rig.NewReceiver(t).URL
	sh.ok("endpoint", "create", "--url", url, "--name", "crm", "--method", "PUT", "--header", "X-Key: old", "--filter", `{"a": 1}`)
	sh.ok("endpoint", "create", "--url", url, "--name", "gone")
	sh.ok("endpoint", "create", "--url", url)
	sh.ok("endpoint", "pause", "1")
	file := "endpoints:\n- {name: crm, url: '" + url + "', headers: {X-Key: new}, rate_limit: 5, secret: " + rig.Secret + "}"

	require.Equal(t, `update crm
  filter: {"a":1} -> (default)
  headers: a masked value changes
  method: "PUT" -> (default)
  rate_limit: (default) -> 5
  secret: a masked value changes
0 created, 1 updated, 0 deleted, 0 unchanged.
`, sh.apply(file))
	got := answer[wire.Endpoint](sh, "endpoint", "show", "1", "--reveal")
	require.Equal(t, []any{"POST", "new", rig.Secret, "paused"}, []any{got.Method, got.Headers["X-Key"], got.Secret, string(got.Status)})

	require.Contains(t, sh.apply(strings.Replace(file, rig.Secret, "'********'", 1)), "1 unchanged")
	require.Contains(t, sh.apply(file, "--prune", "--dry-run"), "delete gone\n")
	require.Equal(t, []string{"crm", "gone", ""}, sh.endpointNames())
	require.Equal(t, "delete gone\n0 created, 0 updated, 1 deleted, 1 unchanged.\n", sh.apply(file, "--prune"))
	require.Equal(t, []string{"crm", ""}, sh.endpointNames())
}

func TestABadFileChangesNothingAndNamesItsLine(t *testing.T) {
	sh, url := serving(t), rig.NewReceiver(t).URL
	sh.ok("endpoint", "create", "--url", url, "--name", "old")
	good := "endpoints:\n- name: first\n  url: " + url + "\n"
	second := good + "- name: second\n  url: " + url + "\n"
	for file, want := range map[string]string{
		good + "- name: second\n":                               "line 4: url is required",
		good + "- url: " + url + "\n":                           "line 4: name is required",
		good + "- url: " + url + "\n  name: first\n":            "line 5: name is used by an earlier endpoint",
		good + "- name: b\n  url: " + url + "?k=********\n":     "line 5: url has a masked part",
		second + "  evnt_types: [a]\n":                          "line 6: evnt_types is not a known field",
		second + "  rate_limit: fast\n":                         "line 6: rate_limit has text where a number belongs",
		second + "  secret: short\n":                            "line 6: secret ",
		second + "  script: 'function handler( {'\n":            "line 6: script does not compile",
		second + "  headers: {X-Key: '********'}\n":             "line 6: headers has a masked value",
		second + "  signature:\n    secret: a\n    scheme: md5": "line 8: signature.scheme ",
	} {
		sh.fails(1, "bad.yml: "+want, "endpoint", "apply", sh.file("bad.yml", file), "--prune")
	}
	require.Equal(t, []string{"old"}, sh.endpointNames())
}

func TestAnExportHoldsNoSecretAndAppliesWithNoChange(t *testing.T) {
	sh, url := serving(t), rig.NewReceiver(t).URL
	secret := sh.file("secret", "hush")
	sh.ok("endpoint", "create", "--url", url+"/in?key=hush", "--name", "crm", "--description", "costs ${price}", "--header", "X-Key: hush",
		"--filter", `{"id": 9007199254740993, "total": {"$gte": 1.50}}`, "--retry-delays", "500ms,1d", "--tls-legacy",
		"--script-file", sh.file("crm.js", "function handler(w) {\n  return w // hush ${id}\n}\n"),
		"--oauth2-token-url", url+"?a=hush", "--oauth2-client-id", "007", "--oauth2-client-secret-file", secret, "--oauth2-param", "a=hush",
		"--signature-scheme", "github", "--signature-secret-file", secret)
	sh.ok("endpoint", "create", "--url", url+"/hush", "--name", "chat", "--format", "slack")
	sh.ok("endpoint", "create", "--url", url)
	const noChange = "0 created, 0 updated, 0 deleted, 2 unchanged.\n"

	file, warning := sh.exits(0, "endpoint", "export")
	require.NotRegexp(t, "hush|whsec", file)
	require.Contains(t, warning, "Endpoint 3 has no name")
	require.Equal(t, noChange, sh.apply(file, "--prune"))
	require.Equal(t, noChange, sh.apply(sh.ok("endpoint", "export", "--json")))

	withScripts := sh.ok("endpoint", "export", "--scripts")
	require.Equal(t, 1, strings.Count(withScripts, "hush"))
	require.Equal(t, noChange, sh.apply(withScripts))

	sh.piping(strings.Replace(file, "format: slack", "format: json", 1)).fails(1, "the format has changed", "endpoint", "apply", "-")

	moved := sh.with(settings{"$ENDPOINT_CHAT_URL": url + "/new-hush"}).apply(file)
	require.Equal(t, "update chat\n  url: a masked value changes\n0 created, 1 updated, 0 deleted, 1 unchanged.\n", moved)
}

func TestApplyPrintsNoValueThatCameFromTheEnvironment(t *testing.T) {
	sh := serving(t).with(settings{"$TOKEN": "hush"})
	file := "endpoints:\n- name: bot\n  url: " + rig.NewReceiver(t).URL + "/bot${TOKEN}/send\n"

	require.Contains(t, sh.apply(file, "--dry-run"), "create bot\n  url: \"********\"\n")
	require.NotContains(t, sh.apply(file, "--json"), "hush")
	require.Contains(t, sh.with(settings{"$TOKEN": "new"}).apply(file), "url: a masked value changes\n")
}
