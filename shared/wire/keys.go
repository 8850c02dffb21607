package wire

import (
	"time"
)

// NewKey asks for an API key.
type NewKey struct {
	Name   string  `json:"name" example:"shop.example.com"`
	Scope  string  `json:"scope" enum:"publish,read,support,admin"`
	Tenant *string `json:"tenant,omitempty" doc:"The new key can use only this tenant. A tenant's key does not need it."`
}

// Key is an API key.
type Key struct {
	ID        int64     `json:"id"`
	Name      string    `json:"name"`
	Scope     string    `json:"scope" enum:"publish,read,support,admin"`
	Tenant    string    `json:"tenant,omitempty"`
	CreatedAt time.Time `json:"created_at"`
	Token     string    `json:"token,omitempty" doc:"Shown once, when the key is made."`
}

// Caller says whose token a request had.
type Caller struct {
	Name    string `json:"name"`
	Scope   string `json:"scope" enum:"publish,read,support,admin"`
	Tenant  string `json:"tenant,omitempty" doc:"Left out for a key of the whole installation."`
	Version string `json:"version" doc:"The version of hookqueue."`
}
