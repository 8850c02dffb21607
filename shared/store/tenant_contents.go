package store

import (
	"context"
	"database/sql"
	"slices"

	"github.com/hookqueue/hookqueue/shared/webhook"
)

// Contents is what a tenant owns. Each count stops at CountCap.
type Contents struct{ Keys, Endpoints, Events, Webhooks, Unfinished int }

var countContents = define("countContents", `
	SELECT
		(SELECT COUNT(*) FROM {keys} WHERE tenant = :tenant),
		(SELECT COUNT(*) FROM {endpoints} WHERE tenant = :tenant),
		(SELECT COUNT(*) FROM (SELECT 1 FROM {events} {by_event_tenant} WHERE hookqueue_tenant = :tenant LIMIT :limit) counted),
		(SELECT COUNT(*) FROM (SELECT 1 FROM {queue} {by_tenant} WHERE hookqueue_tenant = :tenant LIMIT :limit) counted)`)

// Contents counts what would go with a tenant.
func (s *Store) Contents(ctx context.Context, tenant string) (Contents, error) {
	fields := func(c *Contents) []any { return []any{&c.Keys, &c.Endpoints, &c.Events, &c.Webhooks} }
	c, err := one(ctx, s, s.searcher, fields, s.bind(countContents, args{"tenant": key(tenant), "limit": CountCap}))
	for _, status := range []webhook.Status{webhook.Pending, webhook.Processing} {
		if err == nil {
			var rows int
			rows, err = s.Count(ctx, Within(tenant), status)
			c.Unfinished = min(c.Unfinished+rows, CountCap)
		}
	}
	return c, err
}

// accessOfTenant deletes whatever lets somebody act as the tenant.
var accessOfTenant = []*statement{
	define("deleteKeysOfTenant", `DELETE FROM {keys} WHERE tenant = :tenant`),
	define("deleteLinksOfTenant", `DELETE FROM {links} WHERE tenant = :tenant`),
}

// LockOut is the first step of deleting a tenant, after which its rows stop coming.
func (s *Store) LockOut(ctx context.Context, tenant string) error {
	return s.deleteOfTenant(ctx, s.writer, tenant, accessOfTenant)
}

var (
	selectWebhooksOfTenant = define("selectWebhooksOfTenant", `
	SELECT id FROM {queue} {by_tenant} WHERE hookqueue_tenant = :tenant LIMIT :limit`)
	selectEventsOfTenant = define("selectEventsOfTenant", `
	SELECT id FROM {events} {by_event_tenant} WHERE hookqueue_tenant = :tenant LIMIT :limit`)
)

// EraseSomeOf deletes a Batch of a tenant's events and a Batch of its webhooks, and reports whether it found any.
func (s *Store) EraseSomeOf(ctx context.Context, tenant string) (found bool, err error) {
	named := args{"tenant": key(tenant), "limit": Batch}
	events, err := s.ids(ctx, s.bind(selectEventsOfTenant, named))
	if err != nil {
		return false, err
	}
	if _, err := s.EraseEvents(ctx, events); err != nil {
		return false, err
	}
	hooks, err := s.ids(ctx, s.bind(selectWebhooksOfTenant, named))
	if err == nil {
		_, err = s.Erase(ctx, hooks)
	}
	return len(events)+len(hooks) > 0, err
}

// restOfTenant deletes whatever else the tenant has, but for its events and webhooks.
var restOfTenant = []*statement{
	define("deleteEndpointsOfTenant", `DELETE FROM {endpoints} WHERE tenant = :tenant`),
	define("deleteDestinationsOfTenant", `DELETE FROM {destinations} WHERE tenant = :tenant`),
	define("deleteTypesOfTenant", `DELETE FROM {types} WHERE tenant = :tenant`),
	define("deleteIncidentsOfTenant", `DELETE FROM {incidents} WHERE audience = :tenant`),
}

var deleteTenant = define("deleteTenant", `DELETE FROM {tenants} WHERE id = :tenant`)

// DeleteTenant is the last step, after EraseSomeOf. It locks the tenant first, as adding an endpoint does.
func (s *Store) DeleteTenant(ctx context.Context, tenant string) error {
	return s.transactForPerson(ctx, func(tx *sql.Tx) error {
		if err := mustMatch(s.execOn(ctx, tx, s.bind(deleteTenant, args{"tenant": key(tenant)}))); err != nil {
			return err
		}
		if err := s.deleteOfTenant(ctx, tx, tenant, slices.Concat(accessOfTenant, restOfTenant)); err != nil {
			return err
		}
		return s.execAll(ctx, tx, s.newSubscribersVersion())
	})
}

// deleteOfTenant passes over an optional table that our user lacks, since the tenant can have nothing there.
func (s *Store) deleteOfTenant(ctx context.Context, on runner, tenant string, deletes []*statement) error {
	for _, st := range deletes {
		if _, err := s.execOn(ctx, on, s.bind(st, args{"tenant": key(tenant)})); unlessMissingTable(err) != nil {
			return err
		}
	}
	return nil
}
