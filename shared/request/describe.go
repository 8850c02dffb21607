package request

import (
	"encoding/base64"
	"net/http"
	"net/url"
	"strings"

	"github.com/hookqueue/hookqueue/shared/webhook"
	"github.com/hookqueue/hookqueue/shared/wire"
)

// Mask stands for a secret in what is kept or shown.
const Mask = wire.Masked

// Describe says what a request is, without its body and its secrets. Signatures are shown.
func Describe(s Spec, r *http.Request) webhook.Exchange {
	headers := make(map[string]string, len(r.Header))
	for name, values := range r.Header {
		_, stored := s.StoredHeaders[name]
		_, scripted := s.ScriptHeaders[name]
		switch {
		case len(values) == 0:
		case stored, scripted, name == "Authorization":
			headers[name] = Mask
		default:
			headers[name] = strings.Join(values, ", ")
		}
	}
	return webhook.Exchange{URL: WithoutPassword(s.URL), Method: r.Method, RequestHeaders: headers}
}

// WithoutPassword drops the user too, since some APIs take their key there.
func WithoutPassword(u *url.URL) string {
	shown := *u
	shown.User = nil
	return shown.String()
}

// Basic is a user and password as HTTP's Basic scheme writes them.
func Basic(user *url.Userinfo) string {
	password, _ := user.Password()
	return base64.StdEncoding.EncodeToString([]byte(user.Username() + ":" + password))
}
