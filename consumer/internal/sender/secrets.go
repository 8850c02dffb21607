package sender

import (
	"cmp"
	"encoding/json"
	"html"
	"net/url"
	"slices"
	"strings"

	"github.com/hookqueue/hookqueue/shared/request"
)

// shortestSecret leaves out values such as "1", "true" and "pt-BR", whose masks would make any answer unreadable.
const shortestSecret = 6

// publicHeaders hold no secret, and their values appear in ordinary answers.
var publicHeaders = []string{"accept", "accept-charset", "accept-encoding", "accept-language", "content-type", "user-agent"}

// secrets is what a receiver or a token server may echo, and what must not be kept.
type secrets []string

func secretsOf(r Request) (all secrets) {
	all.add(r.Token, r.refusedToken)
	if user := r.URL.User; user != nil {
		password, _ := user.Password()
		all.add(cmp.Or(password, user.Username()), request.Basic(user))
	}
	if o := r.OAuth2; o != nil {
		all.add(o.ClientSecret, request.Basic(url.UserPassword(url.QueryEscape(o.ClientID), url.QueryEscape(o.ClientSecret))))
	}
	if r.Signature != nil {
		all.add(r.Signature.Secret)
	}
	for _, headers := range []map[string]string{r.StoredHeaders, r.ScriptHeaders} {
		for name, value := range headers {
			if !slices.ContainsFunc(publicHeaders, func(public string) bool { return strings.EqualFold(public, name) }) {
				_, afterScheme, _ := strings.Cut(value, " ") // as in "Bearer KEY"
				all.add(value, afterScheme)
			}
		}
	}
	return all
}

func (s *secrets) add(values ...string) {
	for _, value := range values {
		if value = strings.TrimSpace(value); len(value) >= shortestSecret {
			*s = append(*s, value)
		}
	}
}

// spellings is each secret as JSON, PHP's JSON, a URL and HTML write it. The longest come first, since one may contain another.
func (s secrets) spellings() (all []string) {
	for _, secret := range s {
		all = append(all, secret)
		if escaped := url.QueryEscape(secret); escaped != secret {
			quoted, _ := json.Marshal(secret)
			inJSON := string(quoted[1 : len(quoted)-1])
			inPHPsJSON := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "/", `\/`).Replace(secret)
			all = append(all, escaped, html.EscapeString(secret), inJSON, strings.ReplaceAll(inJSON, "/", `\/`), inPHPsJSON)
		}
	}
	slices.SortFunc(all, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	return all
}

// line is the excerpt of an error or a header.
func (s secrets) line(text string) string { return s.excerpt(body{text: text}, longestError) }

// excerpt masks before it shortens, so that no secret is cut in two.
func (s secrets) excerpt(said body, limit int) string {
	text, spellings := said.text, s.spellings()
	for _, secret := range spellings {
		text = strings.ReplaceAll(text, secret, request.Mask)
	}
	if said.cut {
		for _, secret := range spellings {
			text = withoutStartOf(secret, text)
		}
	}
	return asText(text, limit)
}

// withoutStartOf drops the part of a secret that a text was cut in.
func withoutStartOf(secret, text string) string {
	for n := min(len(secret), len(text)); n > 0; n-- {
		if rest, found := strings.CutSuffix(text, secret[:n]); found {
			return rest
		}
	}
	return text
}
