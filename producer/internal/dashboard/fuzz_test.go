package dashboard

import (
	"encoding/json"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/producer/internal/manage"
)

func FuzzSearch(f *testing.F) {
	for _, seed := range []string{"42", "#42", `""`, "a.test user_id=42, b = 'c'", `"user_id": 42,`, `a=""`, ", a=1", "=", "msg_ab_7"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, typed string) {
		s := search{Text: strings.TrimSpace(typed)}
		for _, s.As = range s.Readings() {
			filter, err := s.filter(inEnglish)
			if err == nil {
				require.NotEmpty(t, filter.URL+filter.Value+strings.Join(filter.Payload, ""), "an empty filter would erase every webhook")
			}
			link, err := url.Parse(s.Link("/webhooks"))
			require.NoError(t, err)
			require.Equal(t, url.Values{"q": {s.Text}, "as": {string(s.As)}}, link.Query())
		}
	})
}

func FuzzFormLines(f *testing.F) {
	for _, seed := range []string{"X-Key: a:b\r\n\r\n X-Other :", "audience=https://a.test/?b=c\nb=", "a: 1\na: 2", ":", "="} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, typed string) {
		if headers, err := parseHeaders(typed); err == nil {
			savedAgain, err := parseHeaders(pairLines(headers, ": "))
			require.NoError(t, err)
			require.Equal(t, headers, savedAgain)
		}
		if params, err := parseParams(typed); err == nil {
			savedAgain, err := parseParams(pairLines(params, "="))
			require.NoError(t, err)
			require.Equal(t, params, savedAgain)
		}
	})
}

func FuzzEndpointForm(f *testing.F) {
	for _, seed := range []string{"", "0.5", "400, 422", `{"ok": true}`, "NaN", "-Inf", "1e999"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, typed string) {
		forms := []endpointForm{{EventTypes: typed}, {Filter: typed}, {MaxConcurrency: typed}, {RateLimit: typed}}
		for _, name := range append([]string{"debounce_seconds"}, sections["answers"]...) {
			forms = append(forms, endpointForm{More: readSections(url.Values{name: {typed}})})
		}
		for _, form := range forms {
			settings, err := form.settings()
			if err != nil {
				require.ErrorAs(t, err, new(*manage.Refusal), "the form can show it beside its field")
				continue
			}
			_, err = json.Marshal([]json.RawMessage{settings.Filter, settings.Success})
			require.NoError(t, err)
			shown := limitText(settings.Timeout.Value)
			savedAgain, err := sectionFields{"timeout_seconds": shown}.settings()
			require.NoError(t, err)
			require.Equal(t, shown, limitText(savedAgain.Timeout.Value))
		}
	})
}

func FuzzShownURL(f *testing.F) {
	for _, seed := range []string{"https://ana:hush@a.test/b@c", "https://a:b@c@a.test?d", "https://a.test/@ana", "//ana@a.test"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, stored string) {
		parsed, err := url.Parse(stored)
		if err != nil || parsed.User == nil {
			return
		}
		shown, err := url.Parse(strings.Replace(address(stored), "//…@", "//", 1))
		require.NoError(t, err)
		require.Nil(t, shown.User)
		require.Equal(t, parsed.Host, shown.Host)
	})
}
