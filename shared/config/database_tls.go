package config

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"slices"

	"github.com/go-sql-driver/mysql"
)

// tlsRequest is what the options of a database URL say about TLS.
type tlsRequest struct {
	modes                     []sslMode
	caFile, certFile, keyFile string
}

// takeTLSOptions obeys the TLS options that the driver does not know, and removes them from those that go to the server.
func takeTLSOptions(cfg *mysql.Config) error {
	var asked tlsRequest
	for name, value := range cfg.Params {
		known, err := asked.add(name, value)
		if err != nil {
			return err
		}
		if known {
			delete(cfg.Params, name)
		}
	}
	if len(asked.modes) == 0 {
		return nil
	}
	if cfg.TLSConfig != "" {
		if _, err := asked.add("tls", cfg.TLSConfig); err != nil {
			return err
		}
	}
	mode := slices.Max(asked.modes)
	if mode <= sslDisabled {
		return nil
	}
	if slices.Contains(asked.modes, sslDisabled) {
		return errors.New("has one option that turns TLS off, and one that asks for it; keep one")
	}
	var err error
	cfg.AllowFallbackToPlaintext = mode == sslPreferred
	cfg.TLS, err = asked.config(mode, cfg.Addr)
	return err
}

func (r *tlsRequest) add(name, value string) (known bool, err error) {
	mode := sslRequired
	switch option := plain(name); {
	case option == "sslca":
		r.caFile, mode = value, sslVerifyCA
	case option == "sslcert":
		r.certFile = value
	case option == "sslkey":
		r.keyFile = value
	case sslOptions[option] != nil:
		mode, err = sslModeOf(name, value)
	default:
		return false, nil
	}
	r.modes = append(r.modes, mode)
	return true, err
}

func (r *tlsRequest) config(mode sslMode, address string) (config *tls.Config, err error) {
	host, _, _ := net.SplitHostPort(address)
	config = &tls.Config{
		ServerName:         cmp.Or(host, "localhost"), // A Unix socket has no host.
		InsecureSkipVerify: mode < sslVerifyIdentity,  //nolint:gosec // As the URL asks.
		MinVersion:         tls.VersionTLS12,
	}
	if mode == sslVerifyCA {
		config.VerifyConnection = func(state tls.ConnectionState) error { return verifyAuthority(state.PeerCertificates, config.RootCAs) }
	}
	if r.caFile != "" {
		// Without the system's authorities: where no name is checked, anybody's public certificate would pass.
		config.RootCAs = x509.NewCertPool()
		if err := trust(config.RootCAs, "ssl-ca", r.caFile); err != nil {
			return nil, err
		}
	}
	if r.certFile != "" || r.keyFile != "" {
		if config.Certificates, err = clientCertificate("ssl-cert", r.certFile, "ssl-key", r.keyFile); err != nil {
			return nil, fmt.Errorf("%w; the server's CA certificate goes in ssl-ca", err)
		}
	}
	return config, nil
}

// verifyAuthority is the usual check of a server's chain, without that of its name.
func verifyAuthority(chain []*x509.Certificate, roots *x509.CertPool) error {
	intermediates := x509.NewCertPool()
	for _, certificate := range chain[1:] {
		intermediates.AddCert(certificate)
	}
	if _, err := chain[0].Verify(x509.VerifyOptions{Roots: roots, Intermediates: intermediates}); err != nil {
		return &tls.CertificateVerificationError{UnverifiedCertificates: chain, Err: err}
	}
	return nil
}
