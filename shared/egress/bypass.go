package egress

import (
	"net"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Bypass lists the receivers that are reached without the proxy. The guard still judges them.
type Bypass []Exception

// Exception is a network, or a domain with its subdomains. With neither, it is every host.
type Exception struct {
	network netip.Prefix
	domain  string
	port    uint16 // zero for any
}

var domainName = regexp.MustCompile(`^[\w-]+(\.[\w-]+)*$`)

// ParseException reads one item as NO_PROXY usually has it: example.com, .example.com, 10.0.0.0/8, crm:8080 or *.
func ParseException(item string) (e Exception, ok bool) {
	if host, port, err := net.SplitHostPort(item); err == nil {
		number, err := strconv.ParseUint(port, 10, 16)
		if err != nil {
			return e, false
		}
		item, e.port = host, uint16(number)
	}
	if addr, err := netip.ParseAddr(strings.Trim(item, "[]")); err == nil {
		e.network = netip.PrefixFrom(addr.Unmap(), addr.Unmap().BitLen())
		return e, true
	}
	if network, err := netip.ParsePrefix(item); err == nil {
		e.network = network
		return e, !network.Addr().Is4In6() // Addresses are compared as IPv4, so such a network would cover none.
	}
	e.domain = strings.ToLower(strings.Trim(strings.TrimPrefix(item, "*"), "."))
	return e, item == "*" || domainName.MatchString(e.domain)
}

// Covers reports whether a host, which is a name in small letters or an address, is reached directly.
func (b Bypass) Covers(host string, port uint16) bool {
	return slices.ContainsFunc(b, func(e Exception) bool { return (e.port == 0 || e.port == port) && e.covers(host) })
}

func (e Exception) covers(host string) bool {
	if e.network.IsValid() {
		addr, err := netip.ParseAddr(host)
		return err == nil && e.network.Contains(addr.Unmap())
	}
	return e.domain == "" || strings.HasSuffix("."+strings.TrimSuffix(host, "."), "."+e.domain)
}
