package sender

import (
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/shared/request"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

// answering is a request to a receiver that answers with these headers, each as "Name: value".
func answering(t *testing.T, status int, body string, headers ...string) Request {
	return requestTo(t, listen(t, func(w http.ResponseWriter, _ *http.Request) {
		for _, header := range headers {
			name, value, _ := strings.Cut(header, ": ")
			w.Header().Add(name, value)
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}))
}

func gzipped(text string) string {
	var packed strings.Builder
	w := gzip.NewWriter(&packed)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return packed.String()
}

func TestAFailuresAnswerIsReadable(t *testing.T) {
	const latin1 = "Content-Type: text/html; charset=iso-8859-1"
	page := strings.Repeat("x", 6<<10) + "não"
	for name, c := range map[string]struct{ header, body, want string }{
		"Latin-1":              {latin1, "n\xe3o est\xe1", "não está"},
		"UTF-8 called Latin-1": {latin1, "não", "não"},
		"a charset in a page":  {"Content-Type: text/html", "<meta charset=koi8-r>\xc4\xc1", "<meta charset=koi8-r>да"},
		"UTF-16":               {"Content-Type: text/plain", "\xff\xfen\x00\xe3\x00o\x00", "não"},
		"gzip":                 {"Content-Encoding: gzip", gzipped("não"), "não"},
		"gzip in name only":    {"Content-Encoding: gzip", "não", "não"},
		"gzip of a huge page":  {"Content-Encoding: gzip", gzipped(strings.Repeat("x", 4<<20)), strings.Repeat("x", longestFailure)},
		"a long page":          {"Content-Type: text/html", page, page},
	} {
		require.Equal(t, c.want, newSender(t, nil).Send(t.Context(), answering(t, 500, c.body, c.header)).Response, name)
	}
}

func TestA2xxMustPassTheSuccessFilter(t *testing.T) {
	padded := func(size int, ok bool) string {
		return fmt.Sprintf(`{"a": %q, "ok": %t}`, strings.Repeat("x", size), ok)
	}
	for name, c := range map[string]struct {
		body, whyNoSuccess string
		kept               int
	}{
		"it passes":       {padded(500<<10, true), "", longestSuccess},
		"with a BOM":      {"\ufeff" + `{"ok":true}`, "", 11},
		"in gzip":         {gzipped(`{"ok":true}`), "", 11},
		"it does not":     {padded(9<<10, false), "does not pass", longestFailure},
		"it is no JSON":   {"OK", "is not JSON", 2},
		"it is empty":     {"", "is not JSON", 0},
		"it is too large": {padded(longestJudged, true), "over 1 MiB", longestFailure},
	} {
		r := answering(t, 200, c.body)
		r.Policy.Success = webhook.Filter{"ok": true}
		got := newSender(t, nil).Send(t.Context(), r)
		require.Equal(t, c.whyNoSuccess == "", got.Succeeded(), name)
		require.Contains(t, got.Error, c.whyNoSuccess, name)
		require.Len(t, got.Response, c.kept, name)
	}
}

func TestABodyThatEndsEarlyAfterA200IsASuccess(t *testing.T) {
	r := answering(t, 200, `{"ok":true}`, "Content-Length: 99")
	require.True(t, newSender(t, nil).Send(t.Context(), r).Succeeded())
	r.Policy.Success = webhook.Filter{"ok": true}
	require.True(t, newSender(t, nil).Send(t.Context(), r).Succeeded())
}

func TestTheLongestOfRepeatedWaitsCounts(t *testing.T) {
	r := answering(t, 429, "", "Retry-After: soon", "Retry-After: 60", "Retry-After: 5")
	require.Equal(t, time.Minute, newSender(t, nil).Send(t.Context(), r).RetryAfter)
}

func TestAnEchoedSecretIsMasked(t *testing.T) {
	const key = "hunter2/+&="
	echo := fmt.Sprintf(`%s %s hunter2\/+&= hunter2/+&amp;= my-password YW5hOm15LXBhc3N3b3Jk application/json`, key, url.QueryEscape(key))
	r := answering(t, 400, echo, "X-Echo: "+key, "Set-Cookie: id=1", "X-Auth-Token: 1", "WWW-Authenticate: Bearer")
	r.URL.User = url.UserPassword("ana", "my-password")
	r.StoredHeaders = map[string]string{"X-Key": "Key " + key, "Content-Type": "application/json"}
	got := newSender(t, nil).Send(t.Context(), r)
	require.Equal(t, strings.Repeat(request.Mask+" ", 6)+"application/json", got.Response)
	require.Subset(t, got.ResponseHeaders, map[string]string{
		"X-Echo": request.Mask, "Set-Cookie": request.Mask, "X-Auth-Token": request.Mask, "Www-Authenticate": "Bearer",
	})
}

func TestASecretAtTheCutLeavesNoPart(t *testing.T) {
	start := strings.Repeat("x", longestSuccess-7)
	r := answering(t, 200, start+"hunter2-and-more")
	r.StoredHeaders = map[string]string{"X-Key": "hunter2-and-more"}
	require.Equal(t, start, newSender(t, nil).Send(t.Context(), r).Response)
}

func TestTheKeptHeadersAreBounded(t *testing.T) {
	var headers []string
	for i := range 40 {
		headers = append(headers, fmt.Sprintf("X-%d: %s", i, strings.Repeat("x", 1000)))
	}
	kept := newSender(t, nil).Send(t.Context(), answering(t, 500, "", headers...)).ResponseHeaders
	require.Len(t, kept["X-0"], longestError)
	require.Less(t, len(fmt.Sprint(kept)), keptHeaderBytes+100)
}
