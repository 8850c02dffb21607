package sender

import (
	"io"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/hookqueue/hookqueue/shared/request"
	"github.com/hookqueue/hookqueue/shared/retry"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

const (
	// What is kept of a success is a few lines, so that the log of attempts stays smaller than the payloads.
	longestSuccess = 1 << 10
	// A failure's page often has its styles first and its error last. WordPress's has about 3 KiB.
	longestFailure = 8 << 10
	// longestError is a few lines of the dashboard, and also what is kept of one header.
	longestError = 400
	// keptHeaderBytes is the buffer that nginx gives to an answer's headers.
	keptHeaderBytes = 4 << 10
	// longestJudged holds any API's acknowledgement, even one that repeats a large record.
	longestJudged = 1 << 20
	// The status is the answer. The rest of a body is read only to keep the connection, while that is cheaper than a new one.
	longestBody = 64 << 10
	bodyTimeout = 2 * time.Second
)

func judgeAnswer(response *http.Response, policy retry.Policy, hidden secrets, hangUp func()) webhook.Outcome {
	got := webhook.Outcome{StatusCode: response.StatusCode}
	got.Tolerated = slices.Contains(policy.SuccessStatuses, got.StatusCode)
	for _, wait := range response.Header["Retry-After"] {
		got.RetryAfter = max(got.RetryAfter, retry.ParseAfter(wait, time.Now()))
	}
	if response.StatusCode/100 == 3 && !got.Tolerated {
		if place := newPlace(response); place != "" {
			got.Error = hidden.line("redirects are not followed; if the receiver has moved, change the URL to " + place)
		}
	}
	switch {
	case got.StatusCode/100 == 2 && len(policy.Success) > 0:
		said := readBody(response, longestJudged)
		got.Error = whyNoSuccess(said, policy.Success)
		got.Unwanted = got.Error != ""
		got.Response = hidden.excerpt(said, keptBytes(got))
	case response.ContentLength != 0:
		defer time.AfterFunc(bodyTimeout, hangUp).Stop()
		got.Response = hidden.excerpt(readBody(response, keptBytes(got)), keptBytes(got))
		_, _ = io.CopyN(io.Discard, response.Body, longestBody)
	}
	return got
}

func keptBytes(got webhook.Outcome) int {
	if got.Succeeded() {
		return longestSuccess
	}
	return longestFailure
}

// whyNoSuccess says why a 2xx is no success. It is empty for one that passes the filter.
func whyNoSuccess(said body, success webhook.Filter) string {
	text := []byte(said.text)
	isJSON := webhook.IsJSON(text)
	switch {
	case isJSON && success.Matches(webhook.Decode(text)):
		return ""
	case isJSON:
		return "the answer's JSON does not pass the endpoint's success filter"
	case said.cut:
		return "the answer ended early, came too slowly or is over 1 MiB, so it cannot pass the endpoint's success filter"
	default:
		return "the answer is not JSON, so it cannot pass the endpoint's success filter"
	}
}

// newPlace is the Location without its query and password, which are often those of the request.
func newPlace(response *http.Response) string {
	location, err := response.Location()
	if err != nil {
		return ""
	}
	location.User, location.RawQuery, location.Fragment = nil, "", ""
	return location.String()
}

// A header with one of these in its name may give access to the receiver. WWW-Authenticate only says why a request was refused.
var secretHeader = regexp.MustCompile(
	`(?i)cookie|authorization|authentication|token|secret|password|session|jwt|nonce|(api|access|auth)-?key`)

func keptHeaders(response *http.Response, hidden secrets) map[string]string {
	kept, room := map[string]string{}, keptHeaderBytes
	for _, name := range slices.Sorted(maps.Keys(response.Header)) {
		value := strings.Join(response.Header[name], ", ")
		switch {
		case secretHeader.MatchString(name):
			value = request.Mask
		case name == "Location":
			value = newPlace(response)
		}
		value = hidden.line(value)
		if size := len(name) + len(value); size <= room {
			kept[name] = value
			room -= size
		}
	}
	return kept
}
