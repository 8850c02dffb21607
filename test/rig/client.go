package rig

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// JSON is an object in a request or an answer.
type JSON = map[string]any

// A Client calls an HTTP API. A route is a method and a path, as in "GET /v1/webhooks".
type Client struct {
	URL    string
	Token  string
	Header http.Header
}

// An Answer is a response, read to its end.
type Answer struct {
	Status int
	Header http.Header
	Body   []byte
}

// A Webhook is what the API shows of a row.
type Webhook struct {
	ID             int64           `json:"id"`
	WebhookID      string          `json:"webhook_id"`
	URL            string          `json:"url"`
	Status         string          `json:"status"`
	Reason         string          `json:"reason"`
	Attempts       int             `json:"attempts"`
	NextAttemptAt  time.Time       `json:"next_attempt_at"`
	CreatedAt      time.Time       `json:"created_at"`
	Payload        json.RawMessage `json:"payload"`
	PayloadOmitted bool            `json:"payload_omitted"`
	EndpointID     int64           `json:"endpoint_id"`
	EventID        int64           `json:"event_id"`
	EventType      string          `json:"event_type"`
	AttemptLog     []Attempt       `json:"attempt_log"`
}

// An Attempt is one line of a webhook's log.
type Attempt struct {
	Number     int       `json:"number"`
	Kind       string    `json:"kind"`
	Counted    bool      `json:"counted"`
	StartedAt  time.Time `json:"started_at"`
	DurationMS int       `json:"duration_ms"`
	StatusCode int       `json:"status_code"`
	Error      string    `json:"error"`
	Response   string    `json:"response"`
}

var httpClient = &http.Client{Timeout: Patience, Transport: &http.Transport{MaxIdleConnsPerHost: 128, IdleConnTimeout: 5 * time.Second}}

// Do sends body: a string as it is, nil as nothing, anything else as JSON.
func (c Client) Do(route string, body any) (Answer, error) {
	var content []byte
	var err error
	if text, ok := body.(string); ok {
		content = []byte(text)
	} else if body != nil {
		if content, err = json.Marshal(body); err != nil {
			return Answer{}, err
		}
	}
	method, path, _ := strings.Cut(route, " ")
	request, err := http.NewRequest(method, c.URL+path, bytes.NewReader(content))
	if err != nil {
		return Answer{}, err
	}
	if body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	if c.Token != "" {
		request.Header.Set("Authorization", "Bearer "+c.Token)
	}
	for name, values := range c.Header {
		request.Header[http.CanonicalHeaderKey(name)] = values
	}
	response, err := httpClient.Do(request)
	if err != nil {
		return Answer{}, err
	}
	defer response.Body.Close()
	content, err = io.ReadAll(response.Body)
	return Answer{Status: response.StatusCode, Header: response.Header, Body: content}, err
}

// Call is Do, and fails the test unless the answer has the wanted status.
func (c Client) Call(t testing.TB, want int, route string, body any) Answer {
	t.Helper()
	answer, err := c.Do(route, body)
	require.NoError(t, err)
	require.Equal(t, want, answer.Status, "%s: %.2000s", route, answer.Body)
	return answer
}

// Decode reads the answer's JSON.
func Decode[T any](t testing.TB, answer Answer) T {
	t.Helper()
	var value T
	require.NoError(t, json.Unmarshal(answer.Body, &value), "%.2000s", answer.Body)
	return value
}

// Publish posts one webhook and gives its id.
func (c Client) Publish(t testing.TB, body any) int64 {
	t.Helper()
	return Decode[Webhook](t, c.Call(t, http.StatusAccepted, "POST /v1/webhooks", body)).ID
}

// Webhook reads one webhook.
func (c Client) Webhook(t testing.TB, id int64) Webhook {
	t.Helper()
	return Decode[Webhook](t, c.Call(t, http.StatusOK, fmt.Sprint("GET /v1/webhooks/", id), nil))
}

// AwaitWebhook waits until the webhook has the status, after that many attempts.
func (c Client) AwaitWebhook(t testing.TB, id int64, status string, attempts int) Webhook {
	t.Helper()
	var got Webhook
	if !poll(Patience, func() bool {
		got = c.Webhook(t, id)
		return got.Status == status && got.Attempts == attempts
	}) {
		got.Payload = nil
		t.Fatalf("webhook %d never was %s after %d attempts; it is %+v", id, status, attempts, got)
	}
	return got
}
