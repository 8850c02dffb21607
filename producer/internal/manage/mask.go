package manage

import (
	"regexp"
	"strings"

	"github.com/hookqueue/hookqueue/shared/webhook"
	"github.com/hookqueue/hookqueue/shared/wire"
)

// These work on the text, because a row that was inserted by SQL may hold a URL that no parser takes.
var (
	schemePart = regexp.MustCompile(`(?i)^(?:[^/\\?#@:]*:?[/\\]{2,}|\W*[a-z]+:[/\\])?`)
	queryValue = regexp.MustCompile(`^([^=]*=)?.+$`)
	urlInText  = regexp.MustCompile(`(?i)https?://[^\s"]+`)

	// Whoever has the path of a chat's incoming webhook can post there. It is known by its host, or by its start.
	chatHost = regexp.MustCompile(
		`(?i)(^|[./\\@\s])((slack|slack-gov|discord|discordapp|office|office365|powerplatform)\.com|logic\.azure\.com)\b`)
	chatPath = regexp.MustCompile(`/(services/T\w+/B\w+/|api/(v\d+/)?webhooks/\d{15,}/|webhookb2/)`)
)

// maskURL hides a URL's password, its query's values, and the path of a chat's incoming webhook.
func maskURL(raw string) string { return maskURLOf(raw, false) }

// maskURLOf with secretPath hides the path on any host. A self-hosted chat server may take Slack's format too.
func maskURLOf(raw string, secretPath bool) string {
	scheme := schemePart.FindString(raw)
	user, rest := maskUser(raw[len(scheme):])
	rest, _, hasFragment := strings.Cut(rest, "#")
	rest, query, hasQuery := strings.Cut(rest, "?")
	if slash := strings.IndexAny(rest, `/\`); slash >= 0 && slash < len(rest)-1 {
		if secretPath || chatHost.MatchString(scheme+rest) || chatPath.MatchString(rest) {
			rest = rest[:slash+1] + wire.Masked
		}
	}
	if hasQuery {
		pairs := strings.Split(query, "&")
		for i, pair := range pairs {
			pairs[i] = queryValue.ReplaceAllString(strings.ReplaceAll(pair, "\n", ""), "${1}"+wire.Masked)
		}
		rest += "?" + strings.Join(pairs, "&")
	}
	if hasFragment {
		rest += "#" + wire.Masked
	}
	return scheme + user + rest
}

// maskUser splits what follows the scheme into the masked user, with its @, and the rest.
func maskUser(text string) (user, rest string) {
	authority := text[:strings.IndexAny(text+"/", "/?#")]
	at := strings.LastIndexByte(authority, '@')
	if strings.Contains(authority, ":") && !hasPlainHost(text) {
		// The password may hold a / or a #, so it reaches to the last @. After a ?, that @ may as well be inside the query.
		at = strings.LastIndexByte(text, '@')
		if strings.Contains(text[:at+1], "?") {
			return text[:strings.IndexByte(text, ':')+1] + wire.Masked, ""
		}
	}
	if at < 0 {
		return "", text
	}
	name, password, _ := strings.Cut(text[:at], ":")
	if password == "" {
		return wire.Masked + "@", text[at+1:] // A user with no password is an API key.
	}
	return name + ":" + wire.Masked + "@", text[at+1:]
}

// hasPlainHost reports a URL whose host cannot be a user's name, or a piece of a password, that was taken for one.
func hasPlainHost(afterScheme string) bool {
	_, fragment, _ := strings.Cut(afterScheme, "#")
	target, err := webhook.ParseTarget("http://" + afterScheme)
	return err == nil && !strings.Contains(fragment, "@") &&
		(strings.ContainsAny(target.Hostname(), ".:") || target.Hostname() == "localhost")
}

// maskURLsIn masks those that a text quotes, as the error of a redirect does.
func maskURLsIn(text string, secretPath bool) string {
	return urlInText.ReplaceAllStringFunc(text, func(url string) string { return maskURLOf(url, secretPath) })
}

func isChat(e *webhook.Endpoint) bool { return e != nil && e.Rules.IsChat() }
