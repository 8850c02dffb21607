// Package cli_test runs the commands of the built binary, as a person or a script does.
package cli_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
)

type settings = rig.Settings

// Each server starts when a test first needs it.
var (
	options = []string{"--default-time-zone=-03:00", "--max-allowed-packet=16M"}
	mariaDB = shared(func() (*rig.MySQL, error) { return rig.StartMariaDB(options...) })
	mySQL   = shared(func() (*rig.MySQL, error) { return rig.StartMySQL(options...) })
	rabbit  = shared(func() (*rig.Rabbit, error) { return rig.StartRabbit(rig.Rabbit3) })
	started = make(chan interface{ Close() }, 3)
)

func TestMain(m *testing.M) {
	_ = flag.Set("test.parallel", "8") // The tests mostly wait.
	if _, err := rig.Binary(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	m.Run()
	close(started)
	for server := range started {
		server.Close()
	}
}

func shared[S interface{ Close() }](start func() (S, error)) func(*testing.T) S {
	once := sync.OnceValues(func() (S, error) {
		server, err := start()
		if err == nil {
			started <- server
		}
		return server, err
	})
	return func(t *testing.T) S {
		server, err := once()
		require.NoError(t, err)
		return server
	}
}

// A shell runs commands with a site's settings.
type shell struct {
	*rig.Site
	t     *testing.T
	api   rig.Client
	stdin string
}

// newShell has an address of its own for the engine, so that no command can reach another program's.
func newShell(t *testing.T, stack rig.Stack, more ...settings) shell {
	site := rig.NewSite(t, stack, settings{"LISTEN": rig.FreeAddr()}.With(more...))
	return shell{Site: site, t: t, api: rig.Client{URL: "http://" + site.Settings["LISTEN"], Token: rig.Token}}
}

// serving is a shell beside a running embedded engine.
func serving(t *testing.T, more ...settings) shell {
	t.Parallel()
	sh := newShell(t, rig.Stack{}, more...)
	sh.Start(t, "serve")
	return sh
}

func (sh shell) with(more settings) shell {
	site := *sh.Site
	site.Settings = site.Settings.With(more)
	sh.Site = &site
	return sh
}

func (sh shell) piping(stdin string) shell {
	sh.stdin = stdin
	return sh
}

// exits runs a command to its end, and requires the exit code.
func (sh shell) exits(want int, args ...string) (stdout, stderr string) {
	sh.t.Helper()
	cmd, err := rig.Command(sh.Settings, args...)
	require.NoError(sh.t, err)
	var out, errs strings.Builder
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = sh.t.TempDir(), strings.NewReader(sh.stdin), &out, &errs
	require.NoError(sh.t, cmd.Start())
	defer time.AfterFunc(rig.Patience, func() { _ = cmd.Process.Kill() }).Stop()
	_ = cmd.Wait()
	require.Equal(sh.t, want, cmd.ProcessState.ExitCode(), "hookqueue %q\n%.2000s\n%.2000s", args, &out, &errs)
	return out.String(), errs.String()
}

func (sh shell) ok(args ...string) string {
	sh.t.Helper()
	stdout, _ := sh.exits(0, args...)
	return stdout
}

func (sh shell) fails(code int, saying string, args ...string) {
	sh.t.Helper()
	_, stderr := sh.exits(code, args...)
	require.Contains(sh.t, stderr, saying)
}

// spawn starts a command that stays up, and waits until it has printed ready.
func (sh shell) spawn(ready string, args ...string) *rig.Process {
	sh.t.Helper()
	cmd, err := rig.Command(sh.Settings, args...)
	require.NoError(sh.t, err)
	process, err := rig.Spawn(cmd)
	require.NoError(sh.t, err)
	sh.t.Cleanup(process.Kill)
	awaitOutput(sh.t, process, ready)
	return process
}

func awaitOutput(t *testing.T, process *rig.Process, text string) {
	t.Helper()
	rig.Eventually(t, "it prints "+text, func() bool { return strings.Contains(process.Log(), text) || !process.Running() })
	require.Contains(t, process.Log(), text)
}

// answer runs a command with --json.
func answer[T any](sh shell, args ...string) T {
	sh.t.Helper()
	return decode[T](sh.t, sh.ok(append(args, "--json")...))
}

func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	require.NoError(t, json.Unmarshal([]byte(text), &value), "%.2000s", text)
	return value
}

func (sh shell) file(name, content string) string {
	path := filepath.Join(sh.t.TempDir(), name)
	require.NoError(sh.t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func (sh shell) send(url, payload string, flags ...string) int64 {
	sh.t.Helper()
	return answer[rig.Webhook](sh, append([]string{"send", "--url", url, "--data", payload}, flags...)...).ID
}

func (sh shell) found(filters ...string) (ids []int64) {
	sh.t.Helper()
	for _, w := range answer[struct{ Items []rig.Webhook }](sh, append([]string{"list"}, filters...)...).Items {
		ids = append(ids, w.ID)
	}
	return ids
}

func numbered(lines int) string {
	var text strings.Builder
	for n := range lines {
		fmt.Fprintf(&text, "{\"n\": %d}\n", n+1)
	}
	return text.String()
}
