package rig

import (
	"crypto/rand"
	"database/sql"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	_ "modernc.org/sqlite" // Opens the embedded store.
)

// The token and the signing secret of every Site.
const (
	Token  = "token-of-the-test-administrator-0123456789"
	Secret = "whsec_c2lnbmluZyBzZWNyZXQgb2YgdGhlIHRlc3Qgc2l0ZSE="
)

// A Stack is the servers under an engine. With no MySQL the store is embedded; with no Rabbit, the transport.
type Stack struct {
	MySQL  *MySQL
	Rabbit *Rabbit
}

// Settings makes a new database and queue prefix, and gives the settings that use them, with dir as DATA_DIR.
func (s Stack) Settings(dir string) (settings Settings, database string, err error) {
	settings = Settings{"DATA_DIR": dir, "API_TOKEN": Token, "SIGNING_SECRET": Secret, "ALLOW_NETWORKS": "127.0.0.1/32"}
	if s.Rabbit != nil {
		settings["AMQP_URL"] = s.Rabbit.URL()
		settings["QUEUE_PREFIX"] = "q" + strings.ToLower(rand.Text()[:8])
	}
	if s.MySQL != nil {
		database, err = s.MySQL.CreateDatabase()
		settings["DATABASE_URL"] = s.MySQL.URL(database)
	}
	return settings, database, err
}

// A Site is one test's installation: its own database and queues on a stack.
type Site struct {
	Stack
	// Settings go to every process that the site starts.
	Settings Settings
	Database string
	DB       *sql.DB
}

// NewSite prepares a site, with no tables yet, and starts nothing.
func NewSite(t testing.TB, stack Stack, more ...Settings) *Site {
	t.Helper()
	settings, database, err := stack.Settings(t.TempDir())
	require.NoError(t, err)
	s := &Site{Stack: stack, Settings: settings.With(more...), Database: database}
	if stack.MySQL != nil {
		s.DB, err = stack.MySQL.Open(database)
	} else {
		s.DB, err = sql.Open("sqlite", filepath.Join(s.Settings["DATA_DIR"], "hookqueue.db")+"?_pragma=busy_timeout(30000)")
	}
	require.NoError(t, err)
	t.Cleanup(func() { _ = s.DB.Close() })
	return s
}

// Spawn starts a role without waiting for it. It is killed when the test ends, and its log shown if the test failed.
func (s *Site) Spawn(t testing.TB, role string, more ...Settings) *Engine {
	t.Helper()
	engine, err := SpawnEngine(role, s.Settings.With(more...))
	require.NoError(t, err)
	t.Cleanup(func() {
		engine.Kill()
		if t.Failed() {
			t.Logf("log of %s %d:\n%s", role, engine.PID(), tail(engine.Log()))
		}
	})
	return engine
}

// Start starts a role and waits until it is ready. A consumer is ready only once a producer has made the tables.
func (s *Site) Start(t testing.TB, role string, more ...Settings) *Engine {
	t.Helper()
	engine := s.Spawn(t, role, more...)
	require.NoError(t, engine.AwaitReady())
	return engine
}

// Run runs a command to its end, and gives both of its streams and its exit code.
func (s *Site) Run(t testing.TB, more Settings, args ...string) (output string, code int) {
	t.Helper()
	cmd, err := Command(s.Settings.With(more), args...)
	require.NoError(t, err)
	cmd.Dir = t.TempDir()
	process, err := Spawn(cmd)
	require.NoError(t, err)
	defer process.Kill()
	code, err = process.Wait(Patience)
	require.NoError(t, err, tail(process.Log()))
	return process.Log(), code
}

// Queue gives the full name of the site's queue, such as "deliver" or "retry.1s".
func (s *Site) Queue(name string) string { return s.Settings["QUEUE_PREFIX"] + "." + name }
