package request

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hookqueue/hookqueue/shared/webhook"
)

// rsaKeyExchange is the AES suites that Go leaves out by default, because they lack forward secrecy.
var rsaKeyExchange = []uint16{
	tls.TLS_RSA_WITH_AES_128_GCM_SHA256, tls.TLS_RSA_WITH_AES_256_GCM_SHA384,
	tls.TLS_RSA_WITH_AES_128_CBC_SHA, tls.TLS_RSA_WITH_AES_256_CBC_SHA, tls.TLS_RSA_WITH_AES_128_CBC_SHA256,
}

// TLSConfig lays an endpoint's own TLS over a copy of the installation's. Its errors never quote a key.
func TLSConfig(base *tls.Config, own webhook.TLS) (*tls.Config, error) {
	c := cmp.Or(base, &tls.Config{MinVersion: tls.VersionTLS12}).Clone()
	if strings.TrimSpace(own.Certificate+own.Key) != "" {
		pair, err := clientCertificate(own)
		if err != nil {
			return nil, err
		}
		// Through Certificates it would be withheld from a server that does not list its issuer. curl sends it anyway.
		c.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) { return &pair, nil }
	}
	if strings.TrimSpace(own.CA) != "" {
		roots, err := withAuthorities(c.RootCAs, own.CA)
		if err != nil {
			return nil, err
		}
		c.RootCAs = roots
	}
	if own.Legacy {
		for _, suite := range tls.CipherSuites() {
			c.CipherSuites = append(c.CipherSuites, suite.ID)
		}
		c.CipherSuites = append(c.CipherSuites, rsaKeyExchange...)
		c.Renegotiation = tls.RenegotiateFreelyAsClient
	}
	return c, nil
}

// clientCertificate looks for both parts in both fields, since they are often handed out as one file.
func clientCertificate(own webhook.TLS) (tls.Certificate, error) {
	inCertificate, err := readPEM("tls.certificate", own.Certificate)
	if err != nil {
		return tls.Certificate{}, err
	}
	inKey, err := readPEM("tls.key", own.Key)
	if err != nil {
		return tls.Certificate{}, err
	}
	chain, key := inCertificate.certificates, cmp.Or(inKey.key, inCertificate.key)
	if len(chain) == 0 {
		chain = inKey.certificates
	}
	switch {
	case len(chain) == 0:
		return tls.Certificate{}, noCertificate("tls.certificate")
	case key == nil:
		return tls.Certificate{}, errors.New("tls.key holds no private key; paste the PEM text with -----BEGIN PRIVATE KEY-----")
	}
	// An export from a .pfx file may put the authorities first.
	for i, leaf := range chain {
		pair, err := tls.X509KeyPair(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: leaf.Raw}), pem.EncodeToMemory(key))
		if err != nil {
			continue
		}
		for _, issuer := range slices.Delete(chain, i, i+1) {
			pair.Certificate = append(pair.Certificate, issuer.Raw)
		}
		return pair, nil
	}
	return tls.Certificate{}, errors.New("tls.key does not match tls.certificate; give the whole private key of that certificate")
}

func withAuthorities(trusted *x509.CertPool, text string) (*x509.CertPool, error) {
	own, err := readPEM("tls.ca", text)
	if err != nil {
		return nil, err
	}
	if len(own.certificates) == 0 {
		return nil, noCertificate("tls.ca")
	}
	if trusted == nil {
		if trusted, err = x509.SystemCertPool(); err != nil {
			return nil, fmt.Errorf("tls.ca cannot be added to the system's certificates: %w", err)
		}
	}
	trusted = trusted.Clone()
	for _, authority := range own.certificates {
		trusted.AddCert(authority)
	}
	return trusted, nil
}

func noCertificate(field string) error {
	return fmt.Errorf("%s holds no certificate; paste the PEM text, from -----BEGIN CERTIFICATE----- to its END line", field)
}
