package wordpress

import (
	"cmp"
	"io"
	"maps"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/net/html"

	"github.com/hookqueue/hookqueue/test/rig"
	"github.com/hookqueue/hookqueue/test/wordpress/wp"
)

// A session uses wp-admin without a browser.
type session struct {
	client *http.Client
	admin  string
}

func (b *blog) logIn(t *testing.T, user string) session {
	t.Helper()
	jar, err := cookiejar.New(nil)
	require.NoError(t, err)
	s := session{client: &http.Client{Jar: jar, Timeout: rig.Patience}, admin: b.URL() + "/wp-admin/"}
	require.Contains(t, s.post(t, b.URL()+"/wp-login.php", url.Values{"log": {user}, "pwd": {wp.Password}, "redirect_to": {s.admin + "profile.php"}}), "wpadminbar")
	return s
}

func (s session) get(t *testing.T, page string) string {
	t.Helper()
	response, err := s.client.Get(s.admin + page)
	require.NoError(t, err)
	defer response.Body.Close()
	return read(t, response.Body)
}

func (s session) post(t *testing.T, target string, values url.Values) string {
	t.Helper()
	response, err := s.client.PostForm(target, values)
	require.NoError(t, err)
	defer response.Body.Close()
	return read(t, response.Body)
}

// form finds the page's first form for the action, and gives its target and hidden fields.
func (s session) form(t *testing.T, page, action string) (string, url.Values) {
	t.Helper()
	pattern := regexp.MustCompile(`action="([^"]+)"[^<]*<input type="hidden" name="hookqueue_action" value="` + action + `"><input [^>]* value="(\w+)"`)
	found := pattern.FindStringSubmatch(s.get(t, page))
	require.NotNil(t, found, "%s has no form for %s", page, action)
	return html.UnescapeString(found[1]), url.Values{"hookqueue_action": {action}, "_wpnonce": {found[2]}}
}

// submit fills that form in, and gives the page that follows.
func (s session) submit(t *testing.T, page, action string, fields url.Values) string {
	t.Helper()
	target, values := s.form(t, page, action)
	maps.Copy(values, fields)
	return s.post(t, target, values)
}

// resubmit sends a form of the given HTML as a browser would: with all that it shows, except for the changes.
func (s session) resubmit(t *testing.T, page, action string, changes url.Values) string {
	t.Helper()
	target, values := shownForm(t, page, action)
	maps.Copy(values, changes)
	return s.post(t, target, values)
}

func shownForm(t *testing.T, page, action string) (target string, values url.Values) {
	t.Helper()
	document, err := html.Parse(strings.NewReader(page))
	require.NoError(t, err)
	for form := range document.Descendants() {
		if form.Type != html.ElementNode || form.Data != "form" {
			continue
		}
		values = url.Values{}
		for field := range form.Descendants() {
			if value, sent := fieldValue(field); sent {
				values.Add(attribute(field, "name"), value)
			}
		}
		if cmp.Or(values.Get("hookqueue_action"), values.Get("action")) == action {
			return attribute(form, "action"), values
		}
	}
	require.FailNow(t, "the page has no form for "+action, "its notices: %s", notices(page))
	return "", nil
}

func fieldValue(field *html.Node) (value string, sent bool) {
	if attribute(field, "name") == "" || hasAttribute(field, "disabled") {
		return "", false
	}
	switch kind := attribute(field, "type"); {
	case field.Data == "textarea" && field.FirstChild != nil:
		return strings.ReplaceAll(field.FirstChild.Data, "\n", "\r\n"), true
	case field.Data == "select":
		options := slices.DeleteFunc(slices.Collect(field.Descendants()), func(n *html.Node) bool { return n.Data != "option" })
		chosen := slices.IndexFunc(options, func(n *html.Node) bool { return hasAttribute(n, "selected") })
		return attribute(options[max(chosen, 0)], "value"), true
	case kind == "checkbox", kind == "radio":
		return attribute(field, "value"), hasAttribute(field, "checked")
	case kind == "text":
		return strings.NewReplacer("\r", "", "\n", "").Replace(attribute(field, "value")), true
	default:
		return attribute(field, "value"), field.Data != "button" && kind != "submit"
	}
}

func attribute(n *html.Node, name string) string {
	for _, a := range n.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}

func hasAttribute(n *html.Node, name string) bool {
	return slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return a.Key == name })
}

var pluginNotice = regexp.MustCompile(`<div class="notice notice-(\w+) inline"><p>(.*?)</p>`)

// notices gives a line for each of the plugin's notices, such as "success: Endpoint added.".
func notices(page string) string {
	var lines []string
	for _, found := range pluginNotice.FindAllStringSubmatch(page, -1) {
		lines = append(lines, found[1]+": "+html.UnescapeString(found[2]))
	}
	return strings.Join(lines, "\n")
}

// requireNotice wants exactly one, of that kind and with those words.
func requireNotice(t *testing.T, page, kind, words string) {
	t.Helper()
	require.Regexp(t, "^"+kind+": .*"+regexp.QuoteMeta(words)+".*$", notices(page))
}

// linkTo gives the address, within wp-admin, of the page's first link with that text.
func linkTo(t *testing.T, page, text string) string {
	t.Helper()
	found := regexp.MustCompile(`href="[^"]*/wp-admin/([^"]+)">` + regexp.QuoteMeta(text) + `<`).FindStringSubmatch(page)
	require.NotNil(t, found, "the page has no link %q", text)
	return html.UnescapeString(found[1])
}

func read(t *testing.T, body io.Reader) string {
	t.Helper()
	text, err := io.ReadAll(body)
	require.NoError(t, err)
	return string(text)
}
