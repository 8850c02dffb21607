package behaviour_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
)

type (
	object   = rig.JSON
	settings = rig.Settings
)

// A site is an installation together with its processes. Its Client speaks to the first of them.
type site struct {
	*rig.Site
	rig.Client
	stack   string
	engines []*rig.Engine
}

// newSite retries after an hour, so a test sees no retry unless it sets delays of its own.
func newSite(t *testing.T, stack string) *site {
	return &site{Site: rig.NewSite(t, servers(t, stack), settings{"RETRY_DELAYS": "1h", "$TZ": engineZone}), stack: stack}
}

// start runs the fewest processes that the stack is meant for.
func (s *site) start(t *testing.T, more ...settings) *site {
	t.Helper()
	if s.Rabbit == nil {
		return s.startRoles(t, []string{"serve"}, more...)
	}
	return s.startRoles(t, []string{"producer", "consumer"}, more...)
}

// startCluster runs as many processes side by side as the stack allows.
func (s *site) startCluster(t *testing.T, more ...settings) *site {
	t.Helper()
	switch s.stack {
	case embedded:
		return s.start(t, more...)
	case mariadb:
		return s.startRoles(t, []string{"serve", "serve"}, more...)
	default:
		return s.startRoles(t, []string{"producer", "producer", "consumer", "consumer", "consumer"}, more...)
	}
}

func (s *site) startRoles(t *testing.T, roles []string, more ...settings) *site {
	t.Helper()
	for _, role := range roles {
		s.engines = append(s.engines, s.Spawn(t, role, more...))
	}
	for _, engine := range s.engines {
		require.NoError(t, engine.AwaitReady())
	}
	s.Client = s.engines[0].Client
	return s
}

func (s *site) stop(t *testing.T) {
	t.Helper()
	for _, engine := range s.engines {
		require.NoError(t, engine.Stop())
	}
	s.engines = nil
}

func (s *site) kill() {
	for _, engine := range s.engines {
		engine.Kill()
	}
	s.engines = nil
}

func (s *site) migrate(t *testing.T) {
	t.Helper()
	output, code := s.Run(t, nil, "migrate")
	require.Zero(t, code, output)
}

func (s *site) logs() string {
	var all strings.Builder
	for _, engine := range s.engines {
		all.WriteString(engine.Log())
	}
	return all.String()
}

// settle lets a test say that something was not sent: two rows, inserted later and one after
// the other, have gone the whole way, so whatever was free to go before them has had its turn.
func (s *site) settle(t *testing.T) {
	t.Helper()
	receiver := rig.NewReceiver(t)
	for range 2 {
		s.Insert(t, receiver.URL, "{}")
		s.AwaitCount(t, 1, "url = ? AND status = 'completed'", receiver.URL)
		// By id, since a scan would wait for any row that a test holds uncommitted.
		s.Exec(t, "DELETE FROM wp_webhook_queue WHERE id = ?", s.Int(t, "SELECT id FROM wp_webhook_queue WHERE url = ?", receiver.URL))
	}
}

// insertMany adds n rows for each URL, in that order and in one statement, with the payloads {"n":0} and up.
func (s *site) insertMany(t *testing.T, n int, urls ...string) {
	t.Helper()
	var rows []string
	for _, url := range urls {
		for i := range n {
			rows = append(rows, fmt.Sprintf(`('%s', '{"n":%d}')`, url, i))
		}
	}
	s.Exec(t, "INSERT INTO wp_webhook_queue (url, payload) VALUES "+strings.Join(rows, ","))
}

// in is SQL for a time that many seconds from now, by the database's clock.
func (s *site) in(seconds int) string {
	if s.MySQL == nil {
		return fmt.Sprintf("datetime('now', '%d seconds')", seconds)
	}
	return fmt.Sprintf("NOW() + INTERVAL %d SECOND", seconds)
}

func (s *site) awaitCompleted(t *testing.T, n int) {
	t.Helper()
	s.AwaitCount(t, n, "status = 'completed'")
}
