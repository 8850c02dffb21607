package request

import (
	"bufio"
	"bytes"
	"io"
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/shared/signature"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

// Whatever signature an endpoint is allowed to have, a receiver can read it, and Standard Webhooks' one too.
func FuzzSignature(f *testing.F) {
	for _, header := range []string{"", "x-sig", "Authorization", "Webhook-Signature", "Content-Length", "User-Agent", "a\r\nb"} {
		f.Add("stripe", header, "secret", []byte(`{"id":4}`))
	}
	secret, now := signature.NewSecret(), time.Unix(1700000000, 0)
	f.Fuzz(func(t *testing.T, scheme, header, ownSecret string, body []byte) {
		own := webhook.Signature{Scheme: scheme, Header: header, Secret: ownSecret}
		if signature.CheckScheme(own) != nil {
			return
		}
		spec := Spec{
			URL: &url.URL{Scheme: "https", Host: "example.com"}, Body: body, WebhookID: "msg_1", Secrets: []string{secret}, Signature: &own,
		}
		var sent bytes.Buffer
		require.NoError(t, Build(spec, now).Write(&sent))
		got, err := http.ReadRequest(bufio.NewReader(&sent))
		require.NoError(t, err)
		gotBody, err := io.ReadAll(got.Body)
		require.NoError(t, err)

		timestamp := got.Header.Get("Webhook-Timestamp")
		name, want := signature.SignAs(own, timestamp, gotBody)
		require.Equal(t, []string{want}, got.Header.Values(name))
		require.True(t, signature.Verify(got.Header.Get("Webhook-Signature"), "msg_1", timestamp, gotBody, secret))
	})
}
