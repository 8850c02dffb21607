package sender

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hookqueue/hookqueue/shared/egress"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

// proxy is the way out through HOOKQUEUE_PROXY. It is asked only for addresses that the guard has checked, never for a name.
type proxy struct {
	url     *url.URL
	bypass  egress.Bypass
	guard   egress.Guard
	timeout time.Duration
}

// proxied sends through tunnels, because a proxy that forwards a request replaces its Host with the address that we asked for.
// The exception is plain HTTP to an IP address. That has no name to lose, and by default Squid refuses a tunnel for it.
type proxied struct {
	proxy
	tunnelling, forwarding *http.Transport
}

func throughProxy(t *http.Transport, p proxy) proxied {
	forwarding := t.Clone()
	forwarding.Proxy, forwarding.DialContext = http.ProxyURL(p.url), p.DialContext
	t.DialContext = p.dialReceiver
	return proxied{proxy: p, tunnelling: t, forwarding: forwarding}
}

func (p proxied) RoundTrip(r *http.Request) (*http.Response, error) {
	to, err := netip.ParseAddrPort(webhook.Target{URL: r.URL}.Address())
	canForward := err == nil && r.URL.Scheme == "http" && p.url.Scheme == "http"
	if !canForward || p.bypass.Covers(to.Addr().String(), to.Port()) {
		return p.tunnelling.RoundTrip(r)
	}
	if err := p.guard.Check(to.Addr()); err != nil {
		return nil, err
	}
	if r.Method == http.MethodGet { // The proxy could answer from its cache, and the receiver would get nothing.
		r = r.Clone(r.Context())
		r.Header.Add("Cache-Control", "no-cache")
	}
	response, err := p.forwarding.RoundTrip(r)
	if err != nil {
		return nil, err
	}
	fromSquid := response.StatusCode >= http.StatusBadRequest && response.Header.Get("X-Squid-Error") != ""
	if fromSquid || response.StatusCode == http.StatusProxyAuthRequired {
		response.Body.Close()
		return nil, p.refusal(response.StatusCode, to, "allow it in the proxy")
	}
	return response, nil
}

func (p proxied) CloseIdleConnections() {
	p.tunnelling.CloseIdleConnections()
	p.forwarding.CloseIdleConnections()
}

// dialReceiver tries each address of a host that the guard allows.
func (p proxy) dialReceiver(ctx context.Context, network, address string) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, p.timeout)
	defer cancel()
	colon := strings.LastIndexByte(address, ':')
	host := strings.Trim(address[:colon], "[]")
	port, _ := strconv.ParseUint(address[colon+1:], 10, 16)
	if p.bypass.Covers(host, uint16(port)) {
		return guardedDial(p.guard, p.timeout)(ctx, network, address)
	}
	addrs, err := net.DefaultResolver.LookupNetIP(ctx, "ip", host)
	if err != nil {
		return nil, err
	}
	// IPv4 goes first, since the proxy may have no route for IPv6.
	slices.SortStableFunc(addrs, func(a, b netip.Addr) int { return cmp.Compare(a.Unmap().BitLen(), b.Unmap().BitLen()) })
	var refused, failed error
	for _, addr := range addrs {
		if err := p.guard.Check(addr); err != nil {
			refused = cmp.Or(refused, err)
			continue
		}
		conn, err := p.dialAddress(ctx, netip.AddrPortFrom(addr.Unmap(), uint16(port)))
		if err == nil {
			return conn, nil
		}
		failed = cmp.Or(failed, err)
	}
	return nil, cmp.Or(failed, refused)
}

func (p proxy) dialAddress(ctx context.Context, to netip.AddrPort) (net.Conn, error) {
	switch {
	case p.bypass.Covers(to.Addr().String(), to.Port()):
		return guardedDial(p.guard, p.timeout)(ctx, "tcp", to.String())
	case p.url.Scheme == "socks5":
		return p.socksTunnel(ctx, to)
	default:
		return p.httpTunnel(ctx, to)
	}
}

// DialContext connects to the proxy itself, whatever it is asked for. The operator chose that address, so it is not guarded.
func (p proxy) DialContext(ctx context.Context, _, _ string) (net.Conn, error) {
	// It gives up before the attempt does, whose time-out would be held against the receiver. roundUp may have doubled that time.
	dialer := net.Dialer{Timeout: p.timeout / 3}
	conn, err := dialer.DialContext(ctx, "tcp", p.url.Host)
	if err != nil {
		return nil, p.fault(fmt.Sprintf("cannot be reached (%v); check HOOKQUEUE_PROXY", err))
	}
	return conn, nil
}

// Dial completes the interface that the SOCKS library asks for.
func (p proxy) Dial(network, address string) (net.Conn, error) {
	return p.DialContext(context.Background(), network, address)
}
