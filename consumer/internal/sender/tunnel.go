package sender

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"regexp"
	"time"

	socks "golang.org/x/net/proxy"

	"github.com/hookqueue/hookqueue/shared/request"
)

// proxyError is the proxy's own failure, which says nothing about the receiver.
type proxyError string

func (e proxyError) Error() string { return string(e) }

func (p proxy) fault(what string) error { return proxyError("the proxy " + p.url.Host + " " + what) }

// httpTunnel asks for the tunnel itself, because net/http would ask for the receiver's name.
func (p proxy) httpTunnel(ctx context.Context, to netip.AddrPort) (net.Conn, error) {
	conn, err := p.DialContext(ctx, "", "")
	if err != nil {
		return nil, err
	}
	deadline, _ := ctx.Deadline()
	_ = conn.SetDeadline(deadline)
	status, err := askForTunnel(conn, to, p.url.User)
	switch {
	case err != nil:
		err = p.brokenTunnel(err)
	case status/100 != 2:
		err = p.refusal(status, to, fmt.Sprintf("allow CONNECT there (in Squid: acl SSL_ports port %d)", to.Port()))
	default:
		_ = conn.SetDeadline(time.Time{})
		return conn, nil
	}
	conn.Close()
	return nil, err
}

func askForTunnel(conn net.Conn, to netip.AddrPort, user *url.Userinfo) (status int, err error) {
	connect := &http.Request{
		Method: http.MethodConnect, URL: &url.URL{Opaque: to.String()}, Host: to.String(),
		Header: http.Header{"User-Agent": {request.UserAgent}},
	}
	if user != nil {
		connect.Header.Set("Proxy-Authorization", "Basic "+request.Basic(user))
	}
	if err := connect.Write(conn); err != nil {
		return 0, err
	}
	// The buffer swallows nothing of the receiver's, which speaks only after we do.
	buffered := bufio.NewReader(io.LimitReader(conn, longestHeaders))
	answer, err := http.ReadResponse(buffered, connect) //nolint:bodyclose // The body is the tunnel.
	if err != nil {
		return 0, err
	}
	return answer.StatusCode, nil
}

// refusal reads the status of an HTTP proxy's own answer.
func (p proxy) refusal(status int, to netip.AddrPort, cure string) error {
	switch status {
	case http.StatusProxyAuthRequired:
		return p.fault("answered HTTP 407; check the user and password in HOOKQUEUE_PROXY")
	// Squid answers 503 when it cannot connect, and Tinyproxy 500.
	case http.StatusInternalServerError, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		return fmt.Errorf("the proxy could not reach %s (HTTP %d)", to, status)
	default:
		return p.fault(fmt.Sprintf("refused %s with HTTP %d; %s, or add the host to HOOKQUEUE_NO_PROXY", to, status, cure))
	}
}

// socksUnreachable is the replies of RFC 1928 that speak of the receiver, as the library words them. It exports no such errors.
var socksUnreachable = regexp.MustCompile(`unknown error (network unreachable|host unreachable|connection refused|TTL expired)$`)

func (p proxy) socksTunnel(ctx context.Context, to netip.AddrPort) (net.Conn, error) {
	dialer, err := socks.FromURL(p.url, p)
	if err != nil {
		return nil, p.brokenTunnel(err)
	}
	conn, err := dialer.(socks.ContextDialer).DialContext(ctx, "tcp", to.String())
	if err == nil {
		return conn, nil
	}
	if reply := socksUnreachable.FindStringSubmatch(err.Error()); reply != nil {
		return nil, fmt.Errorf("the proxy could not reach %s (%s)", to, reply[1])
	}
	return nil, p.brokenTunnel(err)
}

// brokenTunnel blames the proxy, except for a time-out: a proxy is silent for as long as it waits for the receiver.
func (p proxy) brokenTunnel(err error) error {
	if _, named := errors.AsType[proxyError](err); named || isTimeout(err) {
		return err
	}
	return p.fault(fmt.Sprintf("did not open a tunnel (%v); check its rules, and the scheme, user and password in HOOKQUEUE_PROXY", err))
}
