package config

import (
	"cmp"
	"errors"
	"net"
	"net/url"
	"regexp"
	"strings"

	"github.com/go-sql-driver/mysql"
	amqp "github.com/rabbitmq/amqp091-go" //nolint:depguard // Only its parser, so that a bad URL is refused at start.
)

// The parsers' own errors quote their input, password included, so they are replaced.
const escapeAdvice = "in a password, write @ as %40, / as %2F, # as %23, ? as %3F and % as %25"

var errDatabaseURL = errors.New("must look like mysql://user:password@host:3306/database; " + escapeAdvice)

var (
	hasScheme  = regexp.MustCompile(`^[\w+]+://`)
	hasStrict  = regexp.MustCompile(`[?&]strict=[^/]*$`) // The driver panics at it.
	nextBroker = regexp.MustCompile(`(?i)\s*[,\s]\s*(amqps?://)`)
)

func database(value string) (*mysql.Config, error) {
	dsn, user := value, (*url.Userinfo)(nil)
	if hasScheme.MatchString(value) {
		u, err := url.Parse(value)
		if err != nil || u.Scheme != "mysql" && u.Scheme != "mariadb" || u.Hostname() == "" || strayPassword(u) {
			return nil, errDatabaseURL
		}
		user = u.User
		dsn = "tcp(" + net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), "3306")) + ")" + u.EscapedPath() + "?" + u.Query().Encode()
	}
	if hasStrict.MatchString(dsn) {
		return nil, errors.New("has the option strict, which the MySQL driver has dropped; remove it")
	}
	cfg, err := mysql.ParseDSN(dsn)
	if err != nil || cfg.DBName == "" || cfg.Net != "unix" && !strings.HasPrefix(cfg.Net, "tcp") {
		return nil, errDatabaseURL
	}
	if user != nil {
		cfg.User = user.Username()
		cfg.Passwd, _ = user.Password()
	}
	return cfg, nil
}

func brokers(value string) ([]string, error) {
	urls := strings.Split(nextBroker.ReplaceAllString(strings.TrimRight(value, ","), "\n$1"), "\n")
	for _, one := range urls {
		_, err := amqp.ParseURI(one)
		if u, _ := url.Parse(one); err != nil || u.Host == "" || strings.Contains(u.Host, ",") || strayPassword(u) {
			return nil, errors.New("must look like amqp://user:password@host:5672/, or several whole URLs joined by commas; " + escapeAdvice)
		}
	}
	return urls, nil
}

// strayPassword catches an unescaped password that parsed as a host and path, which would be logged.
func strayPassword(u *url.URL) bool {
	return strings.Contains(u.EscapedPath()+u.RawQuery+u.Fragment, "@")
}
