package wire

import (
	"encoding/json"
	"time"

	"github.com/hookqueue/hookqueue/shared/webhook"
)

// Masked stands for a secret where it is not shown. Sent back, it keeps the value.
const Masked = "********"

// Endpoint is a registered receiver of events.
type Endpoint struct {
	ID             int64                  `json:"id"`
	Tenant         string                 `json:"tenant,omitempty"`
	Name           string                 `json:"name"`
	URL            string                 `json:"url"`
	Description    string                 `json:"description"`
	EventTypes     []string               `json:"event_types" nullable:"false"`
	Filter         webhook.Filter         `json:"filter" nullable:"true"`
	Headers        map[string]string      `json:"headers" doc:"Values are masked unless revealed. A masked value that is sent back keeps the real one."`
	MaxConcurrency int                    `json:"max_concurrency"`
	RateLimit      float64                `json:"rate_limit"`
	Status         webhook.EndpointStatus `json:"status" enum:"active,paused,disabled"`
	DisabledReason *string                `json:"disabled_reason" doc:"gone: it answered 410. failing: every attempt failed for the whole retry schedule."`
	CreatedAt      time.Time              `json:"created_at"`
	Version        int64                  `json:"version" doc:"Counts the changes to its settings."`
	Health         Destination            `json:"health"`
	Secret         string                 `json:"secret,omitempty" doc:"Present only when the endpoint is created, and with reveal=true."`
	Delivery
}

// EndpointSettings are what people set on an endpoint. A field that is not given is left as it is.
type EndpointSettings struct {
	Name           Optional[string] `json:"name,omitzero" doc:"Optional, and unique within the tenant."`
	URL            *string          `json:"url,omitempty" example:"https://example.com/hook"`
	Description    *string          `json:"description,omitempty"`
	EventTypes     *EventTypes      `json:"event_types,omitempty" doc:"Exact types, or patterns such as post.*. None means all."`
	Filter         json.RawMessage  `json:"filter,omitempty" doc:"A JSON object that an event's payload must contain."`
	Headers        *Headers         `json:"headers,omitempty" doc:"Extra request headers."`
	MaxConcurrency *int             `json:"max_concurrency,omitempty" doc:"Requests in flight, in the whole cluster. 0 is no limit."`
	RateLimit      *float64         `json:"rate_limit,omitempty" doc:"Requests a second, in the whole cluster. 0 is no limit."`
	DeliverySettings
	IfVersion *int64 `json:"if_version,omitempty" doc:"For a change: the version that you saw. If the endpoint has another, the answer is 409."`
}

// EventTypes are the types and patterns that an endpoint asks for.
type EventTypes []string

// NewEndpoint is an endpoint as it is registered.
type NewEndpoint struct {
	EndpointSettings
	Tenant         string `json:"tenant,omitempty" doc:"The tenant that owns it. This cannot change later. A tenant's key does not need it."`
	IdempotencyKey string `json:"idempotency_key,omitempty" doc:"A second request with this key returns the same endpoint."`
	Secret         string `json:"secret,omitempty" doc:"whsec_ and base64. Generated unless given."`
}

// Rotation asks for a new signing secret.
type Rotation struct {
	Secret         string `json:"secret,omitempty" doc:"Generated unless given."`
	OverlapSeconds *int32 `json:"overlap_seconds,omitempty" default:"86400" doc:"For how long requests are also signed with the old secret."`
}

// Secret is the answer to a rotation.
type Secret struct {
	Secret string `json:"secret"`
}
