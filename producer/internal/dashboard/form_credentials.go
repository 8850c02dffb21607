package dashboard

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hookqueue/hookqueue/producer/internal/manage"
	"github.com/hookqueue/hookqueue/shared/webhook"
	"github.com/hookqueue/hookqueue/shared/wire"
)

func (f sectionFields) fillCredentials(c webhook.Credentials) {
	f["script"] = c.Script
	if o := c.OAuth2; o != nil {
		f["oauth2.token_url"], f["oauth2.client_id"], f["oauth2.client_secret"] = o.TokenURL, o.ClientID, o.ClientSecret
		f["oauth2.scopes"], f["oauth2.params"] = strings.Join(o.Scopes, " "), pairLines(o.Params, "=")
	}
	if t := c.TLS; t != nil {
		f["tls.certificate"], f["tls.key"], f["tls.ca"], f["tls.legacy"] = t.Certificate, t.Key, t.CA, ticked(t.Legacy)
	}
	if s := c.Signature; s != nil {
		f["signature.scheme"], f["signature.secret"], f["signature.header"] = s.Scheme, s.Secret, s.Header
	}
}

func pairLines(pairs map[string]string, between string) string {
	var lines strings.Builder
	for _, name := range slices.Sorted(maps.Keys(pairs)) {
		lines.WriteString(name + between + pairs[name] + "\n")
	}
	return lines.String()
}

// setCredentials sets each object whose section was in the form. With all its fields empty, an object is cleared.
func (f sectionFields) setCredentials(s *wire.DeliverySettings) error {
	params, err := parseParams(f["oauth2.params"])
	if f.text("oauth2.token_url").Given {
		s.OAuth2 = wire.Give(webhook.OAuth2{
			TokenURL: f["oauth2.token_url"], ClientID: f["oauth2.client_id"], ClientSecret: f["oauth2.client_secret"],
			Scopes: strings.Fields(f["oauth2.scopes"]), Params: params,
		})
	}
	if f.text("tls.certificate").Given {
		s.TLS = wire.Give(webhook.TLS{
			Certificate: f["tls.certificate"], Key: f["tls.key"], CA: f["tls.ca"], Legacy: f["tls.legacy"] != "",
		})
	}
	if f.text("signature.scheme").Given {
		s.Signature = wire.Give(webhook.Signature{
			Scheme: f["signature.scheme"], Secret: f["signature.secret"], Header: f["signature.header"],
		})
	}
	// Choosing "none" is enough to remove a signature. A new secret with no scheme is a mistake, and is refused.
	if s.Signature.Value.Scheme == "" && s.Signature.Value.Secret == wire.Masked {
		s.Signature.Value = webhook.Signature{}
	}
	return err
}

func parseParams(text string) (map[string]string, error) {
	params, number := map[string]string{}, 0
	for line := range strings.Lines(text) {
		number++
		switch name, value, paired := strings.Cut(line, "="); {
		case strings.TrimSpace(line) == "":
		case !paired:
			return nil, invalid("oauth2.params", fmt.Sprintf("has no = on line %d; write each as name=value", number))
		case len(params) == wire.MaxParams:
			return nil, manage.ErrTooManyParams
		default:
			params[strings.TrimSpace(name)] = strings.TrimSpace(value)
		}
	}
	return params, nil
}
