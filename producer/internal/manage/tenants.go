package manage

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/hookqueue/hookqueue/shared/batch"
	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/webhook"
	"github.com/hookqueue/hookqueue/shared/wire"
)

// Tenants lists them in the order of their ids, without their secrets. A tenant's key gets only its own.
func (m *Manager) Tenants(ctx context.Context, caller Caller, cursor string, limit int) (page Page[webhook.Tenant], err error) {
	if err := caller.RequireKey(ScopeRead); err != nil {
		return page, err
	}
	within := caller.within()
	if caller.IsOperator() {
		within = store.Everywhere
	}
	tenants, err := m.store.Tenants(ctx, within, cursor, limit+1)
	if page.Items = batch.Map(tenants, withoutSecret); len(tenants) > limit {
		page.Items, page.NextCursor = page.Items[:limit], tenants[limit-1].ID
	}
	return page, err
}

func withoutSecret(t webhook.Tenant) webhook.Tenant {
	t.Credentials = nil
	return t
}

// Tenant reads one, without its secret.
func (m *Manager) Tenant(ctx context.Context, caller Caller, id string) (webhook.Tenant, error) {
	if err := caller.Require(ScopeRead); err != nil {
		return webhook.Tenant{}, err
	}
	t, err := m.findTenant(ctx, caller, id)
	return withoutSecret(t), err
}

// RevealTenant reads one, with its secret.
func (m *Manager) RevealTenant(ctx context.Context, caller Caller, id string) (webhook.Tenant, error) {
	if err := caller.Require(ScopeAdmin); err != nil {
		return webhook.Tenant{}, err
	}
	return m.findTenant(ctx, caller, id)
}

// requireOperator is for making, changing and deleting a tenant. To a tenant's key, any other tenant does not exist.
func (c Caller) requireOperator(tenant string) error {
	switch err := c.Require(ScopeAdmin); {
	case err != nil || c.IsOperator():
		return err
	case tenant != c.Tenant:
		return store.ErrNotFound
	default:
		return refuse(Forbidden, "tenant", "can be changed only with an admin key of the whole installation; ask the operator")
	}
}

// PutTenant makes a tenant, or sets what is given on the one that has the id. Only a new one comes with its secret.
func (m *Manager) PutTenant(
	ctx context.Context, caller Caller, id string, s wire.TenantSettings,
) (t webhook.Tenant, created bool, err error) {
	if err := caller.requireOperator(id); err != nil {
		return t, false, err
	}
	s.Name.Value = strings.TrimSpace(s.Name.Value)
	if err := cmp.Or(invalid("id", webhook.CheckTenantID(id)), checkName(s.Name.Value), checkQuotas(s)); err != nil {
		return t, false, err
	}
	if err := m.checkNoOldConsumers(ctx, caller, id); err != nil {
		return t, false, err
	}
	defer m.tenants.Delete(id)
	created, err = m.store.PutTenant(ctx, id, func(t *webhook.Tenant) {
		t.Name, t.AllowNetworks = s.Name.Or(t.Name), s.AllowNetworks.Or(t.AllowNetworks)
		t.MaxEndpoints, t.PublishRate = s.MaxEndpoints.Or(t.MaxEndpoints), s.PublishRate.Or(t.PublishRate)
	})
	if err != nil {
		return t, false, err
	}
	if t, err = m.store.Tenant(ctx, id); !created {
		t = withoutSecret(t)
	}
	return t, created, err
}

func checkQuotas(s wire.TenantSettings) error {
	if most := s.MaxEndpoints.Value; most < 0 || most > highestLimit {
		return refuse(Invalid, "max_endpoints", "must be from 1 to %d, or 0 for no limit", highestLimit)
	}
	if rate := s.PublishRate.Value; rate != 0 && !isRate(rate) {
		return refuse(Invalid, "publish_rate", "must be from %g to %d a second, or 0 for no limit", lowestRate, highestLimit)
	}
	return nil
}

// checkNoOldConsumers refuses only a new tenant: changing one that exists makes nothing worse.
func (m *Manager) checkNoOldConsumers(ctx context.Context, caller Caller, id string) error {
	old, err := m.oldConsumers(ctx)
	if err != nil || len(old) == 0 {
		return err
	}
	if _, err := m.store.Tenant(ctx, id); err == nil {
		return nil
	}
	return old.refusal(caller, "tenant")
}

// TenantContents counts what deleting a tenant would delete.
func (m *Manager) TenantContents(ctx context.Context, caller Caller, id string) (store.Contents, error) {
	if _, err := m.RevealTenant(ctx, caller, id); err != nil {
		return store.Contents{}, err
	}
	return m.store.Contents(ctx, id)
}

// ErrStillDeleting means that time ran out. The tenant stays, without its keys, until all its rows are gone.
var ErrStillDeleting = refuse(NotNow, "tenant", "has many webhooks, and only some are deleted so far; repeat the request to delete the rest")

// DeleteTenant deletes it with all that it owns. Its waiting webhooks are not sent.
func (m *Manager) DeleteTenant(ctx context.Context, caller Caller, id string) error {
	if err := caller.requireOperator(id); err != nil {
		return err
	}
	if _, err := m.findTenant(ctx, caller, id); err != nil {
		return err
	}
	if err := m.store.LockOut(ctx, id); err != nil {
		return err
	}
	m.keys.Clear()
	defer m.tenants.Delete(id)
	for deadline := time.Now().Add(bulkTime); time.Now().Before(deadline); {
		found, err := m.store.EraseSomeOf(ctx, id)
		if err != nil {
			return err
		}
		if !found {
			return m.store.DeleteTenant(ctx, id)
		}
	}
	return ErrStillDeleting
}
