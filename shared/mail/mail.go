// Package mail is all SMTP: it sends plain text to the addresses of HOOKQUEUE_ALERT_EMAIL.
package mail

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"strings"
	"time"

	gomail "github.com/wneessen/go-mail"

	"github.com/hookqueue/hookqueue/shared/batch"
	"github.com/hookqueue/hookqueue/shared/config"
)

// Timeout bounds a whole conversation with the server.
const Timeout = 30 * time.Second

// Send says how many recipients the server accepted. Each gets a message of its own, so a wrong address stops no other.
func Send(ctx context.Context, cfg config.Config, subject, body string) (reached int, err error) {
	var messages []*gomail.Msg
	for _, to := range cfg.AlertEmail {
		m := gomail.NewMsg()
		m.FromMailAddress(cfg.AlertFrom)
		m.ToMailAddress(to)
		m.Subject(subject)
		m.SetGenHeader("Auto-Submitted", "auto-generated")
		m.SetBodyString(gomail.TypeTextPlain, body)
		messages = append(messages, m)
	}
	err = converse(ctx, cfg, messages...)
	return len(batch.Keep(messages, (*gomail.Msg).IsDelivered)), err
}

// Check connects and logs in, and sends nothing.
func Check(ctx context.Context, cfg config.Config) error { return converse(ctx, cfg) }

func converse(ctx context.Context, cfg config.Config, messages ...*gomail.Msg) error {
	ctx, hangUp := context.WithTimeout(ctx, Timeout)
	defer hangUp()
	client, err := gomail.NewClient(cfg.SMTP.Host, options(ctx, cfg)...)
	if err == nil {
		err = client.DialAndSendWithContext(ctx, messages...)
	}
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return errors.New("the mail server did not answer in time")
	case cfg.SMTP.Password != "": // A server may quote what it refuses.
		return errors.New(strings.ReplaceAll(err.Error(), cfg.SMTP.Password, "xxxxx"))
	default:
		return err
	}
}

func options(conversation context.Context, cfg config.Config) []gomail.Option {
	server, secure := cfg.SMTP, cfg.TLS()
	secure.ServerName = server.Host
	// The library obeys a context only while it dials, and leaves the connection open after an error.
	dial := func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(ctx, network, address)
		if err != nil {
			return nil, err
		}
		context.AfterFunc(conversation, func() { _ = conn.Close() })
		if server.Security == config.ImplicitTLS {
			return tls.Client(conn, secure), nil
		}
		return conn, nil
	}
	policy := map[config.MailSecurity]gomail.TLSPolicy{
		config.StartTLS:    gomail.TLSMandatory,
		config.ImplicitTLS: gomail.TLSOpportunistic, // With this, the library finds that the connection is safe for a password.
		config.NoTLS:       gomail.NoTLS,
	}[server.Security]
	all := []gomail.Option{
		gomail.WithPort(server.Port), gomail.WithTimeout(Timeout), gomail.WithDialContextFunc(dial),
		gomail.WithTLSConfig(secure), gomail.WithTLSPolicy(policy),
	}
	if server.User != "" {
		all = append(all, gomail.WithSMTPAuth(gomail.SMTPAuthAutoDiscover),
			gomail.WithUsername(server.User), gomail.WithPassword(server.Password))
	}
	return all
}
