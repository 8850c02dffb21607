package sender

import (
	"encoding/json"
	"html"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/shared/request"
	"github.com/hookqueue/hookqueue/shared/retry"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

func responseWith(status int, header http.Header, text string) http.Response {
	return http.Response{StatusCode: status, Header: header, ContentLength: -1, Body: io.NopCloser(strings.NewReader(text))}
}

func FuzzAnswerCharset(f *testing.F) {
	f.Add("text/html; charset=iso-8859-1", "", "n\xe3o")
	f.Add("text/html; charset=iso-8859-1", "", "não")
	f.Add("text/plain; charset=utf-16", "", "\xff\xfeo\x00k\x00")
	f.Add("", "gzip", gzipped(strings.Repeat("é", 1<<14)))
	f.Add("text/html", "deflate", "<meta charset=koi8-r>\xc4\xc1\x00")
	f.Fuzz(func(t *testing.T, contentType, encoding, text string) {
		header := http.Header{"Content-Type": {contentType}, "Content-Encoding": {encoding}}
		failure := responseWith(http.StatusInternalServerError, header, text)
		kept := judgeAnswer(&failure, retry.Policy{}, nil, func() {}).Response

		require.True(t, utf8.ValidString(kept) && !strings.Contains(kept, "\x00"), "every database can store it")
		require.LessOrEqual(t, len(kept), longestFailure)
		isPlain := utf8.ValidString(text) && !strings.ContainsAny(text, "\x00\ufeff") && len(text) < longestFailure
		if isPlain && encoding == "" {
			require.Equal(t, text, kept, "valid UTF-8 is believed before the declared charset")
		}
	})
}

func FuzzSuccessFilter(f *testing.F) {
	for _, text := range []string{`{"ok": true}`, `{"ok": "true"}`, `{"ok": true} {}`, `{"ok": true`, `{"ok": 1, "ok": true}`, "ok"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) || strings.ContainsAny(text, "\x00\ufeff") {
			return // FuzzAnswerCharset has these.
		}
		var fields map[string]json.RawMessage
		saysOK := json.Unmarshal([]byte(text), &fields) == nil && string(fields["ok"]) == "true"

		answer := responseWith(http.StatusOK, http.Header{}, text)
		got := judgeAnswer(&answer, retry.Policy{Success: webhook.Filter{"ok": true}}, nil, func() {})
		require.Equal(t, saysOK, got.Succeeded())
		require.Equal(t, saysOK, got.Error == "")
	})
}

func FuzzEchoedSecret(f *testing.F) {
	for _, middle := range []string{"", "a/b+c=", `<"&'>`, `"/`, "é \\", request.Mask} {
		f.Add(middle, "unknown key: ", uint(14))
	}
	f.Fuzz(func(t *testing.T, middle, before string, cutAt uint) {
		const start, end = "hush", "mute"
		if strings.Contains(before+middle, start) || strings.Contains(before+middle, end) {
			return
		}
		secret := start + middle + end
		quoted, err := json.Marshal(secret)
		require.NoError(t, err)
		inPHPsJSON := strings.ReplaceAll(string(quoted), "/", `\/`)

		for _, echo := range []string{secret, url.QueryEscape(secret), html.EscapeString(secret), string(quoted), inPHPsJSON} {
			text := before + echo
			require.NotRegexp(t, start+"|"+end, secrets{secret}.excerpt(body{text: text}, longestFailure))
			cut := body{text: text[:cutAt%uint(len(text))], cut: true}
			require.NotContains(t, secrets{secret}.excerpt(cut, longestFailure), start)
		}
	})
}
