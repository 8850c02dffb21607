package config

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"strconv"

	"github.com/hookqueue/hookqueue/shared/egress"
)

// proxyPorts are those that the schemes' own specifications give.
var proxyPorts = map[string]string{"http": "80", "socks5": "1080"}

var errProxyURL = errors.New("must look like http://user:password@host:3128 or socks5://host:1080; " + escapeAdvice)

func proxy(value string) (*url.URL, error) {
	u, port, ok := serverURL(value, proxyPorts)
	if !ok {
		return nil, errProxyURL
	}
	return &url.URL{Scheme: u.Scheme, User: u.User, Host: net.JoinHostPort(u.Hostname(), strconv.Itoa(port))}, nil
}

func bypass(value string) (egress.Bypass, error) {
	var all egress.Bypass
	for i, item := range items(value) {
		exception, ok := egress.ParseException(item)
		if !ok { // It is not quoted, since it may be the proxy's URL in the wrong setting.
			return nil, fmt.Errorf("is wrong at position %d; give names, addresses or networks, such as example.com,10.0.0.0/8", i+1)
		}
		all = append(all, exception)
	}
	return all, nil
}
