package signature

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/shared/webhook"
)

// The values come from openssl dgst -sha256 -hmac, and from PHP's hash_hmac.
func TestEachSchemeSignsAsItsServiceDoes(t *testing.T) {
	const (
		inHex    = "38e50920e537c37922c1f282960ce9cd318ea7d8bb97a4f0038ec8b7015cc46c"
		inBase64 = "OOUJIOU3w3kiwfKClgzpzTGOp9i7l6TwA47ItwFcxGw="
		withTime = "c03a51c58c05fbf379c71c49bc2bd82e02b0b48d7e40dc14e9a0545476842a74"
	)
	for s, want := range map[webhook.Signature]string{
		{Scheme: "github"}:                   "X-Hub-Signature-256: sha256=" + inHex,
		{Scheme: "stripe"}:                   "Stripe-Signature: t=1700000000,v1=" + withTime,
		{Scheme: "woocommerce"}:              "X-WC-Webhook-Signature: " + inBase64,
		{Scheme: "hex"}:                      "X-Signature: " + inHex,
		{Scheme: "base64", Header: "x-HMAC"}: "x-HMAC: " + inBase64,
	} {
		s.Secret = "whsec_sêgredo 1"
		require.NoError(t, CheckScheme(s))
		header, value := SignAs(s, "1700000000", []byte(`{"nome":"ação"}`))
		require.Equal(t, want, header+": "+value)
	}
}

func TestASignatureThatCannotBeSentIsRefusedByItsField(t *testing.T) {
	for s, want := range map[webhook.Signature]string{
		{Scheme: "md5", Secret: "s"}:                              "signature.scheme must be",
		{Scheme: "hex"}:                                           "signature.secret is required",
		{Scheme: "hex", Secret: "s", Header: "X Sig"}:             "signature.header has the name",
		{Scheme: "hex", Secret: "s", Header: "Webhook-Signature"}: "which hookqueue controls",
		{Scheme: "hex", Secret: "s", Header: "Content-Type"}:      "which the request already uses",
	} {
		require.ErrorContains(t, CheckScheme(s), want)
	}
}
