package wordpress

import (
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/wordpress/wp"
)

func (b *blog) reverseProxy() http.Handler {
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: b.store.Settings["LISTEN"]})
	proxy.ErrorLog = log.New(io.Discard, "", 0)
	return proxy
}

// behindProxy lets handle answer the site's requests to the engine.
func (b *blog) behindProxy(t *testing.T, handle func(w http.ResponseWriter, r *http.Request, engine http.Handler)) {
	engine := b.reverseProxy()
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { handle(w, r, engine) }))
	t.Cleanup(proxy.Close)
	require.NoError(t, b.Define(wp.Constants{"HOOKQUEUE_URL": proxy.URL}))
}

// behindHTTPS makes engineURL that of a proxy, whose certificate the site trusts and verifies.
func (b *blog) behindHTTPS(t *testing.T) {
	proxy := httptest.NewUnstartedServer(b.reverseProxy())
	proxy.EnableHTTP2 = true
	proxy.StartTLS()
	t.Cleanup(proxy.Close)
	b.proxyURL = proxy.URL

	authority := b.Content("proxy.pem")
	require.NoError(t, os.WriteFile(authority, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: proxy.Certificate().Raw}), 0o644))
	require.NoError(t, b.MustUse("authority", fmt.Sprintf(`add_filter('http_request_args', fn($args) => ['sslcertificates' => %q] + $args);`, authority)))
}
