package shape

import (
	"regexp"
	"strings"
)

// discordFields are those of Execute Webhook.
var discordFields = []string{
	"content", "embeds", "components", "poll", "attachments", "allowed_mentions", "username", "avatar_url", "tts", "flags",
	"thread_name", "applied_tags",
}

var (
	// discordMarkup is what formats, mentions or links anywhere, and what makes a heading or a list at the start of a line.
	discordMarkup = regexp.MustCompile("(?m)[\\\\*_~`|<>\\[\\]]|://|^[#-]")
	// A backslash does not stop these two.
	discordMentions = strings.NewReplacer("@everyone", "@"+zeroWidthSpace+"everyone", "@here", "@"+zeroWidthSpace+"here")
	// Discord refuses the whole message if its link has a host such as localhost.
	dottedHost = regexp.MustCompile(`^https?://[^/?#:]+\.`)
)

func discordEscape(text string) string {
	return discordMentions.Replace(discordMarkup.ReplaceAllString(text, `\$0`))
}

// asDiscord wants only Discord's own fields: many other payloads have a field named content.
func asDiscord(payload []byte, top object) []byte {
	hasMessage := top.hasText("content") || top.hasObjects("embeds") || top.hasObjects("components") || top["poll"].Kind() == '{'
	if hasMessage && top.hasOnly(discordFields) {
		return payload
	}
	return nil
}

func discordMessage(m message) fields {
	title, text := m.escaped(discordEscape)
	embed := fields{"title": title}
	if text != "" {
		embed["description"] = text
	}
	if dottedHost.MatchString(m.link) {
		embed["url"] = m.link
	}
	return fields{"embeds": []fields{embed}, "allowed_mentions": fields{"parse": []string{}}}
}
