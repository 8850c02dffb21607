package signature

import (
	"encoding/base64"
	"net/http"
	"strings"
	"testing"
	"time"

	reference "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/stretchr/testify/require"
)

const id, timestamp = "msg_1", "1900000000"

var body = []byte(`{"z":1, "a":"<&>é","n":18446744073709551617,"p":1.10}`)

func receiver(t *testing.T, secret string) *reference.Webhook {
	library, err := reference.NewWebhook(secret)
	require.NoError(t, err)
	return library
}

func TestReferenceLibraryAcceptsEitherSecretOfARotation(t *testing.T) {
	current, old := NewSecret(), NewSecret()
	header := http.Header{"Webhook-Id": {id}, "Webhook-Timestamp": {timestamp}, "Webhook-Signature": {Sign(id, timestamp, body, current, old)}}

	require.NoError(t, receiver(t, current).VerifyIgnoringTimestamp(body, header))
	require.NoError(t, receiver(t, old).VerifyIgnoringTimestamp(body, header))
	require.Error(t, receiver(t, NewSecret()).VerifyIgnoringTimestamp(body, header))
}

func TestVerifyAcceptsTheReferenceSignatureAndNothingElse(t *testing.T) {
	secret := NewSecret()
	signed, err := receiver(t, secret).Sign(id, time.Unix(1900000000, 0), body)
	require.NoError(t, err)

	require.True(t, Verify(signed, id, timestamp, body, secret))
	require.True(t, Verify("v1,other "+signed, id, timestamp, body, secret))
	require.False(t, Verify(signed, "msg_2", timestamp, body, secret))
	require.False(t, Verify(signed, id, "1900000001", body, secret))
	require.False(t, Verify(signed, id, timestamp, body[1:], secret))
	require.False(t, Verify(signed, id, timestamp, body, NewSecret()))
	require.False(t, Verify("", id, timestamp, body, secret))
}

func TestSecrets(t *testing.T) {
	of := func(size int) string { return "whsec_" + base64.StdEncoding.EncodeToString(make([]byte, size)) }
	for _, good := range []string{NewSecret(), of(24), of(64)} {
		require.NoError(t, CheckSecret(good))
	}
	for _, bad := range []string{"", of(23), of(65), of(32)[6:], strings.TrimRight(of(32), "="), of(33) + "!"} {
		require.ErrorContains(t, CheckSecret(bad), "24 to 64 bytes in base64", bad)
	}
}
