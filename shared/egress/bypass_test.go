package egress

import (
	"cmp"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestWhichHostsAnExceptionCovers(t *testing.T) {
	for item, hosts := range map[string]map[string]bool{
		"Shop.test":     {"shop.test": true, "api.shop.test.": true, "myshop.test": false, "shop.test.example": false},
		".shop.test":    {"shop.test": true, "api.shop.test": true},
		"*.shop.test":   {"api.shop.test": true, "other.test": false},
		"shop.test:443": {"shop.test": true},
		"shop.test:80":  {"shop.test": false},
		"10.0.0.0/8":    {"10.1.2.3": true, "::ffff:10.1.2.3": true, "192.0.2.1": false, "shop.test": false},
		"[fd00::1]:443": {"fd00::1": true, "fd00::2": false},
		"*":             {"shop.test": true, "10.1.2.3": true},
	} {
		exception, ok := ParseException(item)
		require.True(t, ok, item)
		for host, want := range hosts {
			require.Equal(t, want, Bypass{exception}.Covers(host, 443), "%s and %s", item, host)
		}
	}
	for _, item := range []string{".", "http://shop.test", "10.0.0.0/33", "shop.test:web", "a*.test", "::ffff:10.0.0.0/104"} {
		_, ok := ParseException(item)
		require.False(t, ok, item)
	}
}

func FuzzNoProxy(f *testing.F) {
	for _, item := range []string{"Shop.test", "*.shop.test:80", "10.0.0.0/8", "[fd00::1]:443", "::ffff:10.1.2.3", "fe80::1%eth0", "*"} {
		f.Add(item)
	}
	f.Fuzz(func(t *testing.T, item string) {
		e, ok := ParseException(item)
		if !ok {
			return
		}
		covers := func(host string) bool { return Bypass{e}.Covers(host, e.port) }
		switch {
		case e.network.IsValid():
			require.True(t, covers(e.network.Addr().String()))
			require.False(t, covers("shop.test"))
		case e.domain != "":
			require.True(t, covers(e.domain) && covers("api."+e.domain))
			require.False(t, covers("not"+e.domain) || covers(e.domain+".not"+e.domain))
		default:
			require.Contains(t, item, "*", "only * covers every host")
		}
		require.Equal(t, e.port == 0, Bypass{e}.Covers(cmp.Or(e.domain, e.network.Addr().String()), e.port+1))
	})
}
