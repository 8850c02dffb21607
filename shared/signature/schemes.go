package signature

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hookqueue/hookqueue/shared/webhook"
)

// defaultHeaders are each service's own. The last two belong to no service, and take the name that home-made receivers use most.
var defaultHeaders = map[string]string{
	"github":      "X-Hub-Signature-256",
	"stripe":      "Stripe-Signature",
	"woocommerce": "X-WC-Webhook-Signature",
	"hex":         "X-Signature",
	"base64":      "X-Signature",
}

// CheckScheme refuses a signature that could not be sent. Its errors name the field, and never quote the secret.
func CheckScheme(s webhook.Signature) error {
	switch {
	case defaultHeaders[s.Scheme] == "":
		return errors.New("signature.scheme must be github, stripe, woocommerce, hex or base64")
	case s.Secret == "":
		return errors.New("signature.secret is required; give the secret that the receiver uses to check the signature")
	case s.Header == "":
		return nil
	case slices.Contains([]string{"content-type", "user-agent"}, strings.ToLower(s.Header)):
		return fmt.Errorf("signature.header is %q, which the request already uses; use a name such as X-Signature", s.Header)
	}
	if err := webhook.CheckHeaders(map[string]string{s.Header: ""}); err != nil {
		return fmt.Errorf("signature.header %w", err)
	}
	return nil
}

// SignAs gives the header of a scheme. Each is an HMAC-SHA256, keyed with the secret's literal text.
func SignAs(s webhook.Signature, timestamp string, body []byte) (header, value string) {
	mac := hmac.New(sha256.New, []byte(s.Secret))
	if s.Scheme == "stripe" {
		mac.Write([]byte(timestamp + "."))
	}
	mac.Write(body)
	header, sum := cmp.Or(s.Header, defaultHeaders[s.Scheme]), mac.Sum(nil)
	switch s.Scheme {
	case "github":
		return header, "sha256=" + hex.EncodeToString(sum)
	case "stripe":
		return header, "t=" + timestamp + ",v1=" + hex.EncodeToString(sum)
	case "hex":
		return header, hex.EncodeToString(sum)
	default:
		return header, base64.StdEncoding.EncodeToString(sum)
	}
}
