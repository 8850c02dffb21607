package api

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"github.com/hookqueue/hookqueue/producer/internal/manage"
	"github.com/hookqueue/hookqueue/shared/batch"
	"github.com/hookqueue/hookqueue/shared/shape"
	"github.com/hookqueue/hookqueue/shared/webhook"
	"github.com/hookqueue/hookqueue/shared/wire"
)

func masked(e webhook.Endpoint) wire.Endpoint { return endpointOf(manage.Concealed(e)) }

// endpointOf shows whatever credentials the endpoint holds, and the default of each rule that it leaves out.
func endpointOf(e webhook.Endpoint) wire.Endpoint {
	r, c := e.Rules, cmp.Or(e.Credentials, &webhook.Credentials{})
	return wire.Endpoint{
		ID: e.ID, Tenant: e.Tenant, Name: e.Name, URL: e.URL, Description: e.Description,
		EventTypes: append([]string{}, e.EventTypes...), Filter: e.Filter,
		Headers: orEmpty(c.Headers), MaxConcurrency: e.MaxConcurrency, RateLimit: e.RateLimit,
		Status: e.Status, DisabledReason: orNull(e.DisabledReason), CreatedAt: e.CreatedAt, Version: e.Version, Secret: c.Secret,
		Delivery: wire.Delivery{
			Method: cmp.Or(r.Method, http.MethodPost), Format: cmp.Or(r.Format, string(shape.JSON)), Script: c.Script,
			Success: r.Success, SuccessStatuses: append([]int{}, r.SuccessStatuses...), FinalStatuses: append([]int{}, r.FinalStatuses...),
			Timeout: r.Timeout, RetryDelays: append([]webhook.Seconds{}, r.RetryDelays...),
			Debounce: r.Debounce, DebounceBy: cmp.Or(r.DebounceBy, webhook.ByEndpoint), DirectOnly: r.DirectOnly,
			OAuth2: c.OAuth2, TLS: c.TLS, Signature: c.Signature,
		},
	}
}

// withHealth adds what attempts have shown.
func (s *server) withHealth(ctx context.Context, caller manage.Caller, shown []wire.Endpoint) error {
	id := func(e wire.Endpoint) webhook.DestinationID { return webhook.DestinationID(e.ID) }
	known, err := s.manager.Health(ctx, caller, batch.Map(shown, id)...)
	for i := range shown {
		shown[i].Health = destinationOf(known[id(shown[i])])
	}
	return err
}

// handleEndpoint adds a route that answers with one endpoint.
func handleEndpoint[In any](s *server, r route, serve handler[In, wire.Endpoint]) {
	handle(s, r, func(ctx context.Context, caller manage.Caller, in *In) (wire.Endpoint, error) {
		e, err := serve(ctx, caller, in)
		shown := []wire.Endpoint{e}
		if err == nil {
			err = s.withHealth(ctx, caller, shown)
		}
		return shown[0], err
	})
}

func (s *server) endpointRoutes() {
	handleEndpoint(s, route{pattern: "POST /v1/endpoints", id: "createEndpoint", summary: "Register an endpoint",
		status: http.StatusCreated, largestBody: wire.LargestSettings},
		func(ctx context.Context, caller manage.Caller, in *sent[wire.NewEndpoint]) (wire.Endpoint, error) {
			e, err := s.manager.CreateEndpoint(ctx, caller, in.value)
			shown := masked(e)
			shown.Secret = endpointOf(e).Secret
			return shown, err
		})
	handle(s, route{pattern: "GET /v1/endpoints", id: "listEndpoints", summary: "List the endpoints", scope: manage.ScopeRead},
		func(ctx context.Context, caller manage.Caller, in *listing) (wire.Page[wire.Endpoint], error) {
			found, err := s.manager.Endpoints(ctx, caller, in.Cursor, in.Limit)
			page := pageOf(found, masked)
			return page, cmp.Or(err, s.withHealth(ctx, caller, page.Items))
		})
	type reading struct {
		ByID
		Reveal bool `query:"reveal" doc:"Show the signing secret and all that is masked. Needs the admin scope."`
	}
	handleEndpoint(s, route{pattern: "GET /v1/endpoints/{id}", id: "getEndpoint", summary: "Read an endpoint", scope: manage.ScopeRead},
		func(ctx context.Context, caller manage.Caller, in *reading) (wire.Endpoint, error) {
			if in.Reveal {
				e, err := s.manager.RevealEndpoint(ctx, caller, in.ID)
				return endpointOf(e), err
			}
			e, err := s.manager.Endpoint(ctx, caller, in.ID)
			return masked(e), err
		})
	handleEndpoint(s, route{pattern: "PATCH /v1/endpoints/{id}", id: "changeEndpoint", summary: "Change the fields that are given",
		largestBody: wire.LargestSettings},
		func(ctx context.Context, caller manage.Caller, in *sentFor[wire.EndpointSettings]) (wire.Endpoint, error) {
			e, err := s.manager.ChangeEndpoint(ctx, caller, in.ID, in.value)
			return masked(e), err
		})
	handleDelete(s, route{pattern: "DELETE /v1/endpoints/{id}", id: "deleteEndpoint",
		summary: "Delete an endpoint, and fail its waiting webhooks"},
		s.manager.DeleteEndpoint)
	handleEndpoint(s, route{pattern: "POST /v1/endpoints/{id}/pause", id: "pauseEndpoint", summary: "Pause an endpoint; its webhooks wait"},
		switching(s.manager.PauseEndpoint))
	handleEndpoint(s, route{pattern: "POST /v1/endpoints/{id}/resume", id: "resumeEndpoint", summary: "Resume an endpoint, and send the webhooks that waited"},
		switching(s.manager.ResumeEndpoint))
	handle(s, route{pattern: "POST /v1/endpoints/{id}/test", id: "testEndpoint", summary: "Send a test webhook",
		status: http.StatusAccepted},
		func(ctx context.Context, caller manage.Caller, in *ByID) (wire.Receipt, error) {
			stored, err := s.manager.TestEndpoint(ctx, caller, in.ID)
			return receiptOf(stored), err
		})
	handle(s, route{pattern: "POST /v1/endpoints/{id}/preview", id: "previewEndpoint", summary: "Preview the request for an event, without sending it",
		largestBody: s.cfg.MaxPayload + wire.LargestSettings, unlogged: true},
		func(ctx context.Context, caller manage.Caller, in *sentFor[wire.Trial]) (wire.Preview, error) {
			return s.manager.Preview(ctx, caller, in.ID, in.value)
		})
	handle(s, route{pattern: "POST /v1/endpoints/{id}/rotate-secret", id: "rotateSecret",
		summary: "Change an endpoint's signing secret"},
		func(ctx context.Context, caller manage.Caller, in *sentFor[wire.Rotation]) (wire.Secret, error) {
			rotated, err := s.manager.RotateSecret(ctx, caller, in.ID, in.value.Secret, overlapOf(in.value))
			return wire.Secret{Secret: rotated}, err
		})
}

func overlapOf(r wire.Rotation) time.Duration {
	if r.OverlapSeconds == nil {
		return manage.DefaultOverlap
	}
	return time.Duration(*r.OverlapSeconds) * time.Second
}

func switching(change func(context.Context, manage.Caller, int64) (webhook.Endpoint, error)) handler[ByID, wire.Endpoint] {
	return func(ctx context.Context, caller manage.Caller, in *ByID) (wire.Endpoint, error) {
		e, err := change(ctx, caller, in.ID)
		return masked(e), err
	}
}
