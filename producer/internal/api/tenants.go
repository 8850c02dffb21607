package api

import (
	"context"
	"net/http"

	"github.com/hookqueue/hookqueue/producer/internal/manage"
	"github.com/hookqueue/hookqueue/shared/webhook"
	"github.com/hookqueue/hookqueue/shared/wire"
)

// ByTenant is the input of a route about one tenant.
type ByTenant struct {
	ID string `path:"id"`
}

// sentForTenant is a body about one tenant.
type sentForTenant[T any] struct {
	ByTenant
	sent[T]
}

// tenantOf shows the secret if the tenant holds it.
func tenantOf(t webhook.Tenant) wire.Tenant {
	shown := wire.Tenant{
		ID: t.ID, Name: t.Name, AllowNetworks: t.AllowNetworks,
		MaxEndpoints: t.MaxEndpoints, PublishRate: t.PublishRate, CreatedAt: t.CreatedAt,
	}
	if t.Credentials != nil {
		shown.Secret = t.Credentials.Secret
	}
	return shown
}

func (s *server) tenantRoutes() {
	type put struct {
		Status int
		Body   wire.Tenant
	}
	register(s, route{pattern: "PUT /v1/tenants/{id}", id: "putTenant", summary: "Make a tenant, or change the fields that are given"},
		func(ctx context.Context, caller manage.Caller, in *sentForTenant[wire.TenantSettings]) (*put, error) {
			t, created, err := s.manager.PutTenant(ctx, caller, in.ID, in.value)
			if created {
				return &put{http.StatusCreated, tenantOf(t)}, err
			}
			return &put{http.StatusOK, tenantOf(t)}, err
		})
	handle(s, route{pattern: "GET /v1/tenants", id: "listTenants", summary: "List the tenants", scope: manage.ScopeRead},
		func(ctx context.Context, caller manage.Caller, in *Paging) (wire.Page[wire.Tenant], error) {
			found, err := s.manager.Tenants(ctx, caller, in.Cursor, in.Limit)
			return pageOf(found, tenantOf), err
		})
	type reading struct {
		ByTenant
		Reveal bool `query:"reveal" doc:"Show the signing secret. Needs the admin scope."`
	}
	handle(s, route{pattern: "GET /v1/tenants/{id}", id: "getTenant", summary: "Read a tenant", scope: manage.ScopeRead},
		func(ctx context.Context, caller manage.Caller, in *reading) (wire.Tenant, error) {
			read := s.manager.Tenant
			if in.Reveal {
				read = s.manager.RevealTenant
			}
			t, err := read(ctx, caller, in.ID)
			return tenantOf(t), err
		})
	handle(s, route{pattern: "GET /v1/tenants/{id}/contents", id: "getTenantContents",
		summary: "Count what deleting a tenant would delete"},
		func(ctx context.Context, caller manage.Caller, in *ByTenant) (wire.TenantContents, error) {
			contents, err := s.manager.TenantContents(ctx, caller, in.ID)
			return wire.TenantContents(contents), err
		})
	register(s, route{pattern: "DELETE /v1/tenants/{id}", id: "deleteTenant", summary: "Delete a tenant, with all that it owns",
		status: http.StatusNoContent, timeout: bulkTime},
		func(ctx context.Context, caller manage.Caller, in *ByTenant) (*struct{}, error) {
			return &struct{}{}, s.manager.DeleteTenant(ctx, caller, in.ID)
		})
	handle(s, route{pattern: "POST /v1/tenants/{id}/rotate-secret", id: "rotateTenantSecret",
		summary: "Change a tenant's signing secret"},
		func(ctx context.Context, caller manage.Caller, in *sentForTenant[wire.Rotation]) (wire.Secret, error) {
			rotated, err := s.manager.RotateTenantSecret(ctx, caller, in.ID, in.value.Secret, overlapOf(in.value))
			return wire.Secret{Secret: rotated}, err
		})
}
