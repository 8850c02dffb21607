package wordpress

import (
	"html"
	"io"
	"maps"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"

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

func read(t *testing.T, body io.Reader) string {
	t.Helper()
	text, err := io.ReadAll(body)
	require.NoError(t, err)
	return string(text)
}
