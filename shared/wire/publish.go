package wire

import (
	"encoding/json"
)

// Content is what a webhook and an event are both published with.
type Content struct {
	Tenant         string          `json:"tenant,omitempty" doc:"The tenant that owns it. A tenant's key does not need it."`
	Payload        json.RawMessage `json:"payload" doc:"Any JSON value. Receivers get exactly these bytes."`
	OrderingKey    string          `json:"ordering_key,omitempty" doc:"Webhooks with the same key and destination go one at a time, in order."`
	IdempotencyKey string          `json:"idempotency_key,omitempty" doc:"A second request with this key stores nothing, and returns the same id."`
}

// NewWebhook is a webhook for one URL or one endpoint, as it is published.
type NewWebhook struct {
	URL        string `json:"url,omitempty" example:"https://example.com/hook" doc:"Required unless endpoint_id is given."`
	EndpointID int64  `json:"endpoint_id,omitempty" doc:"In place of url: send the webhook to this endpoint only."`
	Content
	Headers   Headers `json:"headers,omitempty" doc:"Extra request headers."`
	DeliverAt string  `json:"deliver_at,omitempty" format:"date-time" doc:"Not before this time."`
}

// NewEvent is an event as it is published.
type NewEvent struct {
	Type string `json:"type" example:"post.published"`
	Content
}

// Receipt says that a webhook or an event is stored.
type Receipt struct {
	ID     int64  `json:"id"`
	Status string `json:"status" doc:"pending. If the idempotency key was used before, the current status of that item."`
}

// Item is the JSON of one T in a batch. The server decodes it later and by itself, so that a bad one fails alone.
type Item[T any] struct{ json.RawMessage }

// WebhookBatch is many webhooks in one request.
type WebhookBatch struct {
	Webhooks []Item[NewWebhook] `json:"webhooks" nullable:"false" maxItems:"1000"`
}

// EventBatch is many events in one request.
type EventBatch struct {
	Events []Item[NewEvent] `json:"events" nullable:"false" maxItems:"1000"`
}

// Results is the answer to a batch.
type Results struct {
	Results []Result `json:"results" nullable:"false" doc:"One for each item, in order: its id, or why it was not stored."`
}

// Result is what became of one item of a batch.
type Result struct {
	ID    int64    `json:"id,omitempty"`
	Error *Problem `json:"error,omitempty"`
}
