package config

import (
	"net"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/shared/webhook"
)

// secretMark ends each password that these targets make, so that an error which quotes one is noticed.
const secretMark = "hunter2"

func addPasswords(f *testing.F) {
	for _, password := range []string{"", "plain", "a@b", "1/a", "1?a", "1#a", "%", "%40", "a b", "ç:"} {
		f.Add(password)
	}
}

func FuzzProxyURL(f *testing.F) {
	addPasswords(f)
	f.Fuzz(func(t *testing.T, password string) {
		password += secretMark
		encoded, err := proxy("socks5://" + url.UserPassword("ana", password).String() + "@proxy.test")
		require.NoError(t, err)
		require.Equal(t, &url.URL{Scheme: "socks5", User: url.UserPassword("ana", password), Host: "proxy.test:1080"}, encoded)

		typed, err := proxy("http://ana:" + password + "@proxy.test:3128")
		if err != nil {
			require.NotContains(t, err.Error(), secretMark)
			return
		}
		host, _, err := net.SplitHostPort(typed.Host)
		require.NoError(t, err)
		require.Equal(t, "proxy.test", host, "no part of a password becomes the host")
	})
}

func FuzzSMTPURL(f *testing.F) {
	addPasswords(f)
	f.Fuzz(func(t *testing.T, password string) {
		password += secretMark
		encoded, err := smtpServer("smtps://" + url.UserPassword("ana", password).String() + "@mail.test")
		require.NoError(t, err)
		require.Equal(t, &SMTP{Host: "mail.test", Port: 465, User: "ana", Password: password, Security: ImplicitTLS}, encoded)

		typed, err := smtpServer("smtp://ana:" + password + "@mail.test")
		if err != nil {
			require.NotContains(t, err.Error(), secretMark)
			return
		}
		require.Equal(t, "mail.test", typed.Host, "no part of a password becomes the host")
		require.Equal(t, StartTLS, typed.Security, "a password is never sent unencrypted")
	})
}

func FuzzDatabaseOptions(f *testing.F) {
	for _, options := range []string{"", "ssl-mode=DISABLED", "tls=preferred", "useSSL=false", "sslaccept=strict&a=1", "password=x"} {
		f.Add(options)
	}
	f.Fuzz(func(t *testing.T, options string) {
		if strings.ContainsAny(options, "/%#") { // The first two could name a file to read.
			return
		}
		cfg, err := database("mysql://ana:" + secretMark + "@db.test/wp?ssl-mode=VERIFY_IDENTITY&" + options)
		if err != nil {
			require.NotContains(t, err.Error(), secretMark+"@")
			return
		}
		require.Equal(t, secretMark, cfg.Passwd)
		if !strings.Contains(options, "ssl-mode") {
			require.False(t, cfg.TLS.InsecureSkipVerify || cfg.AllowFallbackToPlaintext, "no other option weakens TLS")
		}
		for name := range cfg.Params {
			require.Regexp(t, `^[\w@. ]+$`, name, "it goes into a SET as it is")
		}
	})
}

func FuzzDefaultHeaders(f *testing.F) {
	for _, text := range []string{headersExample, `{"A": "1\r\nB: 2"}`, `{"Host": "x"}`, `{"a": 1}`, `{"a": "", "A": ""}`, `[]`} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		all, err := headers(text)
		if err != nil {
			return
		}
		require.NoError(t, webhook.CheckHeaders(all))
		for name, value := range all {
			require.NotRegexp(t, `[\r\n\x00]`, name+value)
		}
	})
}
