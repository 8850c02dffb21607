package wire

import "time"

// Tenant owns keys, endpoints, events and webhooks.
type Tenant struct {
	ID            string    `json:"id"`
	Name          string    `json:"name"`
	AllowNetworks bool      `json:"allow_networks"`
	MaxEndpoints  int       `json:"max_endpoints"`
	PublishRate   float64   `json:"publish_rate"`
	CreatedAt     time.Time `json:"created_at"`
	Secret        string    `json:"secret,omitempty" doc:"Signs its webhooks that have no endpoint. Present on creation, and with reveal=true."`
}

// TenantSettings are what the operator sets on a tenant. A field that is not given is left as it is, and null clears one.
type TenantSettings struct {
	Name          Optional[string]  `json:"name,omitzero" doc:"A name to show in the dashboard."`
	AllowNetworks Optional[bool]    `json:"allow_networks,omitzero" doc:"Whether HOOKQUEUE_ALLOW_NETWORKS applies to it. The default is false."`
	MaxEndpoints  Optional[int]     `json:"max_endpoints,omitzero" doc:"0 is no limit."`
	PublishRate   Optional[float64] `json:"publish_rate,omitzero" doc:"Webhooks and events a second, in the whole cluster. 0 is no limit."`
}

// TenantContents is what goes with a tenant when it is deleted.
type TenantContents struct {
	Keys       int `json:"keys"`
	Endpoints  int `json:"endpoints"`
	Events     int `json:"events" doc:"This count stops at 100,000. So do webhooks and unfinished."`
	Webhooks   int `json:"webhooks"`
	Unfinished int `json:"unfinished" doc:"How many of the webhooks are pending or processing."`
}

// NewLink asks for a link to the portal.
type NewLink struct {
	EndpointID int64  `json:"endpoint_id,omitempty" doc:"The link shows only this endpoint."`
	Manage     bool   `json:"manage,omitempty" doc:"Its visitor may also add and change endpoints."`
	TTLSeconds *int64 `json:"ttl_seconds,omitempty" default:"86400" doc:"How long it works, up to a year."`
}

// Link is a link to the portal.
type Link struct {
	ID         int64     `json:"id"`
	URL        string    `json:"url,omitempty" doc:"Shown once, when the link is made."`
	EndpointID *int64    `json:"endpoint_id"`
	Manage     bool      `json:"manage"`
	ExpiresAt  time.Time `json:"expires_at"`
	CreatedAt  time.Time `json:"created_at"`
}
