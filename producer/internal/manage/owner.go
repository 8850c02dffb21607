package manage

import (
	"context"
	"errors"

	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

// ownerOf is the tenant of something new: the one that the request names, or the caller's. Zero is the installation's own.
func (m *Manager) ownerOf(ctx context.Context, caller Caller, named string) (webhook.Tenant, error) {
	return owner(ctx, caller, named, m.store.Tenant)
}

// recentOwnerOf is ownerOf for publishing, where a query for each request would cost too much.
func (m *Manager) recentOwnerOf(ctx context.Context, caller Caller, named string) (webhook.Tenant, error) {
	return owner(ctx, caller, named, m.recentTenant)
}

type tenantReader func(ctx context.Context, id string) (webhook.Tenant, error)

func owner(ctx context.Context, caller Caller, named string, read tenantReader) (webhook.Tenant, error) {
	caller, err := caller.Narrow(named)
	if err != nil || caller.Tenant == "" {
		return webhook.Tenant{}, err
	}
	t, err := read(ctx, caller.Tenant)
	if errors.Is(err, store.ErrNotFound) {
		err = refuse(Invalid, "tenant", "is %.80q, which no tenant has as its id; create the tenant first", caller.Tenant)
	}
	return t, err
}

func (m *Manager) recentTenant(ctx context.Context, id string) (webhook.Tenant, error) {
	return m.tenants.get(id, func() (webhook.Tenant, error) { return m.store.Tenant(ctx, id) })
}
