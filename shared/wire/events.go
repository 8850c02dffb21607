package wire

import (
	"encoding/json"
	"time"

	"github.com/hookqueue/hookqueue/shared/webhook"
)

// ListedEvent is an event as a list has it.
type ListedEvent struct {
	ID          int64               `json:"id"`
	Tenant      string              `json:"tenant,omitempty"`
	Type        string              `json:"type"`
	Payload     json.RawMessage     `json:"payload,omitempty" doc:"Left out if it is not JSON, or is too large for a list."`
	OrderingKey *string             `json:"ordering_key"`
	Status      webhook.EventStatus `json:"status" enum:"pending,fanned_out,no_subscribers,failed"`
	Reason      *webhook.Reason     `json:"reason"`
	CreatedAt   time.Time           `json:"created_at"`
}

// Event is an event, with the webhooks that it became.
type Event struct {
	ListedEvent
	Webhooks []Webhook `json:"webhooks" nullable:"false"`
}

// EventFilter chooses events. An empty field lets everything through.
type EventFilter struct {
	Tenant    string `query:"tenant"`
	Status    string `query:"status" doc:"pending, fanned_out, no_subscribers or failed."`
	EventType string `query:"event_type"`
	Since     string `query:"since" doc:"Created at or after this RFC 3339 time, or this date in UTC."`
	Until     string `query:"until" doc:"Created before this RFC 3339 time, or this date in UTC."`
	Payload   Fields `query:"payload,explode" nullable:"false" doc:"A dotted path and its value, such as data.user_id=42. All must match."`
	Value     string `query:"value" doc:"The payload has this whole value at any path, in any letter case."`
	Cursor    string `query:"cursor" doc:"The next_cursor of the previous answer."`
}

// EventType is an entry of the catalogue: a type that was seen or described.
type EventType struct {
	Type           string          `json:"type"`
	Description    string          `json:"description"`
	Example        json.RawMessage `json:"example" doc:"The example that was set, or else the newest event's payload, or null."`
	ExampleEventID int64           `json:"example_event_id,omitempty" doc:"Present if the example is this stored event's payload."`
}

// TypeDescription describes a type. A field that is not given is left as it is, and null clears one.
type TypeDescription struct {
	Tenant      string           `json:"tenant,omitempty" doc:"Only for this tenant. Without it, every tenant sees the description."`
	Type        string           `json:"type,omitempty" doc:"If it is given, it must be the one in the path."`
	Description Optional[string] `json:"description,omitzero"`
	Example     json.RawMessage  `json:"example,omitempty" doc:"A payload of up to 32 KiB, which portal visitors see too."`
}

// Example asks for a type's example to be sent.
type Example struct {
	Type string `json:"type" example:"post.published"`
}

// Backfill is the period whose events an endpoint should get.
type Backfill struct {
	Since  string `json:"since" doc:"Created at or after this RFC 3339 time, or this date in UTC."`
	Until  string `json:"until,omitempty" doc:"Created before this RFC 3339 time, or this date in UTC."`
	Cursor string `json:"cursor,omitempty" doc:"The next_cursor of the previous answer."`
}
