package behaviour_test

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"net"
	"os"
	"path/filepath"
	"time"
)

// certificates are a private authority's, and one that it issued for 127.0.0.1.
type certificates struct {
	caFile, certFile, keyFile string
	server                    *tls.Config
}

func newCertificates(dir string) (certificates, error) {
	c := certificates{caFile: filepath.Join(dir, "ca.pem"), certFile: filepath.Join(dir, "cert.pem"), keyFile: filepath.Join(dir, "key.pem")}
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		return c, err
	}
	from, until := time.Now().Add(-time.Hour), time.Now().Add(24*time.Hour)
	ca := &x509.Certificate{
		Subject: pkix.Name{CommonName: "test authority"}, NotBefore: from, NotAfter: until,
		IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign,
	}
	leaf := &x509.Certificate{
		Subject: pkix.Name{CommonName: "test server"}, NotBefore: from, NotAfter: until,
		IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
	}
	for file, certificate := range map[string]*x509.Certificate{c.caFile: ca, c.certFile: leaf} {
		der, err := x509.CreateCertificate(rand.Reader, certificate, ca, key.Public(), key)
		if err = errors.Join(err, writePEM(file, "CERTIFICATE", der)); err != nil {
			return c, err
		}
	}
	if err := writePEM(c.keyFile, "RSA PRIVATE KEY", x509.MarshalPKCS1PrivateKey(key)); err != nil {
		return c, err
	}
	pair, err := tls.LoadX509KeyPair(c.certFile, c.keyFile)
	c.server = &tls.Config{Certificates: []tls.Certificate{pair}}
	return c, err
}

func writePEM(file, kind string, der []byte) error {
	return os.WriteFile(file, pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}), 0o600)
}
