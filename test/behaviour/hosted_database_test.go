package behaviour_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
)

// loginAs is the URL of the site's database for a user that createUser has made with the password hush.
func (s *site) loginAs(user, options string) settings {
	return settings{"DATABASE_URL": fmt.Sprintf("mysql://%s:hush@%s/%s?%s", user, s.MySQL.Addr, s.Database, options)}
}

func (s *site) requireStartRefused(t *testing.T, with settings, saying string) {
	t.Helper()
	output, code := s.Run(t, with.With(settings{"LISTEN": rig.FreeAddr()}), "serve")
	require.Equal(t, 2, code, output)
	require.Regexp(t, saying, output)
	require.NotContains(t, output, "hush")
}

// doctorSays asks the site's first process, or else an address where nothing listens.
func (s *site) doctorSays(t *testing.T, with settings) string {
	t.Helper()
	api := settings{"LISTEN": rig.FreeAddr()}
	if len(s.engines) > 0 {
		api["LISTEN"] = s.engines[0].Settings["LISTEN"]
	}
	output, _ := s.Run(t, api.With(with), "doctor")
	require.NotContains(t, output, "hush")
	return output
}

func awaitInLog(t *testing.T, engine *rig.Engine, text string) {
	t.Helper()
	rig.Eventually(t, "the log says "+text, func() bool { return strings.Contains(engine.Log(), text) })
}

func TestTheDatabaseURLOfAHostGetsTheTLSThatItAsksFor(t *testing.T) {
	on(t, everyMySQL, func(t *testing.T, s *site) {
		user, ca := s.createUser(t, "hush", "REQUIRE SSL"), "&ssl-ca="+url.QueryEscape(authority.caFile)
		s.start(t, s.loginAs(user, "ssl-mode=REQUIRED&reconnect=true&time_zone='%2B01:00'"))
		s.AwaitWebhook(t, s.send(t, rig.NewReceiver(t).URL), "completed", 1)
		works := func(with settings) {
			output, code := s.Run(t, with, "secret")
			require.Zero(t, code, output)
		}
		s.Settings["SIGNING_SECRET"] = "" // so that `secret` asks the database

		works(s.loginAs(user, "sslMode=preferred"))
		works(s.loginAs(user, "ssl-mode=VERIFY_IDENTITY"+ca))
		works(s.loginAs(user, "ssl-mode=VERIFY_CA").With(settings{"CA_FILE": authority.caFile}))
		s.requireStartRefused(t, s.loginAs(user, "ssl-mode=DISABLED"), "HOOKQUEUE_DATABASE_URL .*add ssl-mode=REQUIRED")
		s.requireStartRefused(t, s.loginAs(user, "ssl-mode=VERIFY_CA"), "unknown authority; put the server's CA certificate in ssl-ca")

		// The certificate names 127.0.0.1, and the socket is called localhost.
		otherName := fmt.Sprintf("root@unix(%s)/%s?ssl-mode=", s.Strings(t, "SELECT @@socket")[0], s.Database)
		works(settings{"DATABASE_URL": otherName + "VERIFY_CA" + ca})
		s.requireStartRefused(t, settings{"DATABASE_URL": otherName + "VERIFY_IDENTITY" + ca}, "wanted to match localhost")

		s.Exec(t, "ALTER USER "+user+"@'127.0.0.1' REQUIRE X509")
		s.requireStartRefused(t, s.loginAs(user, ca), "Access denied")
		works(s.loginAs(user, "ssl-cert="+authority.certFile+"&ssl-key="+authority.keyFile))
	})
}

func TestAnOptionThatTheDatabaseRefusesStopsTheStart(t *testing.T) {
	on(t, everyMySQL, func(t *testing.T, s *site) {
		user := s.createUser(t, "hush", "")
		for options, saying := range map[string]string{
			"connection_limit=5":        "Unknown system variable 'connection_limit'; correct or remove it",
			"time_zone='Nowhere'":       "Unknown or incorrect time zone",
			"time_zone=%2B00:00+hush":   "put its value in quotes",
			"max_connections=5":         "is a GLOBAL variable",
			"transaction_isolation=all": "HOOKQUEUE_DATABASE_URL has an option",
		} {
			s.requireStartRefused(t, s.loginAs(user, options), saying)
		}
	})
}

