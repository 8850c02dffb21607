package dashboard

import (
	"net/netip"
	"sync"
	"time"
)

const (
	// mostWrongLogins is the limit for one address in one loginPeriod.
	mostWrongLogins = 10
	loginPeriod     = time.Minute
	// mostAddresses bounds the memory. Further addresses share one count.
	mostAddresses = 10_000
)

// loginLimit counts the wrong tokens of each address, and forgets them all when a period ends.
type loginLimit struct {
	mu    sync.Mutex
	until time.Time
	wrong map[netip.Prefix]int
}

// begin counts an attempt as wrong before its token is checked, so that many at once cannot pass the limit.
func (l *loginLimit) begin(remote string) (allowed bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if now := time.Now(); !now.Before(l.until) {
		l.until, l.wrong = now.Add(loginPeriod), map[netip.Prefix]int{}
	}
	from := l.countedAs(remote)
	if l.wrong[from] >= mostWrongLogins {
		return false
	}
	l.wrong[from]++
	return true
}

// forgive takes back an attempt that was not wrong.
func (l *loginLimit) forgive(remote string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	from := l.countedAs(remote)
	l.wrong[from] = max(l.wrong[from]-1, 0)
}

// countedAs treats an IPv6 network of /64 as one address, since one machine usually has all of it.
func (l *loginLimit) countedAs(remote string) netip.Prefix {
	peer, _ := netip.ParseAddrPort(remote)
	address := peer.Addr().Unmap()
	network, _ := address.Prefix(min(address.BitLen(), 64))
	if _, known := l.wrong[network]; !known && len(l.wrong) >= mostAddresses {
		return netip.Prefix{}
	}
	return network
}
