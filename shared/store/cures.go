package store

import (
	"crypto/tls"
	"errors"
	"strings"

	"github.com/go-sql-driver/mysql"

	"github.com/hookqueue/hookqueue/shared/config"
)

// ReadOnlyCure is the cure for a server that takes no writes.
const ReadOnlyCure = "point HOOKQUEUE_DATABASE_URL at the primary, or turn the server's read-only mode off"

// MySQL's error numbers.
var (
	notAdmitted      = []uint16{1044, 1045, 1049, 1130, 1142, 1698}
	needsTLS         = []uint16{3159}
	accountLimit     = []uint16{1226}
	noConnectionLeft = []uint16{1040, 1203}
)

// cureOfOutage is for a server that runs, but will not work for us now. It is empty for any other error.
func cureOfOutage(err error) string {
	const (
		ownAccount  = ", or give hookqueue an account of its own"
		connections = ", since each process of hookqueue opens up to 20 connections"
	)
	limitOn := func(resource string) bool {
		return isCode(err, accountLimit) && strings.Contains(err.Error(), "'"+resource)
	}
	switch {
	case isCode(err, readOnly):
		return ReadOnlyCure
	case isCode(err, noConnectionLeft):
		return "raise the server's max_connections or max_user_connections" + connections
	case limitOn("max_user_connections"):
		return "raise the account's MAX_USER_CONNECTIONS" + connections
	case limitOn("max_connections"):
		return "raise the account's MAX_CONNECTIONS_PER_HOUR" + ownAccount + "; the count starts again within an hour"
	case limitOn("max_updates"):
		return "raise the account's MAX_UPDATES_PER_HOUR" + ownAccount + "; the count starts again within an hour"
	case isCode(err, accountLimit):
		return "raise the account's MAX_QUERIES_PER_HOUR, or set a longer HOOKQUEUE_POLL_INTERVAL; the count starts again within an hour"
	default:
		return ""
	}
}

// cureOfLogin is for a database URL that cannot work. It is empty for any other error.
func cureOfLogin(err error) string {
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case isCode(err, notAdmitted):
		return "check the user, password, database and privileges, and add ssl-mode=REQUIRED if the account needs TLS"
	case isCode(err, needsTLS):
		return "add ssl-mode=REQUIRED, or ssl-mode=VERIFY_IDENTITY to check the certificate too"
	case errors.Is(err, mysql.ErrNoTLS):
		return "turn TLS on in the server, or remove the option that asks for it"
	case untrusted:
		return "put the server's CA certificate in ssl-ca or HOOKQUEUE_CA_FILE; ssl-mode=VERIFY_CA does not check the host's name"
	case config.IsTLSFailure(err):
		return "check that the server has TLS 1.2 or later, and that it trusts the certificate in ssl-cert"
	default:
		return ""
	}
}
