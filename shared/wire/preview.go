package wire

import "encoding/json"

// Trial asks for a preview: of a stored event, or of a type and a payload, with any settings that are not saved yet.
type Trial struct {
	EventID int64           `json:"event_id,omitempty" doc:"A stored event, in place of type and payload."`
	Type    string          `json:"type,omitempty" example:"post.published"`
	Payload json.RawMessage `json:"payload,omitempty"`
	EndpointSettings
}

// Preview is what an endpoint would do with an event.
type Preview struct {
	Subscribed   bool            `json:"subscribed" doc:"Whether event_types and direct_only let the event's type through."`
	PassesFilter bool            `json:"passes_filter" doc:"Whether the payload passes the filter."`
	Request      *PreviewRequest `json:"request" doc:"Null with an error, and when the script cancels."`
	Cancelled    bool            `json:"cancelled" doc:"The script chose to send nothing."`
	Console      []string        `json:"console" nullable:"false" doc:"What the script gave to console.log."`
	Error        *PreviewError   `json:"error" doc:"Why no request can be made."`
}

// PreviewRequest is a request that was not sent.
type PreviewRequest struct {
	Method  string            `json:"method"`
	URL     string            `json:"url"`
	Headers map[string]string `json:"headers" doc:"Secret values are masked."`
	Body    string            `json:"body"`
}

// PreviewError is the failure of a script, or a payload that does not fit the format.
type PreviewError struct {
	Message string `json:"message"`
	Line    int    `json:"line,omitempty" doc:"The line of the script that failed, if known."`
}
