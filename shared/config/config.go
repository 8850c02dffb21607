// Package config reads the HOOKQUEUE_ settings.
package config

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/mail"
	"net/url"
	"time"

	"github.com/go-sql-driver/mysql"
	"github.com/kelseyhightower/envconfig"
	"github.com/sirupsen/logrus"

	"github.com/hookqueue/hookqueue/shared/egress"
	"github.com/hookqueue/hookqueue/shared/retry"
)

// Config is the settings, checked.
type Config struct {
	MySQL                  *mysql.Config // nil for the embedded store
	AMQPURLs               []string      // none for the in-process transport
	DataDir                string
	TablePrefix            string
	QueuePrefix            string
	Listen                 string
	MonitorListen          string
	URL                    string   // of the API, for its clients
	PublicURL              string   // of the dashboard, for links
	PortalOrigins          []string // that may frame the portal
	ManagementURL          string
	APIToken               string
	SigningSecret          string
	EncryptionKey          string
	RootCAs                *x509.CertPool // nil for the system's
	RetryDelays            retry.Schedule
	Timeout                time.Duration
	Lease                  time.Duration
	PollInterval           time.Duration
	Retention              time.Duration // zero keeps for ever
	Concurrency            int
	DestinationConcurrency int
	AllowNetworks          egress.Guard
	DefaultHeaders         map[string]string // for webhooks to bare URLs
	Proxy                  *url.URL          // nil for none; it has a port, and may have a password
	NoProxy                egress.Bypass
	SMTP                   *SMTP // nil for no e-mail
	AlertEmail             []*mail.Address
	AlertFrom              *mail.Address
	AlertWait              time.Duration
	MaxPayload             int
	LogLevel               logrus.Level
	LogFormat              string
}

// settings is the environment as text. Parsing is ours, since envconfig's errors print the value, secret or not.
type settings struct {
	DatabaseURL            string `split_words:"true"`
	DatabaseURLFile        string `split_words:"true"`
	AmqpURL                string `split_words:"true"`
	AmqpURLFile            string `split_words:"true"`
	APIToken               string `split_words:"true"`
	APITokenFile           string `split_words:"true"`
	SigningSecret          string `split_words:"true"`
	SigningSecretFile      string `split_words:"true"`
	EncryptionKey          string `split_words:"true"`
	EncryptionKeyFile      string `split_words:"true"`
	CAFile                 string `split_words:"true"`
	DataDir                string `split_words:"true"`
	TablePrefix            string `split_words:"true" default:"wp_"`
	QueuePrefix            string `split_words:"true"`
	Listen                 string
	MonitorListen          string `split_words:"true"`
	URL                    string
	PublicURL              string `split_words:"true"`
	PortalOrigins          string `split_words:"true"`
	AmqpManagementURL      string `split_words:"true"`
	RetryDelays            string `split_words:"true"`
	Timeout                string
	Lease                  string
	PollInterval           string `split_words:"true"`
	Retention              string
	Concurrency            string
	DestinationConcurrency string `split_words:"true"`
	AllowNetworks          string `split_words:"true"`
	DefaultHeaders         string `split_words:"true"`
	DefaultHeadersFile     string `split_words:"true"`
	Proxy                  string
	ProxyFile              string `split_words:"true"`
	NoProxy                string `split_words:"true"`
	SmtpURL                string `split_words:"true"` //nolint:revive // So that envconfig finds two words.
	SmtpURLFile            string `split_words:"true"` //nolint:revive // The same.
	AlertEmail             string `split_words:"true"`
	AlertFrom              string `split_words:"true"`
	AlertWait              string `split_words:"true"`
	MaxPayload             string `split_words:"true"`
	LogLevel               string `split_words:"true"`
	LogFormat              string `split_words:"true"`
}

// Error is a wrong setting: the one kind of failure that waiting cannot cure.
type Error struct {
	Setting string // without the prefix
	Problem error
}

func (e *Error) Error() string { return fmt.Sprintf("%s%s %v", prefix, e.Setting, e.Problem) }

// Load reads the environment, and reports every wrong or unknown setting at once.
func Load() (Config, error) {
	var env settings
	if err := envconfig.Process("hookqueue", &env); err != nil {
		return Config{}, err
	}
	cfg, err := env.parse()
	return cfg, errors.Join(checkNames(), err)
}

