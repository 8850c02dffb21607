package config

import (
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/sirupsen/logrus"
	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/shared/egress"
	"github.com/hookqueue/hookqueue/shared/retry"
)

// load reads an environment that has only the given settings, each as NAME=value without the prefix.
func load(t *testing.T, variables ...string) (Config, error) {
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, prefix) {
			t.Setenv(name, "") // Restores it afterwards.
			require.NoError(t, os.Unsetenv(name))
		}
	}
	for _, variable := range variables {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(prefix+name, value)
	}
	return Load()
}

func mustLoad(t *testing.T, variables ...string) Config {
	cfg, err := load(t, variables...)
	require.NoError(t, err, variables)
	return cfg
}

func file(t *testing.T, content string) string {
	path := filepath.Join(t.TempDir(), "value")
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func TestDefaults(t *testing.T) {
	want := Config{
		DataDir: "./hookqueue-data", TablePrefix: "wp_", QueuePrefix: "webhooks", Listen: "127.0.0.1:8080", Timeout: 15 * time.Second,
		Lease: time.Minute, PollInterval: 200 * time.Millisecond,
		Concurrency: 512, DestinationConcurrency: 64, AlertWait: 30 * time.Second, MaxPayload: 4 << 20, LogLevel: logrus.InfoLevel,
	}
	for n := range 11 {
		want.RetryDelays = append(want.RetryDelays, 2*time.Minute<<n)
	}
	require.Equal(t, want, mustLoad(t))
	require.Equal(t, want, mustLoad(t, "LISTEN=", "TIMEOUT= ", `DATABASE_URL=""`, "API_TOKEN_FILE=", "RETENTION=0"))
}

func TestValuesAsPeopleTypeThem(t *testing.T) {
	cfg := mustLoad(t, `RETRY_DELAYS="100ms, 1m30s 2d,"`, "CONCURRENCY=8\r", "MAX_PAYLOAD=1 MB", "RETENTION='30d'", "LOG_LEVEL=WARN",
		"ALLOW_NETWORKS=127.0.0.1, 10.0.0.0/8,::1", "URL=https://example.com/queue/", "TABLE_PREFIX=")
	network := netip.MustParsePrefix
	require.Equal(t, retry.Schedule{100 * time.Millisecond, 90 * time.Second, 48 * time.Hour}, cfg.RetryDelays)
	require.Equal(t, 8, cfg.Concurrency)
	require.Equal(t, 1_000_000, cfg.MaxPayload)
	require.Equal(t, 720*time.Hour, cfg.Retention)
	require.Equal(t, logrus.WarnLevel, cfg.LogLevel)
	require.Equal(t, egress.Guard{network("127.0.0.1/32"), network("10.0.0.0/8"), network("::1/128")}, cfg.AllowNetworks)
	require.Equal(t, "https://example.com/queue", cfg.URL)
	require.Empty(t, cfg.TablePrefix)
}

var wrong = map[string]string{
	"TIMEOUT=15":                          "with a unit",
	"LEASE=2s":                            "3s or more",
	"RETENTION=-1h":                       "1s or more",
	"RETENTION=99999999d":                 "with a unit",
	"RETRY_DELAYS=,":                      "has 0 delays",
	"RETRY_DELAYS=1s,99ms":                `"99ms"`,
	"RETRY_DELAYS=366d":                   "at most 365d",
	"CONCURRENCY=0":                       "from 1 to",
	"MAX_PAYLOAD=65MiB":                   "64B to 64MiB",
	"LISTEN=8080":                         "a host and a port",
	"PORTAL_ORIGINS=*":                    "a scheme and a host",
	"PORTAL_ORIGINS=https://a.test/admin": "with no path",
	"ALLOW_NETWORKS=localhost":            "addresses or networks",
	"TABLE_PREFIX=wp-":                    "letters, digits and underscores",
	"QUEUE_PREFIX=my queue":               "letters, digits, dots",
	"LOG_LEVEL=loud":                      "debug, info",
	"LOG_FORMAT=xml":                      "text or json",
	"CA_FILE=absent.pem":                  "readable file",
	"CA_FILE=config.go":                   "holds no certificate",
	"URL=user:hunter2@host":               "must start with http",
	"API_TOKEN=Bearer hunter2":            "without spaces",
	"API_TOKEN_FILE=hunter2":              "readable file",
	"SIGNING_SECRET=hunter2":              "must be whsec_",
	"ENCRYPTION_KEY=hunter2":              "at least 32",
	"DATABSE_URL=hunter2":                 "did you mean HOOKQUEUE_DATABASE_URL?",
	"RETRY_DELAY=1s":                      "did you mean HOOKQUEUE_RETRY_DELAYS?",
	"ALLOWED_NETWORKS=10.0.0.1":           "did you mean HOOKQUEUE_ALLOW_NETWORKS?",
	"APITOKEN=hunter2":                    "did you mean HOOKQUEUE_API_TOKEN?",
	"timeout=5s":                          "did you mean HOOKQUEUE_TIMEOUT?",

	`DEFAULT_HEADERS=X-Key: hunter2`:                     "must be a JSON object",
	`DEFAULT_HEADERS={X-Key: hunter2}`:                   "single quotes",
	`DEFAULT_HEADERS=["X-Key: hunter2"]`:                 "must be a JSON object",
	`DEFAULT_HEADERS=null`:                               "must be a JSON object",
	`DEFAULT_HEADERS={"X-Key: hunter2": ""}`:             "letters, digits and hyphens",
	`DEFAULT_HEADERS={"X-Key": ["hunter2"]}`:             "double quotes",
	`DEFAULT_HEADERS={"X-Key": null}`:                    "double quotes",
	`DEFAULT_HEADERS={"X-Key": "hunter2\n"}`:             "line break",
	`DEFAULT_HEADERS={"Webhook-Id": "hunter2"}`:          "hookqueue controls",
	`DEFAULT_HEADERS={"X-Key": "hunter2", "x-key": "b"}`: "twice",

	"PROXY=https://u:hunter2@proxy":  "socks5://host:1080",
	"PROXY=u:hunter2@proxy:3128":     "http://user:password@",
	"PROXY=http://u:1#hunter2@proxy": "# as %23",
	"PROXY=http://u:hunter2@proxy:0": "http://user:password@",
	"NO_PROXY=a,http://u:hunter2@b":  "position 2",

	"RETRY_DELAYS=" + strings.Repeat("1s,", 101): "has 101 delays",

	"DATABASE_URL=postgres://u:hunter2@db/wp":           "mysql://user:password@",
	"DATABASE_URL=mysql://u:hunter2@db":                 "mysql://user:password@",
	"DATABASE_URL=mysql://u:hunter2%@db/wp":             "% as %25",
	"DATABASE_URL=mysql://u:1/hunter2@db/wp":            "/ as %2F",
	"DATABASE_URL=mysql://u:#hunter2@db/wp":             "# as %23",
	"DATABASE_URL=u:hunter2@db:3306/wp":                 "mysql://user:password@",
	"DATABASE_URL=mysql://u:hunter2@db/wp?strict=true":  "remove it",
	"AMQP_URL=u:hunter2@mq":                             "amqp://user:password@",
	"AMQP_URL=amqp://u:1/hunter2@mq":                    "/ as %2F",
	"AMQP_URL=amqp://u:hunter2@one:5672,two:5672/":      "several whole URLs",
	"AMQP_URL=amqp://u:hunter2@one,http://u:hunter2@mq": "several whole URLs",

	"DATABASE_URL=mysql://u@db/wp?ssl-mode=hunter2":              "give one of: DISABLED, PREFERRED, REQUIRED",
	"DATABASE_URL=mysql://u@db/wp?ssl":                           "give one of",
	"DATABASE_URL=mysql://u@db/wp?sslmod=REQUIRED":               "unknown option sslmod; ask for TLS with ssl-mode",
	"DATABASE_URL=mysql://u@db/wp?pool-size=5":                   "unknown option pool-size",
	"DATABASE_URL=mysql://u@db/wp?password=hunter2":              "write it before the host",
	"DATABASE_URL=mysql://u@db/wp?ssl-mode=REQUIRED;a=hunter2":   "join them with &",
	"DATABASE_URL=mysql://u@db/wp?tls=required":                  "give tls one of",
	"DATABASE_URL=mysql://u@db/wp?ssl-mode=REQUIRED&tls=false":   "keep one",
	"DATABASE_URL=mysql://u@db/wp?ssl-ca=absent.pem":             "ssl-ca, which must name a readable file",
	"DATABASE_URL=mysql://u@db/wp?sslcert=config.go":             "the server's CA certificate goes in ssl-ca",
	"DATABASE_URL=u:hunter2@tcp(db)/wp?ssl-ca=/etc/ca.pem":       "write / as %2F",
	"AMQP_URL=amqps://u:hunter2@mq/?cacertfile=absent.pem":       "cacertfile, which must name a readable file",
	"AMQP_URL=amqps://u:hunter2@mq/?cacertfile=config.go":        "holds no certificate",
	"AMQP_URL=amqps://u:hunter2@mq/?certfile=absent&keyfile=too": "certfile and keyfile to name readable PEM files",
	"AMQP_URL=amqp://u:hunter2@mq/?certfile=client.pem":          "write amqps://",
	"AMQP_URL=amqps://u:hunter2@mq/?auth_mechanism=hunter2":      "plain, amqplain or external",
}

func TestAProxyGetsItsSchemesPort(t *testing.T) {
	cfg := mustLoad(t, "PROXY=SOCKS5://u:p%40ss@proxy/", "NO_PROXY=.shop.test, 10.0.0.0/8")
	require.Equal(t, "socks5://u:p%40ss@proxy:1080", cfg.Proxy.String())
	require.True(t, cfg.NoProxy.Covers("10.1.2.3", 80))
}

func TestWrongSettingIsNamedWithItsCureAndNoSecret(t *testing.T) {
	for variable, cure := range wrong {
		_, err := load(t, variable)
		var problem *Error
		require.ErrorAs(t, err, &problem, variable)
		require.True(t, strings.HasPrefix(variable, problem.Setting+"="), err)
		require.ErrorContains(t, err, cure)
		require.NotContains(t, err.Error(), "hunter2")
	}
}

func TestAllProblemsAreReportedAtOnce(t *testing.T) {
	_, err := load(t, "LEESE=5s", "TIMEOUT=x", "CONCURRENCY=x")
	require.Regexp(t, `^HOOKQUEUE_LEESE .*\nHOOKQUEUE_TIMEOUT .*\nHOOKQUEUE_CONCURRENCY .*$`, err)
}

func TestVariablesOfThePluginAndKubernetesAreIgnored(t *testing.T) {
	require.Equal(t, mustLoad(t), mustLoad(t, "TOKEN=x", "SHARED_DATABASE=1", "SERVICE_HOST=x", "API_SERVICE_PORT=80", "PORT=tcp://x:80", "PORT_80_TCP_ADDR=x"))
	_, err := load(t, "PORT=8080")
	require.ErrorContains(t, err, "HOOKQUEUE_PORT is not a setting")
}

func FuzzSettings(f *testing.F) {
	for variable := range wrong {
		_, value, _ := strings.Cut(variable, "=")
		f.Add(value)
	}
	for _, value := range []string{"5", "90s", "4MiB", "::1 10.0.0.0/8", "mysql://u:p@db/wp?tls=true", "u:p@unix(/s)/wp", "amqp://a,amqps://b/v"} {
		f.Add(value)
	}
	f.Fuzz(func(t *testing.T, v string) {
		// No setting that names a file is among these.
		cfg, err := settings{
			DatabaseURL: v, AmqpURL: v, APIToken: v, SigningSecret: v, EncryptionKey: v, TablePrefix: v, QueuePrefix: v, Listen: v,
			URL: v, RetryDelays: v, Lease: v, PollInterval: v, Retention: v, Concurrency: v, AllowNetworks: v, MaxPayload: v, LogLevel: v, LogFormat: v,
		}.parse()
		var problem *Error
		if tidy(v) != "" {
			require.ErrorAs(t, err, &problem, "no value suits every setting")
		}
		require.Regexp(t, `^\w*$`, cfg.TablePrefix)
		require.True(t, cfg.Lease == 0 || cfg.Lease >= 3*time.Second)
		require.GreaterOrEqual(t, cfg.Retention, time.Duration(0))
		require.GreaterOrEqual(t, cfg.RetryDelays.Total(), time.Duration(len(cfg.RetryDelays))*100*time.Millisecond)

		_, err = settings{DatabaseURL: "mysql://u:" + v + "hunter2@db/wp", AmqpURL: "amqp://u:" + v + "hunter2@mq", APIToken: v + "hunter2"}.parse()
		if err != nil {
			require.NotContains(t, err.Error(), "hunter2")
		}
	})
}
