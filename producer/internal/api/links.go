package api

import (
	"context"
	"net/http"

	"github.com/hookqueue/hookqueue/producer/internal/manage"
	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/wire"
)

func linkOf(l store.Link) wire.Link {
	return wire.Link{ID: l.ID, EndpointID: orNull(l.EndpointID), Manage: l.Manage, ExpiresAt: l.ExpiresAt, CreatedAt: l.CreatedAt}
}

func (s *server) linkRoutes() {
	handle(s, route{pattern: "POST /v1/tenants/{id}/portal", id: "createPortalLink", summary: "Make a link to the portal",
		status: http.StatusCreated},
		func(ctx context.Context, caller manage.Caller, in *sentForTenant[wire.NewLink]) (wire.Link, error) {
			link, token, err := s.manager.CreateLink(ctx, caller, in.ID, in.value)
			shown := linkOf(link)
			shown.URL = manage.LinkURL(s.cfg.DashboardURL(in.request), token)
			return shown, err
		})
	type ofTenant struct {
		ByTenant
		Paging
	}
	handle(s, route{pattern: "GET /v1/tenants/{id}/portal", id: "listPortalLinks", summary: "List the links that still work"},
		func(ctx context.Context, caller manage.Caller, in *ofTenant) (wire.Page[wire.Link], error) {
			found, err := s.manager.Links(ctx, caller, in.ID, in.Cursor, in.Limit)
			return pageOf(found, linkOf), err
		})
	type byLink struct {
		ByTenant
		Link int64 `path:"link"`
	}
	register(s, route{pattern: "DELETE /v1/tenants/{id}/portal/{link}", id: "revokePortalLink", summary: "Revoke a link",
		status: http.StatusNoContent},
		func(ctx context.Context, caller manage.Caller, in *byLink) (*struct{}, error) {
			return &struct{}{}, s.manager.RevokeLink(ctx, caller, in.ID, in.Link)
		})
}
