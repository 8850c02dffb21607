package sender

import (
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/hookqueue/hookqueue/shared/retry"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

const (
	longestExcerpt = 1 << 10
	longestError   = 400
	// The status is the answer. The rest of a body is read only to keep the connection, and only while that is cheap.
	longestBody = 64 << 10
	bodyTimeout = 2 * time.Second
)

func read(response *http.Response, hangUp func()) webhook.Outcome {
	got := webhook.Outcome{StatusCode: response.StatusCode}
	if wait := response.Header.Get("Retry-After"); wait != "" {
		got.RetryAfter = retry.ParseAfter(wait, time.Now())
	}
	if response.StatusCode/100 == 3 {
		got.Error = redirect(response)
	}
	if response.ContentLength != 0 {
		defer time.AfterFunc(bodyTimeout, hangUp).Stop()
		excerpt, _ := io.ReadAll(io.LimitReader(response.Body, longestExcerpt))
		_, _ = io.CopyN(io.Discard, response.Body, longestBody)
		got.Response = asText(string(excerpt), longestExcerpt)
	}
	return got
}

// redirect names the new place without its query and password, which are often those of the request.
func redirect(response *http.Response) string {
	location, err := response.Location()
	if err != nil {
		return ""
	}
	location.User, location.RawQuery, location.Fragment = nil, "", ""
	return asText("redirects are not followed; if the receiver has moved, change the URL to "+location.String(), longestError)
}

// asText is the start of whatever a receiver said, as text that every database stores.
func asText(said string, limit int) string {
	return strings.ToValidUTF8(strings.ReplaceAll(said[:min(len(said), limit)], "\x00", "?"), "?")
}
