package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/go-sql-driver/mysql"
)

var (
	errDatabaseURL = errors.New("must look like mysql://user:password@host:3306/database; " + escapeAdvice)
	errOptions     = errors.New("has an option that cannot be read; write each as name=value, join them with &, " +
		"write / as %2F and % as %25, and give tls one of true, false, skip-verify and preferred")
)

var (
	hasScheme = regexp.MustCompile(`^[\w+]+://`)
	hasStrict = regexp.MustCompile(`[?&]strict=[^/]*$`) // The driver panics at it.

	variableName = regexp.MustCompile(`^[\w@. ]+$`)
	// No session variable has such a name. The server would say so too, but only after a login without TLS.
	aboutTLS = regexp.MustCompile(`(?i)^[^@]*(ssl|tls|cert)`)
)

func database(value string) (*mysql.Config, error) {
	dsn, user := value, (*url.Userinfo)(nil)
	if hasScheme.MatchString(value) {
		u, err := url.Parse(value)
		isMySQL := err == nil && (u.Scheme == "mysql" || u.Scheme == "mariadb")
		if !isMySQL || u.Hostname() == "" || strayPassword(u) {
			return nil, errDatabaseURL
		}
		options, err := url.ParseQuery(u.RawQuery)
		if err != nil {
			return nil, errOptions
		}
		user = u.User
		dsn = "tcp(" + net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), "3306")) + ")" + u.EscapedPath() + "?" + options.Encode()
	}
	cfg, err := parseDSN(dsn)
	if err != nil {
		return nil, err
	}
	if user != nil {
		cfg.User = user.Username()
		cfg.Passwd, _ = user.Password()
	}
	if err := takeTLSOptions(cfg); err != nil {
		return nil, err
	}
	delete(cfg.Params, "reconnect") // Heroku's URLs ask for what we always do.
	return cfg, checkVariables(cfg.Params)
}

func parseDSN(dsn string) (*mysql.Config, error) {
	if hasStrict.MatchString(dsn) {
		return nil, errors.New("has the option strict, which the MySQL driver no longer supports; remove it")
	}
	cfg, err := mysql.ParseDSN(dsn)
	if err == nil && cfg.DBName != "" && (cfg.Net == "unix" || strings.HasPrefix(cfg.Net, "tcp")) {
		return cfg, nil
	}
	if options := strings.LastIndex(dsn, "?"); options > 0 {
		if _, err := parseDSN(dsn[:options]); err == nil {
			return nil, errOptions
		}
	}
	return nil, errDatabaseURL
}

// checkVariables gets the options that are left, which the driver sends to the server in a SET.
// It refuses those that cannot be session variables. Only the server can judge the others.
func checkVariables(options map[string]string) error {
	for _, name := range slices.Sorted(maps.Keys(options)) {
		switch {
		case strings.EqualFold(name, "user"), strings.EqualFold(name, "password"): // SET password would change it.
			return fmt.Errorf("has the option %s; write it before the host, as in mysql://user:password@host:3306/database", name)
		case aboutTLS.MatchString(name):
			return fmt.Errorf("has the unknown option %s; ask for TLS with ssl-mode, ssl-ca, ssl-cert and ssl-key", name)
		case !variableName.MatchString(name):
			return fmt.Errorf("has the unknown option %s; remove it", name)
		}
	}
	return nil
}
