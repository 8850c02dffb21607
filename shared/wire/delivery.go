package wire

import (
	"encoding/json"

	"github.com/hookqueue/hookqueue/shared/webhook"
)

// Delivery is an endpoint's own way of delivery, as it is read.
type Delivery struct {
	Method          string             `json:"method" enum:"POST,PUT,PATCH,GET,DELETE"`
	Format          string             `json:"format" enum:"json,form,slack,discord,teams"`
	Script          string             `json:"script" doc:"Masked unless revealed; empty if there is none."`
	Success         webhook.Filter     `json:"success" nullable:"true"`
	SuccessStatuses SuccessStatuses    `json:"success_statuses" nullable:"false"`
	FinalStatuses   []int              `json:"final_statuses" nullable:"false"`
	Timeout         webhook.Seconds    `json:"timeout_seconds" doc:"0 means HOOKQUEUE_TIMEOUT."`
	RetryDelays     []webhook.Seconds  `json:"retry_delays_seconds" nullable:"false" doc:"Empty means HOOKQUEUE_RETRY_DELAYS."`
	Debounce        webhook.Seconds    `json:"debounce_seconds"`
	DebounceBy      string             `json:"debounce_by" enum:"endpoint,ordering_key"`
	DirectOnly      bool               `json:"direct_only"`
	OAuth2          *webhook.OAuth2    `json:"oauth2" doc:"client_secret, params and the secrets in token_url are masked unless revealed."`
	TLS             *webhook.TLS       `json:"tls" doc:"key is masked unless revealed."`
	Signature       *webhook.Signature `json:"signature" doc:"secret is masked unless revealed."`
}

// SuccessStatuses are the answers, beside 2xx, that complete a webhook.
type SuccessStatuses []int

// DeliverySettings change that way. Null, or the empty value, gives a field its default. An object is replaced as a whole.
type DeliverySettings struct {
	Method          Optional[string]            `json:"method,omitzero" doc:"POST, PUT, PATCH, GET or DELETE."`
	Format          Optional[string]            `json:"format,omitzero" doc:"json, form, slack, discord or teams."`
	Script          Optional[string]            `json:"script,omitzero" doc:"JavaScript with a function handler(webhook), up to 64 KiB."`
	Success         json.RawMessage             `json:"success,omitempty" doc:"A filter that the JSON of a 2xx answer must pass."`
	SuccessStatuses Optional[SuccessStatuses]   `json:"success_statuses,omitzero" doc:"Statuses, from 300 to 499, that are a success too."`
	FinalStatuses   Optional[[]int]             `json:"final_statuses,omitzero" doc:"Statuses, from 300 to 599, that fail a webhook at once."`
	Timeout         Optional[webhook.Seconds]   `json:"timeout_seconds,omitzero" doc:"The endpoint's own time-out, up to 300 seconds."`
	RetryDelays     Optional[[]webhook.Seconds] `json:"retry_delays_seconds,omitzero" doc:"The endpoint's own retry schedule: up to 100 delays."`
	Debounce        Optional[webhook.Seconds]   `json:"debounce_seconds,omitzero" doc:"The first webhook waits this long. Then only the newest is sent."`
	DebounceBy      Optional[string]            `json:"debounce_by,omitzero" doc:"endpoint or ordering_key."`
	DirectOnly      Optional[bool]              `json:"direct_only,omitzero" doc:"The endpoint gets no events, only webhooks with its endpoint_id."`
	OAuth2          Optional[webhook.OAuth2]    `json:"oauth2,omitzero" doc:"Client credentials. A new token_url needs the secrets again."`
	TLS             Optional[webhook.TLS]       `json:"tls,omitzero"`
	Signature       Optional[webhook.Signature] `json:"signature,omitzero" doc:"An extra signature. The Standard Webhooks headers are sent too."`
}
