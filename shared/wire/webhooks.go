package wire

import (
	"encoding/json"
	"time"

	"github.com/hookqueue/hookqueue/shared/webhook"
)

// Webhook is a row of the queue.
type Webhook struct {
	ID             int64           `json:"id" doc:"The row's id in the table."`
	Tenant         string          `json:"tenant,omitempty"`
	WebhookID      *string         `json:"webhook_id" doc:"The webhook-id header. Null until a producer has seen the row."`
	URL            string          `json:"url"`
	Status         webhook.Status  `json:"status" enum:"pending,processing,completed,failed"`
	Reason         *webhook.Reason `json:"reason" doc:"Why it failed, such as gone. If it was completed with no request: skipped or merged."`
	Attempts       int             `json:"attempts"`
	NextAttemptAt  *time.Time      `json:"next_attempt_at"`
	CreatedAt      *time.Time      `json:"created_at"`
	Payload        json.RawMessage `json:"payload,omitempty"`
	PayloadOmitted bool            `json:"payload_omitted,omitempty" doc:"The payload is not JSON, or is too large for a list."`
	OrderingKey    *string         `json:"ordering_key"`
	IdempotencyKey *string         `json:"idempotency_key"`
	EndpointID     *int64          `json:"endpoint_id"`
	EventID        *int64          `json:"event_id"`
	EventType      *string         `json:"event_type"`
	Verdict        Verdict         `json:"verdict"`
	Version        string          `json:"version" doc:"Give this as if_version in a retry."`
	LastAttempt    *Attempt        `json:"last_attempt,omitempty" doc:"Absent if there was none."`
	AttemptLog     []Attempt       `json:"attempt_log,omitzero" nullable:"false" doc:"Absent in a list."`
}

// Verdict says what became of a webhook, why, and what to do. A later version may add causes and actions.
type Verdict struct {
	State      webhook.State  `json:"state" enum:"waiting,sending,delivered,not_sent,not_delivered"`
	Cause      webhook.Cause  `json:"cause" example:"endpoint_paused"`
	Action     webhook.Action `json:"action" example:"resume"`
	At         time.Time      `json:"at,omitzero" doc:"When it was delivered, when it goes next, or since when its destination is down."`
	EndpointID int64          `json:"endpoint_id,omitempty" doc:"The endpoint that the webhook uses now."`
	CanRetry   bool           `json:"can_retry" doc:"Whether it can be retried without a new URL."`
	CanCancel  bool           `json:"can_cancel"`
}

// Attempt is one line of a webhook's log.
type Attempt struct {
	Number     int          `json:"number"`
	Kind       webhook.Kind `json:"kind" enum:"regular,probe,early,superseded"`
	Counted    bool         `json:"counted" doc:"Whether it counts towards attempts."`
	StartedAt  time.Time    `json:"started_at"`
	DurationMS int64        `json:"duration_ms"`
	StatusCode *int         `json:"status_code"`
	Error      *string      `json:"error"`
	Response   string       `json:"response" doc:"The start of the answer's body."`

	URL             *string           `json:"url" doc:"The URL that was requested. It and method are null if they were not recorded."`
	Method          *string           `json:"method"`
	RequestHeaders  map[string]string `json:"request_headers" doc:"Secret values are masked. Empty for a success with the default delivery settings."`
	RequestBody     *string           `json:"request_body" doc:"Null if the body was the payload. Only admin keys see a script's body."`
	ResponseHeaders map[string]string `json:"response_headers" doc:"Empty for a success with the default delivery settings."`
}

// Correction is the body of a retry.
type Correction struct {
	URL       string `json:"url,omitempty" doc:"A new URL for this webhook. Needs the admin scope."`
	IfVersion string `json:"if_version,omitempty" doc:"The version that you saw. If the webhook has changed since, the answer is 409."`
}

// Filter chooses webhooks, in the words of a query or a request body. An empty field lets everything through.
type Filter struct {
	Tenant     string `json:"tenant,omitempty" query:"tenant"`
	Status     string `json:"status,omitempty" query:"status" doc:"pending, processing, completed or failed."`
	URL        string `json:"url,omitempty" query:"url" doc:"A whole URL with its path, or any part of one."`
	EndpointID int64  `json:"endpoint_id,omitempty" query:"endpoint_id"`
	EventType  string `json:"event_type,omitempty" query:"event_type"`
	Since      string `json:"since,omitempty" query:"since" doc:"Created at or after this RFC 3339 time, or this date in UTC."`
	Until      string `json:"until,omitempty" query:"until" doc:"Created before this RFC 3339 time, or this date in UTC."`
	Payload    Fields `json:"payload,omitempty" query:"payload,explode" nullable:"false" doc:"A dotted path and its value, such as data.user_id=42. All must match."`
	Value      string `json:"value,omitempty" query:"value" doc:"The payload has this whole value at any path, in any letter case."`
	Reason     string `json:"reason,omitempty" query:"reason" doc:"Why it failed, such as gone."`
	StatusCode int    `json:"status_code,omitempty" query:"status_code" doc:"The HTTP status of the last attempt."`
	MaxID      int64  `json:"max_id,omitempty" query:"max_id" doc:"Skip webhooks with a higher id. A dry run returns this value."`
	Cursor     string `json:"cursor,omitempty" query:"cursor" doc:"The next_cursor of the previous answer."`
}
