package behaviour_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
)

func TestWithNothingSetServeRunsAndSaysHowToUseIt(t *testing.T) {
	t.Parallel()
	dir, address := t.TempDir(), rig.FreeAddr()
	serve := func() (log, token string) {
		cmd, err := rig.Command(settings{"LISTEN": address}, "serve")
		require.NoError(t, err)
		cmd.Dir = dir
		process, err := rig.Spawn(cmd)
		require.NoError(t, err)
		defer process.Kill()
		api := &rig.Engine{Process: process, Client: rig.Client{URL: "http://" + address}}
		require.NoError(t, api.AwaitReady())

		file := filepath.Join(dir, "hookqueue-data", "api-token")
		content, err := os.ReadFile(file)
		require.NoError(t, err)
		info, err := os.Stat(file)
		require.NoError(t, err)
		require.Equal(t, os.FileMode(0o600), info.Mode())
		api.Call(t, http.StatusUnauthorized, "GET /v1/webhooks", nil)
		api.Token = strings.TrimSpace(string(content))
		api.Call(t, http.StatusOK, "GET /v1/webhooks", nil)
		require.NoError(t, process.Stop())
		return process.Log(), api.Token
	}

	log, token := serve()
	for _, want := range []string{address, "hookqueue-data/api-token", "curl"} {
		require.Contains(t, log, want)
	}
	require.NotContains(t, log, token)
	_, again := serve()
	require.Equal(t, token, again)
}

func TestAWrongSettingStopsTheStartAndIsNamed(t *testing.T) {
	t.Parallel()
	s, unused := newSite(t, embedded), rig.FreeAddr()
	s.Settings["LISTEN"] = rig.FreeAddr()
	for name, values := range map[string][]string{
		"RETRY_DELAY":             {"1s"},
		"DATABSE_URL":             {"mysql://root:hush@" + unused + "/wp"},
		"DATABASE_URL":            {"postgres://root:hush@" + unused + "/wp", "mysql://root:hush@" + unused, "mysql://root:hush%@" + unused + ":x/wp"},
		"DATABASE_URL_FILE":       {filepath.Join(t.TempDir(), "absent")},
		"AMQP_URL":                {"http://guest:hush@" + unused, "amqp://guest:hush%@" + unused + ":x"},
		"API_TOKEN_FILE":          {writeFile(t, "set twice")},
		"SIGNING_SECRET":          {"hush", "whsec_hush"},
		"ENCRYPTION_KEY":          {"hush"},
		"CA_FILE":                 {writeFile(t, "no certificate")},
		"TABLE_PREFIX":            {"wp`; --"},
		"RETRY_DELAYS":            {"soon", "5", "10ms", "-1s", strings.Repeat("1s,", 100) + "1s"},
		"TIMEOUT":                 {"15", "0s"},
		"LEASE":                   {"1s"},
		"CONCURRENCY":             {"0", "many"},
		"DESTINATION_CONCURRENCY": {"-1"},
		"ALLOW_NETWORKS":          {"everything", "127.0.0.1/40"},
		"MAX_PAYLOAD":             {"large"},
		"RETENTION":               {"old"},
		"LOG_LEVEL":               {"loud"},
		"LOG_FORMAT":              {"xml"},
		"LISTEN":                  {"127.0.0.1", strings.TrimPrefix(rig.NewReceiver(t).URL, "http://")},
	} {
		for _, value := range values {
			t.Run(name, func(t *testing.T) {
				output, code := s.Run(t, settings{name: value}, "serve")
				require.NotZero(t, code, value)
				require.Contains(t, output, "HOOKQUEUE_"+name, value)
				require.NotContains(t, output, "hush")
			})
		}
	}

	output, _ := s.Run(t, settings{"DATABSE_URL": "x"}, "serve")
	require.Contains(t, output, "HOOKQUEUE_DATABASE_URL", "the cure for a misspelt name is the right one")
	for _, role := range []string{"producer", "consumer"} {
		output, code := s.Run(t, settings{"DATABASE_URL": "mysql://root@" + unused + "/wp"}, role)
		require.NotZero(t, code)
		require.Contains(t, output, "HOOKQUEUE_AMQP_URL")
	}
}

func TestVariablesWithoutThePrefixAreNotSettings(t *testing.T) {
	s := anywhere(t).start(t, settings{"$TIMEOUT": "never", "$DATABASE_URL": "another program's", "$LOG_LEVEL": "loud"})

	s.AwaitWebhook(t, s.send(t, rig.NewReceiver(t).URL), "completed", 1)
}

func TestAProducerIsReadyAndAcceptsWithNoBroker(t *testing.T) {
	on(t, brokers, func(t *testing.T, s *site) {
		id := s.startRoles(t, []string{"producer"}, settings{"AMQP_URL": "amqp://" + rig.FreeAddr() + "/"}).send(t, rig.NewReceiver(t).URL)
		s.stop(t)

		s.start(t, settings{"LEASE": "3s"}).AwaitWebhook(t, id, "completed", 1)
	})
}

func TestHealthcheckSaysWhetherTheProcessIsReady(t *testing.T) {
	s := anywhere(t).start(t)
	running := s.engines[0].Settings

	for _, probe := range []settings{running, running.With(settings{"MONITOR_LISTEN": ""})} {
		output, code := s.Run(t, probe, "healthcheck")
		require.Zero(t, code, output)
	}
	s.stop(t)
	_, code := s.Run(t, running, "healthcheck")
	require.NotZero(t, code)
}

func TestABrokerThatRefusesTheLoginStopsTheStart(t *testing.T) {
	on(t, brokers, func(t *testing.T, s *site) {
		broker := strings.TrimSuffix(s.Rabbit.URL(), "/")
		_, address, _ := strings.Cut(broker, "@")
		for _, wrong := range []string{broker + "/no-such-vhost", "amqp://nobody:hush@" + address} {
			output, code := s.Run(t, settings{"AMQP_URL": wrong, "LISTEN": rig.FreeAddr()}, "serve")
			require.NotZero(t, code)
			require.Contains(t, output, "HOOKQUEUE_AMQP_URL")
			require.NotContains(t, output, "hush")
		}
	})
}