func (env settings) parse() (Config, error) {
	var p parser
	cfg := Config{
		MySQL:                  readSecret(&p, "DATABASE_URL", env.DatabaseURL, env.DatabaseURLFile, database),
		AMQPURLs:               readSecret(&p, "AMQP_URL", env.AmqpURL, env.AmqpURLFile, brokers),
		APIToken:               readSecret(&p, "API_TOKEN", env.APIToken, env.APITokenFile, token),
		SigningSecret:          readSecret(&p, "SIGNING_SECRET", env.SigningSecret, env.SigningSecretFile, signingSecret),
		EncryptionKey:          readSecret(&p, "ENCRYPTION_KEY", env.EncryptionKey, env.EncryptionKeyFile, encryptionKey),
		RootCAs:                read(&p, "CA_FILE", env.CAFile, "", certificates),
		DataDir:                read(&p, "DATA_DIR", env.DataDir, "./hookqueue-data", text),
		TablePrefix:            read(&p, "TABLE_PREFIX", env.TablePrefix, "", tablePrefix),
		QueuePrefix:            read(&p, "QUEUE_PREFIX", env.QueuePrefix, "webhooks", queuePrefix),
		Listen:                 read(&p, "LISTEN", env.Listen, "127.0.0.1:8080", address),
		MonitorListen:          read(&p, "MONITOR_LISTEN", env.MonitorListen, "", address),
		URL:                    read(&p, "URL", env.URL, "", webAddress),
		PublicURL:              read(&p, "PUBLIC_URL", env.PublicURL, "", webAddress),
		PortalOrigins:          read(&p, "PORTAL_ORIGINS", env.PortalOrigins, "", origins),
		ManagementURL:          read(&p, "AMQP_MANAGEMENT_URL", env.AmqpManagementURL, "", webAddress),
		RetryDelays:            read(&p, "RETRY_DELAYS", env.RetryDelays, "2m,4m,8m,16m,32m,64m,128m,256m,512m,1024m,2048m", schedule),
		Timeout:                read(&p, "TIMEOUT", env.Timeout, "15s", atLeast(10*time.Millisecond)),
		Lease:                  read(&p, "LEASE", env.Lease, "60s", atLeast(3*time.Second)),
		PollInterval:           read(&p, "POLL_INTERVAL", env.PollInterval, "200ms", pollInterval),
		Retention:              read(&p, "RETENTION", env.Retention, "", retention),
		Concurrency:            read(&p, "CONCURRENCY", env.Concurrency, "512", count),
		DestinationConcurrency: read(&p, "DESTINATION_CONCURRENCY", env.DestinationConcurrency, "64", count),
		AllowNetworks:          read(&p, "ALLOW_NETWORKS", env.AllowNetworks, "", networks),
		DefaultHeaders:         readSecret(&p, "DEFAULT_HEADERS", env.DefaultHeaders, env.DefaultHeadersFile, headers),
		Proxy:                  readSecret(&p, "PROXY", env.Proxy, env.ProxyFile, proxy),
		NoProxy:                read(&p, "NO_PROXY", env.NoProxy, "", bypass),
		SMTP:                   readSecret(&p, "SMTP_URL", env.SmtpURL, env.SmtpURLFile, smtpServer),
		AlertEmail:             read(&p, "ALERT_EMAIL", env.AlertEmail, "", mailboxes),
		AlertFrom:              read(&p, "ALERT_FROM", env.AlertFrom, "", mailbox),
		AlertWait:              read(&p, "ALERT_WAIT", env.AlertWait, "30s", atLeast(100*time.Millisecond)),
		MaxPayload:             read(&p, "MAX_PAYLOAD", env.MaxPayload, "4MiB", size),
		LogLevel:               read(&p, "LOG_LEVEL", env.LogLevel, "info", logLevel),
		LogFormat:              read(&p, "LOG_FORMAT", env.LogFormat, "", matching(`^(?i:text|json)$`, "text or json")),
	}
	if cfg.MySQL != nil && cfg.MySQL.TLS != nil && cfg.MySQL.TLS.RootCAs == nil {
		cfg.MySQL.TLS.RootCAs = cfg.RootCAs
	}
	p.completeMail(&cfg)
	return cfg, errors.Join(p.problems...)
}

// TLS is the client configuration for receivers and the broker.
func (c Config) TLS() *tls.Config {
	return &tls.Config{RootCAs: c.RootCAs, MinVersion: tls.VersionTLS12}
}

// Policy is the rules for a destination that has none of its own.
func (c Config) Policy() retry.Policy {
	return retry.Policy{
		Timeout: c.Timeout, Schedule: c.RetryDelays,
		DisableAfter: c.RetryDelays.Total(), LongestQuiet: c.RetryDelays.Longest(),
	}
}