func TestALimitOfTheAccountIsNamedWithItsCure(t *testing.T) {
	on(t, everyMySQL, func(t *testing.T, s *site) {
		s.migrate(t)
		user := s.createUser(t, "hush", "")
		for limit, n := range map[string]int{
			"MAX_QUERIES_PER_HOUR": 50, "MAX_UPDATES_PER_HOUR": 1, "MAX_CONNECTIONS_PER_HOUR": 1,
		} {
			t.Run(limit, func(t *testing.T) {
				const alter = "ALTER USER %s@'127.0.0.1' WITH %s %d"
				s.Exec(t, fmt.Sprintf(alter, user, limit, n))
				defer s.Exec(t, fmt.Sprintf(alter, user, limit, 0))
				s.Insert(t, rig.NewReceiver(t).URL, "{}")

				awaitInLog(t, s.Spawn(t, "serve", s.loginAs(user, "")), "raise the account's "+limit)

				require.Regexp(t, `PROBLEM .*has exceeded .*\n +→ raise the account's `+limit, s.doctorSays(t, s.loginAs(user, "")))
			})
		}
	})
}

func TestTheServersDefaultsForASessionChangeNothing(t *testing.T) {
	onOwnServers(t, func(t *testing.T, s *site) {
		timeLimit := map[string]string{mariadb: "max_statement_time", rabbit4: "max_execution_time"}[s.stack]
		s.DB.SetMaxOpenConns(1) // The test keeps the session that it has before the change.
		login := s.loginAs(s.createUser(t, "hush", ""), "")
		s.Exec(t, "SET GLOBAL sql_safe_updates = 1, GLOBAL sql_select_limit = 1, GLOBAL max_join_size = 1, GLOBAL autocommit = 0, "+
			"GLOBAL completion_type = 'CHAIN', GLOBAL sql_auto_is_null = 1, GLOBAL unique_checks = 0, GLOBAL "+timeLimit+" = 9000")
		s.startRoles(t, []string{"serve"}, login)
		// These would do harm too seldom for a test to see.
		s.Exec(t, "CREATE TABLE seen (variables TEXT); CREATE TRIGGER look AFTER INSERT ON wp_webhook_attempts FOR EACH ROW "+
			"INSERT INTO seen VALUES (CONCAT_WS(' ', @@sql_auto_is_null + 0, @@unique_checks + 0, @@"+timeLimit+" > 0))")

		receiver := rig.NewReceiver(t)
		s.insertMany(t, 20, receiver.URL)
		s.send(t, receiver.URL)

		s.awaitCompleted(t, 21)
		require.Equal(t, []string{"0 1 0"}, s.Strings(t, "SELECT DISTINCT variables FROM seen"))
		require.Contains(t, s.doctorSays(t, login), "No problems")
		require.NotContains(t, s.logs(), "database unavailable")

		t.Run("but a read-only one is named with its cure", func(t *testing.T) {
			s.kill()
			readOnlyDefault := map[string]string{mariadb: "tx_read_only", rabbit4: "transaction_read_only"}[s.stack]
			for _, variable := range []string{"read_only", readOnlyDefault} {
				s.Exec(t, "SET GLOBAL "+variable+" = ON")
				const cure = "point HOOKQUEUE_DATABASE_URL at the primary, or turn the server's read-only mode off"
				awaitInLog(t, s.Spawn(t, "serve", login), cure)
				require.Regexp(t, `PROBLEM .*(?i:read.only).*\n +→ `+cure, s.doctorSays(t, login))
				s.Exec(t, "SET GLOBAL "+variable+" = OFF")
			}
		})
	})
}
