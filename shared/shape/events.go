package shape

import (
	"cmp"
	"html"
	"net/url"
	"slices"
	"strings"

	"github.com/hookqueue/hookqueue/shared/webhook"
)

// wordpressEvents are the plugin's built-in events.
var wordpressEvents = []string{
	"post.published", "post.updated", "post.unpublished", "post.trashed", "post.deleted",
	"user.created", "user.updated", "user.deleted",
	"comment.created", "comment.updated", "comment.deleted",
	"media.uploaded", "media.deleted",
}

var engineTitles = map[string]string{
	webhook.EventDestinationDown:  "Destination down",
	webhook.EventDestinationUp:    "Destination up again",
	webhook.EventEndpointDisabled: "Endpoint disabled",
	webhook.EventWebhookFailed:    "Webhook failed",
	webhook.EventTest:             "Test from hookqueue",
}

// wordpressMessage never links to the url of a user or the author_url of a comment, which any visitor can choose.
func wordpressMessage(eventType, site string, data object) (m message, known bool) {
	subject, verb, _ := strings.Cut(eventType, ".")
	name := cmp.Or(data.text("title"), data.text("display_name"), data.text("login"), data.text("author_name"))
	// Other publishers use these types too, with fields of their own.
	if !slices.Contains(wordpressEvents, eventType) || name == "" && data.text("object") != subject {
		return message{}, false
	}
	id, noun := url.QueryEscape(data.text("id")), subject
	switch subject {
	case "post":
		noun = cmp.Or(OneLine(data.text("post_type")), noun)
		m.add("", withoutMarkup(cmp.Or(data.text("excerpt"), data.text("content"))))
		m.link = safeLink(data.text("url"))
	case "media":
		m.add("", withoutMarkup(data.text("caption")))
		m.add("Type", data.text("mime_type"))
		m.link = safeLink(data.text("url"))
	case "user":
		m.add("Roles", data.text("roles"))
		if verb != "deleted" {
			m.link = siteLink(site, "wp-admin/user-edit.php?user_id="+id)
		}
	case "comment":
		m.add("", withoutMarkup(data.text("content")))
		m.add("Status", data.text("status"))
		m.link = commentLink(site, id, data)
	}
	m.add("Changed", data.text("changed"))
	m.add("Site", strings.TrimPrefix(strings.TrimPrefix(site, "https://"), "http://"))
	// WordPress stores the & of a title or a name as &amp;.
	m.title = capitalized(noun) + " " + verb + ": " + cmp.Or(OneLine(html.UnescapeString(name)), "#"+id)
	return m, true
}

func commentLink(site, id string, data object) string {
	if data.text("status") == "pending" {
		return siteLink(site, "wp-admin/comment.php?action=editcomment&c="+id)
	}
	return siteLink(site, "?p="+url.QueryEscape(data.text("post_id"))+"#comment-"+id)
}

func siteLink(site, page string) string { return safeLink(strings.TrimSuffix(site, "/") + "/" + page) }

func engineMessage(eventType string, data object) (m message, known bool) {
	m.title, known = engineTitles[eventType]
	if !known || data == nil {
		return message{}, false
	}
	if destination := data.text("destination"); destination != "" {
		m.title += ": " + destination
	}
	m.add("Webhook", data.text("id"))
	m.add("Endpoint", data.text("endpoint_id"))
	m.add("Reason", data.text("reason"))
	m.add("Last error", data.text("last_error"))
	m.add("Down since", data.text("down_since"))
	m.link = safeLink(data.text("url"))
	return m, true
}
