package webhook

import (
	"slices"
	"strings"
	"time"
)

// EndpointStatus says whether an endpoint's webhooks go out or wait.
type EndpointStatus string

// The statuses of an endpoint.
const (
	Active   EndpointStatus = "active"
	Paused   EndpointStatus = "paused"   // by a person
	Disabled EndpointStatus = "disabled" // by the engine
)

// Endpoint is a registered receiver of events.
type Endpoint struct {
	ID             int64
	Tenant         string
	Name           string // optional, and unique within the tenant
	URL            string
	Description    string
	EventTypes     []string
	Filter         Filter
	MaxConcurrency int     // zero for no limit
	RateLimit      float64 // requests a second; zero for no limit
	Rules          Rules
	Status         EndpointStatus
	DisabledReason string
	Credentials    *Credentials  // nil when this process lacks the key to read them
	Booked         time.Duration // how far ahead the rate limit is spent
	Version        int64         // counts the changes to its settings
	ResumedAt      time.Time
	CreatedAt      time.Time
}

// Credentials are the parts of an endpoint that are stored encrypted.
type Credentials struct {
	Secret         string            `json:"secret"`
	OldSecret      string            `json:"old_secret,omitempty"`
	OldSecretUntil time.Time         `json:"old_secret_until,omitzero"`
	Headers        map[string]string `json:"headers,omitempty"`
	Script         string            `json:"script,omitempty"` // it may hold an API key
	OAuth2         *OAuth2           `json:"oauth2,omitempty"`
	TLS            *TLS              `json:"tls,omitempty"`
	Signature      *Signature        `json:"signature,omitempty"`
}

// Secrets are those to sign with at the given time: two during a rotation.
func (c Credentials) Secrets(now time.Time) []string {
	if now.Before(c.OldSecretUntil) {
		return []string{c.Secret, c.OldSecret}
	}
	return []string{c.Secret}
}

// Rotate lets the old secret sign beside the new one until the given time. Repeating it does not push the old secret out.
func (c *Credentials) Rotate(secret string, until time.Time) {
	if c.Secret != secret {
		c.Secret, c.OldSecret, c.OldSecretUntil = secret, c.Secret, until
	}
}

// Patterns are the endpoint's event types, or * if it names none.
func (e Endpoint) Patterns() []string {
	if len(e.EventTypes) == 0 {
		return []string{"*"}
	}
	return e.EventTypes
}

// Covers reports that an event type fits a pattern. The type may be a pattern too: post.* covers post.meta.*.
// The engine's own events must be asked for by name.
func Covers(pattern, eventType string) bool {
	if pattern == "*" {
		return !IsEngineEvent(eventType)
	}
	prefix, wild := strings.CutSuffix(pattern, "*")
	return pattern == eventType || wild && strings.HasPrefix(eventType, prefix)
}

// Subscribes reports whether the endpoint asks for a type of event.
func (e Endpoint) Subscribes(eventType string) bool {
	covers := func(pattern string) bool { return Covers(pattern, eventType) }
	return !e.Rules.DirectOnly && slices.ContainsFunc(e.Patterns(), covers)
}
