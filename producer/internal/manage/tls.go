package manage

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/hookqueue/hookqueue/shared/request"
	"github.com/hookqueue/hookqueue/shared/webhook"
	"github.com/hookqueue/hookqueue/shared/wire"
)

var privateKey = regexp.MustCompile(`(?s)-----BEGIN [A-Z0-9 ]*PRIVATE KEY-----.*?(-----END [A-Z0-9 ]+-----|$)`)

func changedTLS(t, old webhook.TLS) (_ *webhook.TLS, err error) {
	// A certificate often comes in one file with its key, which must not stay in a field that readers see.
	if key := strings.TrimSpace(t.Key); key == "" || key == wire.Masked {
		t.Key = cmp.Or(privateKey.FindString(t.Certificate), key)
	}
	if t == (webhook.TLS{}) {
		return nil, nil //nolint:nilnil // The empty object clears the setting.
	}
	if privateKey.MatchString(t.CA) {
		return nil, refuse(Invalid, "tls.ca", "holds a private key; give only CA certificates")
	}
	t.Certificate = privateKey.ReplaceAllString(t.Certificate, "")
	t.Key, err = unmasked("tls.key", t.Key, old.Key)
	err = cmp.Or(err, atMost("tls.certificate", t.Certificate, longestPEM), atMost("tls.key", t.Key, longestPEM),
		atMost("tls.ca", t.CA, longestPEM))
	if err != nil {
		return nil, err
	}
	_, err = request.TLSConfig(nil, t)
	return &t, invalidPart(err)
}
