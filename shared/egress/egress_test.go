package egress

import (
	"net/netip"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// The guard is a pure function: nothing here is dialled.

func TestRanges(t *testing.T) {
	for kind, addresses := range map[string]string{
		"an unspecified":      "0.0.0.0 0.255.255.255 ::",
		"a loopback":          "127.0.0.1 127.255.255.255 ::1",
		"a private":           "10.0.0.0 10.255.255.255 172.16.0.0 172.31.255.255 192.168.0.0 192.168.255.255 fc00:: fdff::1",
		"a carrier-grade NAT": "100.64.0.0 100.127.255.255",
		"a link-local":        "169.254.0.0 169.254.255.255 fe80::1 fe80::1%eth0 febf::1",
		"a multicast":         "224.0.0.0 239.255.255.255 ff02::1",
		"a reserved":          "192.0.0.8 198.18.0.0 198.19.255.255 240.0.0.0 255.255.255.255 ::10.0.0.1 fec0::1 64:ff9b:1::1 4000::",
		"a Teredo":            "2001::1 2001:0:ffff::",
	} {
		for address := range strings.FieldsSeq(addresses) {
			for _, addr := range spellings(address) {
				var refused *RefusedError
				require.ErrorAs(t, Guard(nil).Check(addr), &refused, "%s", addr)
				require.Equal(t, kind, refused.Kind, "%s", addr)
			}
		}
	}
}

func TestPublicNeighboursOfTheRangesPass(t *testing.T) {
	for address := range strings.FieldsSeq(`1.0.0.0 9.255.255.255 11.0.0.0 100.63.255.255 100.128.0.0 126.255.255.255 128.0.0.0
		169.253.255.255 169.255.0.0 172.15.255.255 172.32.0.0 192.0.1.0 192.167.255.255 192.169.0.0 198.17.255.255 198.20.0.0
		223.255.255.255 2000:: 2001:1:: 2003:: 2a00::1`) {
		for _, addr := range spellings(address) {
			require.NoError(t, Guard(nil).Check(addr), "%s", addr)
		}
	}
}

func TestOnlyListedNetworksAreExempt(t *testing.T) {
	guard := Guard{network("10.1.0.0/16"), network("fe80::/64")}
	for address, allowed := range map[string]bool{
		"10.1.2.3": true, "fe80::1%eth0": true, "11.0.0.1": true,
		"10.2.0.0": false, "fe80:1::1": false, "127.0.0.1": false,
	} {
		for _, addr := range spellings(address) {
			require.Equal(t, allowed, guard.Check(addr) == nil, "%s", addr)
		}
	}
}

func TestRefusalNamesTheCure(t *testing.T) {
	for _, addr := range spellings("10.0.0.7") {
		require.EqualError(t, Guard(nil).Check(addr), "10.0.0.7 is a private address; to deliver there, add 10.0.0.7/32 to HOOKQUEUE_ALLOW_NETWORKS")
	}
}

// spellings is an address and, for IPv4, its mapped, NAT64 and 6to4 forms.
func spellings(address string) []netip.Addr {
	addr := netip.MustParseAddr(address)
	if addr.Is6() {
		return []netip.Addr{addr}
	}
	b := addr.As4()
	return []netip.Addr{
		addr, netip.MustParseAddr("::ffff:" + address), netip.MustParseAddr("64:ff9b::" + address),
		netip.AddrFrom16([16]byte{0x20, 0x02, b[0], b[1], b[2], b[3], 15: 1}),
	}
}
