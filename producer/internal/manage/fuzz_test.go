package manage

import (
	"encoding/json"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/shared/webhook"
	"github.com/hookqueue/hookqueue/shared/wire"
)

func FuzzCursor(f *testing.F) {
	for _, text := range []string{"", "7", "NywyMDMwLTAxLTMxIDA5OjAwOjAw", "LTEs", "MSwnIE9SIDE", "events.MSw"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		at, err := parseCursor(text)
		if err != nil {
			require.Equal(t, errBadCursor, err)
			return
		}
		again, err := parseCursor(cursor(at))
		require.NoError(t, err)
		require.Equal(t, at, again)
		require.Regexp(t, `^[\d :.-]*$`, at.CreatedAt)
	})
}

// The database refuses a whole search for a path that it cannot read.
func FuzzPayloadSearch(f *testing.F) {
	for _, text := range []string{"data.user_id=42", "$.items[0][1].sku = A=1", "[0]=1", `a"."b=1`, "a..b=1", "a[*]=1", "é\xff=1"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		fields, err := parseFields(wire.Fields{text})
		if err != nil {
			require.ErrorAs(t, err, new(*Refusal))
			return
		}
		require.Regexp(t, `^\$(\."[^"\\\pC]+"|\[\d+\])+$`, fields[0].Path)
		require.True(t, strings.HasSuffix(strings.TrimSpace(text), fields[0].Value))
	})
}

func FuzzSearchTime(f *testing.F) {
	for _, text := range []string{"2030-01-31", "2030-01-31 06:00:00-03", "2030-01-31T12:00:00 03:00", "2030-01-31 09:00:00", "today"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		at, err := parseBound("since", text)
		if err != nil || at.IsZero() {
			return
		}
		require.Contains(t, text, at.Format(time.DateOnly), "the day is the one that was typed")
		if strings.TrimSpace(text) != at.Format(time.DateOnly) {
			require.Regexp(t, `:\d\d([.,]\d+)?(Z|[ +-]\d\d)`, text, "no zone is guessed")
		}
	})
}

func FuzzMaskedURL(f *testing.F) {
	for _, text := range []string{"", "a@b", "1/a", "1?a", "1#a", "a&b=c", "%", `\`, "a\nb"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		const mark = "hunter2"
		if strings.Contains(text, mark) {
			return
		}
		urls := []string{
			"https://" + url.UserPassword("ana", text+mark).String() + "@shop.test/hook",
			"https://" + url.User(text+mark).String() + "@shop.test/hook",
			"https://shop.test/hook?token=" + url.QueryEscape(text) + mark,
			"https://hooks.slack.com/" + url.PathEscape(text) + mark,
		}
		if !strings.Contains(text, "@") { // After an @, a password that is not encoded can read as a host and a path.
			urls = append(urls, "https://ana:"+text+mark+"@shop.test/hook")
		}
		for _, raw := range urls {
			require.NotContains(t, maskURL(raw), mark, raw)
		}
	})
}

// A person reads an endpoint, and saves it again as it was shown.
func FuzzCredentials(f *testing.F) {
	for _, text := range []string{
		`{"oauth2": {"token_url": "https://u:p@login.test/t?k=v", "client_id": "a", "client_secret": "b", "params": {"c": "d"}}}`,
		`{"signature": {"scheme": " GitHub", "secret": "s", "header": "X-Sig"}, "script": "function handler(w) {}"}`,
		`{"tls": {"legacy": true, "key": " "}, "oauth2": {}}`, `{"tls": {"key": " "}}`,
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var given webhook.Credentials
		if json.Unmarshal([]byte(text), &given) != nil {
			return
		}
		var saved webhook.Credentials
		if err := applyCredentials(settingsWith(given), &saved); err != nil {
			require.ErrorAs(t, err, new(*Refusal))
			return
		}
		shown := Concealed(webhook.Endpoint{Credentials: &saved}).Credentials
		for _, secret := range []string{shown.Script, orZero(shown.OAuth2).ClientSecret, orZero(shown.TLS).Key, orZero(shown.Signature).Secret} {
			require.Contains(t, []string{"", wire.Masked}, secret)
		}

		savedAgain := saved
		require.NoError(t, applyCredentials(settingsWith(*shown), &savedAgain))
		want, _ := json.Marshal(saved)
		got, _ := json.Marshal(savedAgain)
		require.JSONEq(t, string(want), string(got))
	})
}

func settingsWith(c webhook.Credentials) wire.DeliverySettings {
	return wire.DeliverySettings{
		Script: wire.Give(c.Script), OAuth2: wire.Give(orZero(c.OAuth2)), TLS: wire.Give(orZero(c.TLS)),
		Signature: wire.Give(orZero(c.Signature)),
	}
}
