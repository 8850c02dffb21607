package manage

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/hookqueue/hookqueue/shared/shape"
	"github.com/hookqueue/hookqueue/shared/shape/script"
	"github.com/hookqueue/hookqueue/shared/signature"
	"github.com/hookqueue/hookqueue/shared/webhook"
	"github.com/hookqueue/hookqueue/shared/wire"
)

// Limits on credentials. Each is a promise of the API, stated in docs/api.md.
const (
	longestSecret = 8 << 10  // as much as all of an endpoint's headers
	longestPEM    = 32 << 10 // a chain of a dozen certificates
)

// applyCredentials replaces each part that is given. It changes none in place, so a copy of c keeps the old ones.
func applyCredentials(s wire.DeliverySettings, c *webhook.Credentials) error {
	var problems [4]error
	if s.Script.Given {
		c.Script, problems[0] = changedScript(s.Script.Value, c.Script)
	}
	if s.OAuth2.Given {
		c.OAuth2, problems[1] = changedOAuth2(s.OAuth2.Value, orZero(c.OAuth2))
	}
	if s.TLS.Given {
		c.TLS, problems[2] = changedTLS(s.TLS.Value, orZero(c.TLS))
	}
	if s.Signature.Given {
		c.Signature, problems[3] = changedSignature(s.Signature.Value, orZero(c.Signature))
	}
	return cmp.Or(problems[:]...)
}

func orZero[T any](part *T) T { return *cmp.Or(part, new(T)) }

func required(field, value, what string) error {
	if value == "" {
		return refuse(Invalid, field, "is required; give %s", what)
	}
	return atMost(field, value, longestSecret)
}

func changedScript(given, old string) (string, error) {
	if strings.TrimSpace(given) == "" {
		return "", nil
	}
	source, err := unmasked("script", given, old)
	return source, cmp.Or(err, atMost("script", source, script.MaxSource))
}

// compile checks a new script. It starts a process, so it runs before the endpoint's row is locked.
func (m *Manager) compile(ctx context.Context, given string) error {
	if text := strings.TrimSpace(given); text == "" || text == wire.Masked {
		return nil
	}
	if err := atMost("script", given, script.MaxSource); err != nil {
		return err
	}
	err := m.shaper.Compile(ctx, given)
	if fault, is := errors.AsType[*shape.ScriptError](err); is {
		return refuse(Invalid, "script", "does not compile: %v", fault)
	}
	if err != nil {
		return refuse(NotNow, "script", "could not be checked: %v", err)
	}
	return nil
}

func changedSignature(s, old webhook.Signature) (_ *webhook.Signature, err error) {
	if s == (webhook.Signature{}) {
		return nil, nil //nolint:nilnil // The empty object clears the setting.
	}
	s.Scheme, s.Header = strings.ToLower(strings.TrimSpace(s.Scheme)), strings.TrimSpace(s.Header)
	s.Secret, err = unmasked("signature.secret", s.Secret, old.Secret)
	return &s, cmp.Or(err, invalidPart(signature.CheckScheme(s)), atMost("signature.secret", s.Secret, longestSecret))
}
