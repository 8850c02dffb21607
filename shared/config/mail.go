package config

import (
	"cmp"
	"errors"
	"net/mail"
)

// SMTP is a mail server.
type SMTP struct {
	Host           string
	Port           int
	User, Password string
	Security       MailSecurity
}

// MailSecurity is how the connection to a mail server is encrypted.
type MailSecurity int

// The kinds of MailSecurity.
const (
	StartTLS MailSecurity = iota
	ImplicitTLS
	NoTLS
)

// smtpPorts are those of RFC 8314.
var smtpPorts = map[string]string{"smtp": "587", "smtps": "465"}

var errSMTPURL = errors.New("must look like smtp://user:password@host:587 or smtps://user:password@host:465; " + escapeAdvice)

func smtpServer(value string) (*SMTP, error) {
	u, port, ok := serverURL(value, smtpPorts)
	if !ok {
		return nil, errSMTPURL
	}
	server := &SMTP{Host: u.Hostname(), Port: port, User: u.User.Username()}
	server.Password, _ = u.User.Password()
	switch plain := u.Scheme == "smtp" && u.RawQuery == "starttls=false"; {
	case (server.User == "") != (server.Password == ""):
		return nil, errors.New("has a user or a password, but not both; write user:password@ before the host, or neither")
	case plain && server.User != "":
		return nil, errors.New("would send its password unencrypted; remove starttls=false, or the login")
	case plain:
		server.Security = NoTLS
	case u.RawQuery != "":
		return nil, errors.New("has an unknown option; the only one is ?starttls=false, with smtp://")
	case u.Scheme == "smtps":
		server.Security = ImplicitTLS
	}
	return server, nil
}

// The value is not quoted, since it may be the server's URL in the wrong setting.
func mailboxes(value string) ([]*mail.Address, error) {
	addresses, err := mail.ParseAddressList(value)
	if err != nil || len(addresses) == 0 {
		return nil, errors.New("must be e-mail addresses joined by commas, such as ana@example.com,ops@example.com")
	}
	return addresses, nil
}

func mailbox(value string) (*mail.Address, error) {
	address, err := mail.ParseAddress(value)
	if err != nil {
		return nil, errors.New("must be one e-mail address, such as hookqueue@example.com")
	}
	return address, nil
}

// completeMail refuses half of a set-up, and chooses a sender that the server is likely to allow.
func (p *parser) completeMail(cfg *Config) {
	switch {
	case len(p.problems) > 0: // A setting that seems to be missing may only be wrong.
	case cfg.SMTP != nil && cfg.AlertEmail == nil:
		p.refuse("ALERT_EMAIL", errors.New("is needed with HOOKQUEUE_SMTP_URL; give the addresses that get the alerts"))
	case cfg.SMTP == nil && cfg.AlertEmail != nil:
		p.refuse("SMTP_URL", errors.New("is needed with HOOKQUEUE_ALERT_EMAIL; set it to smtp://user:password@host:587"))
	case cfg.SMTP != nil:
		login, _ := mail.ParseAddress(cfg.SMTP.User)
		cfg.AlertFrom = cmp.Or(cfg.AlertFrom, login, cfg.AlertEmail[0])
	}
}
