package cli_test

import (
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
)

func TestAWrongCommandLineExits2AndNamesTheFault(t *testing.T) {
	t.Parallel()
	sh := newShell(t, rig.Stack{})
	for command, want := range map[string]string{
		"lst":                         "list",
		"endpoint remove":             "remove",
		"endpoint create":             "url",
		"endpoint update 1":           "give a flag",
		"list --since yesterday":      "such as 30m",
		"list --status a --status b":  "only once",
		"list --payload user_id":      "path=value",
		"retry":                       "--status failed",
		"retry 1 --url x":             "--to",
		"show":                        "hookqueue show ID",
		"list Ana Silva":              `unexpected argument "Silva"`,
		"list 42 --value 43":          "only once",
		"list --status-code 5xx":      "such as 500",
		"list --csv --json":           "not both",
		"show 1 --attempt 2":          "needs --curl",
		"cancel":                      "--status pending",
		"cancel 1 --dry-run":          "filters",
		"retry 1 --skip-cancelled":    "filters",
		"send --url x {}":             "--data",
		"send --url x -d @a.json":     "without @",
		"demo --address nowhere":      "--address",
		"show msg_1":                  "not an id",
		"send --url x --event-type y": "event-type",
		"listen --status 99":          "200 to 599",
		"listen --secret password":    "whsec_",
		"definitions --user ops":      "standard input",
	} {
		sh.fails(2, want, strings.Fields(command)...)
	}
	for _, span := range []string{"", "7", "0d", "-1h", "1M", "a week"} {
		sh.fails(2, "such as 7d", "migrate", "--skip-older-than="+span)
	}
}

func TestAClientSaysWhyItCannotReachTheEngine(t *testing.T) {
	t.Parallel()
	sh, stranger := newShell(t, rig.Stack{}), rig.NewReceiver(t)
	sh.fails(3, "start `hookqueue serve`", "list")
	sh.piping("\n1\n").fails(3, "from line 2 on", "send", "--url", stranger.URL, "--lines")
	sh.with(settings{"API_TOKEN": ""}).fails(2, "HOOKQUEUE_API_TOKEN is not set", "list")

	misled := sh.with(settings{"URL": stranger.URL})
	for status, code := range map[int]int{http.StatusOK: 2, http.StatusFound: 2, http.StatusNotFound: 2, http.StatusBadGateway: 3} {
		stranger.Answer(func(w http.ResponseWriter, _ rig.Request) {
			w.Header().Set("Location", "/login")
			w.WriteHeader(status)
		})
		misled.fails(code, stranger.URL, "cancel", "1")
	}
	require.Equal(t, 4, stranger.Count(), "a redirect is not followed")
}

func TestBesideTheEngineNoTokenOrSecretNeedsToBeGiven(t *testing.T) {
	t.Parallel()
	sh := newShell(t, rig.Stack{}, settings{"API_TOKEN": "", "SIGNING_SECRET": "", "RETRY_DELAYS": "100ms"})
	sh.fails(1, "holds no store", "secret")
	address := rig.FreeAddr()
	listen := sh.spawn("stay unchecked", "listen", "--address", address, "--status", "503,200")
	require.Contains(t, listen.Log(), "HOOKQUEUE_ALLOW_NETWORKS=127.0.0.1 ")
	left, err := os.ReadDir(sh.Settings["DATA_DIR"])
	require.NoError(t, err)
	require.Empty(t, left)

	sh.Start(t, "serve")
	sh.send("http://"+address+"/hook", "{\"note\": \"bold\u009b1m\"}")

	awaitOutput(t, listen, "attempt 1  signature verified  → 503")
	awaitOutput(t, listen, "attempt 2  signature verified  → 200")
	require.Contains(t, listen.Log(), `"note": "bold\u009b1m"`)
	require.NoError(t, listen.Stop())
}

func TestListenTellsAWrongSignatureAndPrintsJSON(t *testing.T) {
	sh, address := serving(t), rig.FreeAddr()
	listen := sh.spawn("Then try", "listen", "--address", address, "--json", "--secret", "whsec_"+strings.Repeat("A", 32))

	sh.api.AwaitWebhook(t, sh.send("http://"+address+"/hook", awkward), "completed", 1)

	lines := strings.Split(strings.TrimSpace(listen.Log()), "\n")
	type arrival struct{ Path, Signature, Body string }
	require.Equal(t, arrival{"/hook", "wrong", awkward}, decode[arrival](t, lines[len(lines)-1]))
	sh.fails(1, "--address", "listen", "--address", address)
}
