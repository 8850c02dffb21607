package config

import (
	"cmp"
	"errors"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	amqp "github.com/rabbitmq/amqp091-go" //nolint:depguard // Only its parser, so that a bad URL is refused at start.
)

// The parsers' own errors quote their input, password included, so they are replaced.
const escapeAdvice = "in a password, write @ as %40, / as %2F, # as %23, ? as %3F and % as %25"

var nextBroker = regexp.MustCompile(`(?i)\s*[,\s]\s*(amqps?://)`)

func brokers(value string) ([]string, error) {
	urls := strings.Split(nextBroker.ReplaceAllString(strings.TrimRight(value, ","), "\n$1"), "\n")
	for _, one := range urls {
		uri, err := amqp.ParseURI(one)
		if u, _ := url.Parse(one); err != nil || u.Host == "" || strings.Contains(u.Host, ",") || strayPassword(u) {
			return nil, errors.New("must look like amqp://user:password@host:5672/, or several whole URLs joined by commas; " + escapeAdvice)
		}
		if err := checkBrokerOptions(uri); err != nil {
			return nil, err
		}
	}
	return urls, nil
}

// strayPassword catches an unescaped password that parsed as a host and path, which would be logged.
func strayPassword(u *url.URL) bool {
	return strings.Contains(u.EscapedPath()+u.RawQuery+u.Fragment, "@")
}

// serverURL reads the URL of a server that has no path, and whose scheme is among those with a default port.
func serverURL(value string, defaultPorts map[string]string) (u *url.URL, port int, ok bool) {
	u, err := url.Parse(value)
	if err != nil || defaultPorts[u.Scheme] == "" || u.Hostname() == "" {
		return nil, 0, false
	}
	number, err := strconv.ParseUint(cmp.Or(u.Port(), defaultPorts[u.Scheme]), 10, 16)
	hasPath := strings.Trim(u.Path, "/") != ""
	return u, int(number), err == nil && number != 0 && !hasPath && !strayPassword(u)
}
