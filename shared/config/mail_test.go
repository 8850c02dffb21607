package config_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/shared/config"
)

func TestMailSettingsThatCannotWorkAreRefusedWithoutThePassword(t *testing.T) {
	for _, c := range []struct{ url, to, want string }{
		{"http://ana:hush@mail.test", "a@b.test", "HOOKQUEUE_SMTP_URL must look like"},
		{"smtp://ana:1/hush@mail.test", "a@b.test", "write @ as %40"},
		{"smtp://ana@mail.test", "a@b.test", "a user or a password, but not both"},
		{"smtp://ana:hush@mail.test?starttls=false", "a@b.test", "unencrypted"},
		{"smtps://mail.test?starttls=false", "a@b.test", "unknown option"},
		{"smtp://mail.test", "a@b.test\r\nBcc: hush@b.test", "HOOKQUEUE_ALERT_EMAIL must be"},
		{"smtp://ana:hush@mail.test", "", "HOOKQUEUE_ALERT_EMAIL is needed"},
		{"", "a@b.test", "HOOKQUEUE_SMTP_URL is needed"},
	} {
		t.Setenv("HOOKQUEUE_SMTP_URL", c.url)
		t.Setenv("HOOKQUEUE_ALERT_EMAIL", c.to)
		_, err := config.Load()
		require.ErrorContains(t, err, c.want)
		require.NotContains(t, err.Error(), "hush")
	}
}
