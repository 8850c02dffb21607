package webhook

import (
	"net/http"
	"strconv"
	"strings"
	"time"
)

// Outcome is what came of one request.
type Outcome struct {
	StatusCode int // zero when no answer came
	Error      string
	Response   string // the start of the answer's body
	RetryAfter time.Duration
	Fault      Fault
	Unwanted   bool // a 2xx whose JSON did not pass the endpoint's success filter
	Exchange
}

// Exchange is what was really sent and answered, with secrets masked.
type Exchange struct {
	URL             string            `json:"url"` // without its user and password
	Method          string            `json:"method"`
	RequestHeaders  map[string]string `json:"request_headers,omitempty"`
	RequestBody     string            `json:"request_body,omitempty"` // where it is not the payload; the start of a long one
	ResponseHeaders map[string]string `json:"response_headers,omitempty"`
	Tolerated       bool              `json:"tolerated,omitempty"` // its status is no 2xx, but one of the endpoint's success statuses
	Scripted        bool              `json:"scripted,omitempty"`  // so its path and body may hold a key
}

// Size is roughly the bytes that it takes.
func (e Exchange) Size() int {
	size := len(e.URL) + len(e.RequestBody)
	for _, headers := range []map[string]string{e.RequestHeaders, e.ResponseHeaders} {
		for name, value := range headers {
			size += len(name) + len(value)
		}
	}
	return size
}

// Fault says who is to blame if an attempt fails.
type Fault uint8

// The faults.
const (
	ReceiverFault    Fault = iota // its answer, its silence, or a connection that it refused
	RouteFault                    // our own way to it, which is never held against the receiver
	ScriptFault                   // the endpoint's script threw or passed a limit, so no request was made
	AddressForbidden              // the address guard refused to dial
)

// IsOurs reports a fault that says nothing about the receiver.
func (f Fault) IsOurs() bool { return f == RouteFault || f == ScriptFault }

// ScriptFailure starts the error of a ScriptFault. The rest is the script's own, and may quote a key.
const ScriptFailure = "the script failed"

const timedOut = "timeout: "

// TimedOut is the outcome of a request that got no answer within the given time.
func TimedOut(after time.Duration) Outcome {
	return Outcome{Error: timedOut + "no answer within " + after.String()}
}

// Succeeded reports an answer that the endpoint's rules accept.
func (o Outcome) Succeeded() bool { return o.StatusCode/100 == 2 && !o.Unwanted || o.Tolerated }

// Unreachable reports a failure of the whole destination, and not just of one webhook.
func (o Outcome) Unreachable() bool {
	if o.StatusCode == 0 {
		return o.Fault == ReceiverFault
	}
	return o.StatusCode >= http.StatusBadGateway && o.StatusCode <= http.StatusGatewayTimeout
}

// Summary is the outcome in a few words.
func (o Outcome) Summary() string {
	if o.Error != "" {
		return o.Error
	}
	return "HTTP " + strconv.Itoa(o.StatusCode)
}

// Brief is a Summary that may leave the dashboard: a redirect's error names a path, and a script's may quote the payload or a key.
func (o Outcome) Brief() string {
	switch {
	case o.Fault == ScriptFault:
		return ScriptFailure
	case o.StatusCode != 0:
		return "HTTP " + strconv.Itoa(o.StatusCode)
	default:
		return o.Error
	}
}

// Kind says why an attempt was made.
type Kind string

// The kinds of attempt.
const (
	Regular    Kind = "regular"    // on the row's own schedule
	Probe      Kind = "probe"      // to learn whether a destination is back
	Early      Kind = "early"      // before its backoff ended, because the destination came back
	Superseded Kind = "superseded" // the row was cancelled, edited or rescued, or its endpoint moved, before the result was written
)

// Attempt is one line of a webhook's log.
type Attempt struct {
	Outcome
	Number    int
	Kind      Kind
	Counted   bool // towards the row's attempts
	StartedAt time.Time
	Duration  time.Duration
}

// Storable replaces the bytes that some database would refuse in a text: NUL, and whatever is not UTF-8.
func Storable(text string) string {
	return strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", "?"), "?")
}
