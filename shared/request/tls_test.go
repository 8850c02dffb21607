package request

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/shared/webhook"
)

func newPair(t testing.TB) (certificate, key string) {
	public, private, err := ed25519.GenerateKey(nil)
	require.NoError(t, err)
	signed, err := x509.CreateCertificate(rand.Reader, &x509.Certificate{}, &x509.Certificate{}, public, private)
	require.NoError(t, err)
	encoded, err := x509.MarshalPKCS8PrivateKey(private)
	require.NoError(t, err)
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed})),
		string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: encoded}))
}

func TestPEMIsTakenAsPeoplePasteIt(t *testing.T) {
	certificate, key := newPair(t)
	issuer, _ := newPair(t)
	leaf, _ := pem.Decode([]byte(certificate))
	cases := []webhook.TLS{
		{Certificate: key + certificate}, {Key: certificate + key}, {Certificate: issuer + certificate, Key: key},
		{Certificate: "\ufeffBag Attributes\n  subject=CN = shop\n" + certificate + "Regards", Key: `"` + key + `"`},
	}
	for _, lineEnd := range []string{"\r\n", "\n    ", `\n`, `\r\n`, " ", "", "\n\u00a0"} {
		paste := strings.NewReplacer("\n", lineEnd).Replace
		cases = append(cases, webhook.TLS{Certificate: paste(certificate), Key: paste(key), CA: paste(issuer)})
	}
	for _, own := range cases {
		c, err := TLSConfig(nil, own)
		require.NoError(t, err, own)
		sent, err := c.GetClientCertificate(nil)
		require.NoError(t, err)
		require.Equal(t, leaf.Bytes, sent.Certificate[0])
		require.Len(t, sent.Certificate, strings.Count(own.Certificate+own.Key, "BEGIN CERTIFICATE"))
	}
}

func TestBadPEMIsRefusedByItsFieldWithoutBeingQuoted(t *testing.T) {
	certificate, key := newPair(t)
	_, otherKey := newPair(t)
	keyText := strings.Split(key, "\n")[1]
	for own, want := range map[webhook.TLS]string{
		{Certificate: certificate}:                "tls.key holds no private key",
		{Key: key}:                                "tls.certificate holds no certificate",
		{Certificate: "client.pem", Key: key}:     "tls.certificate holds no certificate",
		{Certificate: certificate, Key: otherKey}: "tls.key does not match",
		{CA: key}: "tls.ca holds no certificate",

		{CA: strings.ReplaceAll(key, "PRIVATE KEY", "CERTIFICATE")}:                                "tls.ca has a certificate that cannot",
		{Certificate: certificate, Key: strings.Replace(key, "\n", "\n...", 1)}:                    "tls.key has damaged",
		{Certificate: certificate, Key: strings.ReplaceAll(key, "PRIVATE", "ENCRYPTED PRIVATE")}:   "tls.key has an encrypted key",
		{Certificate: certificate + strings.Replace(key, "\n", "\nProc-Type: 4,ENCRYPTED\n\n", 1)}: "tls.certificate has an encrypted key",
	} {
		_, err := TLSConfig(nil, own)
		require.ErrorContains(t, err, want)
		require.NotContains(t, err.Error(), keyText)
	}
}

func TestAnEndpointsAuthorityIsTrustedByThatEndpointAlone(t *testing.T) {
	authority, _ := newPair(t)
	base := &tls.Config{RootCAs: x509.NewCertPool()}
	c, err := TLSConfig(base, webhook.TLS{CA: authority})
	require.NoError(t, err)
	require.False(t, c.RootCAs.Equal(x509.NewCertPool()))
	require.True(t, base.RootCAs.Equal(x509.NewCertPool()))
}

func FuzzPEM(f *testing.F) {
	certificate, key := newPair(f)
	leaf, _ := pem.Decode([]byte(certificate))
	for _, lineEnd := range []string{"\n", `\r\n`, " ", "", "\u00a0", "=", "-----BEGIN CERTIFICATE-----"} {
		f.Add("Bag Attributes\n", lineEnd)
	}
	f.Fuzz(func(t *testing.T, before, lineEnd string) {
		paste := strings.NewReplacer("\n", lineEnd).Replace
		c, err := TLSConfig(nil, webhook.TLS{Certificate: before + paste(certificate), Key: before + paste(key)})
		if err != nil {
			require.Regexp(t, `^tls\.(certificate|key) `, err.Error())
			require.NotContains(t, err.Error(), strings.Split(key, "\n")[1])
			harmless := strings.Trim(lineEnd, " \t\r\n\u00a0") == "" && !strings.Contains(before, "-----")
			require.False(t, harmless, "spaces, and notes before the PEM text, are ignored")
			return
		}
		sent, err := c.GetClientCertificate(nil)
		require.NoError(t, err)
		require.Equal(t, leaf.Bytes, sent.Certificate[0])
	})
}
