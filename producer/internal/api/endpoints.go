package api

import (
	"context"
	"maps"
	"net/http"
	"time"

	"github.com/hookqueue/hookqueue/producer/internal/manage"
	hook "github.com/hookqueue/hookqueue/shared/webhook"
)

type endpoint struct {
	ID             int64               `json:"id"`
	URL            string              `json:"url"`
	Description    string              `json:"description"`
	EventTypes     []string            `json:"event_types" nullable:"false"`
	Filter         hook.Filter         `json:"filter" nullable:"true"`
	Headers        map[string]string   `json:"headers" doc:"Values are masked unless revealed. A masked value that is sent back keeps the real one."`
	MaxConcurrency int                 `json:"max_concurrency"`
	RateLimit      float64             `json:"rate_limit"`
	Status         hook.EndpointStatus `json:"status" enum:"active,paused,disabled"`
	DisabledReason *string             `json:"disabled_reason" doc:"gone after a 410; failing after no success for the whole retry schedule."`
	CreatedAt      time.Time           `json:"created_at"`
	Secret         string              `json:"secret,omitempty" doc:"Only when the endpoint is made, or revealed."`
}

func masked(e hook.Endpoint) endpoint {
	shown := endpoint{
		ID: e.ID, URL: e.URL, Description: e.Description, EventTypes: append([]string{}, e.EventTypes...), Filter: e.Filter,
		Headers: map[string]string{}, MaxConcurrency: e.MaxConcurrency, RateLimit: e.RateLimit,
		Status: e.Status, DisabledReason: orNull(e.DisabledReason), CreatedAt: e.CreatedAt,
	}
	if e.Credentials != nil {
		for name := range e.Credentials.Headers {
			shown.Headers[name] = manage.Masked
		}
	}
	return shown
}

func revealed(e hook.Endpoint) endpoint {
	shown := masked(e)
	if e.Credentials != nil {
		shown.Secret = e.Credentials.Secret
		maps.Copy(shown.Headers, e.Credentials.Headers)
	}
	return shown
}

type newEndpoint struct {
	manage.EndpointSettings
	Secret string `json:"secret,omitempty" doc:"whsec_ and base64. Generated unless given."`
}

type rotation struct {
	Secret         string `json:"secret,omitempty" doc:"Generated unless given."`
	OverlapSeconds *int32 `json:"overlap_seconds,omitempty" default:"86400" doc:"How long the old secret signs too."`
}

type secret struct {
	Secret string `json:"secret"`
}

func (s *server) endpointRoutes() {
	handle(s, route{pattern: "POST /v1/endpoints", id: "createEndpoint", summary: "Register an endpoint", status: http.StatusCreated},
		func(ctx context.Context, in *sent[newEndpoint]) (endpoint, error) {
			e, err := s.manager.CreateEndpoint(ctx, in.value.EndpointSettings, in.value.Secret)
			shown := masked(e)
			shown.Secret = revealed(e).Secret
			return shown, err
		})
	handle(s, route{pattern: "GET /v1/endpoints", id: "listEndpoints", summary: "List the endpoints", scope: manage.ScopeRead},
		func(ctx context.Context, in *paging) (page[endpoint], error) {
			found, err := s.manager.Endpoints(ctx, in.Cursor, in.Limit)
			return pageOf(found, masked), err
		})
	type reading struct {
		ByID
		Reveal bool `query:"reveal" doc:"Show the secret and the headers' values. Needs the admin scope."`
	}
	handle(s, route{pattern: "GET /v1/endpoints/{id}", id: "getEndpoint", summary: "Read an endpoint", scope: manage.ScopeRead},
		func(ctx context.Context, in *reading) (endpoint, error) {
			e, err := s.manager.Endpoint(ctx, in.ID)
			if in.Reveal {
				return revealed(e), err
			}
			return masked(e), err
		})
	handle(s, route{pattern: "PATCH /v1/endpoints/{id}", id: "changeEndpoint", summary: "Change the fields that are given"},
		func(ctx context.Context, in *sentFor[manage.EndpointSettings]) (endpoint, error) {
			e, err := s.manager.ChangeEndpoint(ctx, in.ID, in.value)
			return masked(e), err
		})
	handleDelete(s, route{pattern: "DELETE /v1/endpoints/{id}", id: "deleteEndpoint", summary: "Delete an endpoint, and fail its waiting webhooks"},
		s.manager.DeleteEndpoint)
	handle(s, route{pattern: "POST /v1/endpoints/{id}/pause", id: "pauseEndpoint", summary: "Hold an endpoint's webhooks"}, switching(s.manager.PauseEndpoint))
	handle(s, route{pattern: "POST /v1/endpoints/{id}/resume", id: "resumeEndpoint", summary: "Send what has waited"}, switching(s.manager.ResumeEndpoint))
	handle(s, route{pattern: "POST /v1/endpoints/{id}/test", id: "testEndpoint", summary: "Send a test webhook", status: http.StatusAccepted},
		func(ctx context.Context, in *ByID) (receipt, error) {
			stored, err := s.manager.TestEndpoint(ctx, in.ID)
			return receiptOf(stored), err
		})
	handle(s, route{pattern: "POST /v1/endpoints/{id}/rotate-secret", id: "rotateSecret", summary: "Change an endpoint's signing secret"},
		func(ctx context.Context, in *sentFor[rotation]) (secret, error) {
			overlap := manage.DefaultOverlap
			if in.value.OverlapSeconds != nil {
				overlap = time.Duration(*in.value.OverlapSeconds) * time.Second
			}
			rotated, err := s.manager.RotateSecret(ctx, in.ID, in.value.Secret, overlap)
			return secret{rotated}, err
		})
}

func switching(change func(context.Context, int64) (hook.Endpoint, error)) func(context.Context, *ByID) (endpoint, error) {
	return func(ctx context.Context, in *ByID) (endpoint, error) {
		e, err := change(ctx, in.ID)
		return masked(e), err
	}
}
