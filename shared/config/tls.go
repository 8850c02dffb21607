package config

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"os"
	"regexp"
)

var fromTLS = regexp.MustCompile(`(^|: "?)tls: `)

// IsTLSFailure tells a handshake that one side has refused. It goes by the text, since most such errors have no type.
func IsTLSFailure(err error) bool { return fromTLS.MatchString(err.Error()) }

// trust adds to pool the authorities in the file that an option of a URL names.
func trust(pool *x509.CertPool, option, path string) error {
	pem, err := os.ReadFile(path) //nolint:gosec // The operator names the file.
	if err != nil {
		return fmt.Errorf("has the option %s, which must name a readable file: %w", option, err)
	}
	if !pool.AppendCertsFromPEM([]byte(tidy(string(pem)))) {
		return fmt.Errorf("has the option %s, whose file holds no certificate; give a PEM file with -----BEGIN CERTIFICATE-----", option)
	}
	return nil
}

// clientCertificate reads the files that two options of a URL name. One file may hold both the certificate and its key.
func clientCertificate(certOption, certFile, keyOption, keyFile string) ([]tls.Certificate, error) {
	pair, err := tls.LoadX509KeyPair(cmp.Or(certFile, keyFile), cmp.Or(keyFile, certFile))
	if err != nil {
		return nil, fmt.Errorf("needs %s and %s to name readable PEM files, with a client certificate and its unencrypted key: %w",
			certOption, keyOption, err)
	}
	return []tls.Certificate{pair}, nil
}
