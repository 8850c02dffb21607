package store

import (
	"context"
	"database/sql"
	"slices"

	"github.com/hookqueue/hookqueue/shared/batch"
	"github.com/hookqueue/hookqueue/shared/signature"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

// Within holds a query to the rows of the tenant with this id.
type Within string

// Everywhere is the rows of every tenant, and the installation's own.
const Everywhere Within = ""

// Covers reports whether a row of the tenant is among them.
func (w Within) Covers(tenant string) bool { return w == Everywhere || string(w) == tenant }

// OwnKey is an idempotency key or an ordering key. It means nothing to another tenant.
type OwnKey struct{ Tenant, Key string }

var (
	selectTenants      = define("selectTenants", `SELECT {tenant} FROM {tenants} WHERE id IN (:ids)`)
	selectTenantsAfter = define("selectTenantsAfter", `
	SELECT {tenant} FROM {tenants} WHERE id > :after AND {within id} ORDER BY id LIMIT :limit`)
	lockTenant = define("lockTenant", `SELECT {tenant} FROM {tenants} WHERE id IN (:ids) {for_update}`)
)

// tenants finds none while the table is missing or hidden from our user, so that everything else works without it.
func (s *Store) tenants(ctx context.Context, on runner, q query) ([]webhook.Tenant, error) {
	type row struct {
		webhook.Tenant
		credentials string
	}
	rows, err := collect(ctx, s, on, func(r *row) []any {
		return []any{&r.ID, &r.Name, &r.AllowNetworks, &r.MaxEndpoints, &r.PublishRate, &r.credentials, moment{&r.CreatedAt}}
	}, q)
	return batch.Map(rows, func(r row) webhook.Tenant {
		r.Credentials = s.openCredentials(r.credentials)
		return r.Tenant
	}), unlessMissingTable(err)
}

// Tenant reads one, or gives ErrNotFound.
func (s *Store) Tenant(ctx context.Context, id string) (webhook.Tenant, error) {
	return s.tenant(ctx, s.reader, selectTenants, id)
}

func (s *Store) tenant(ctx context.Context, on runner, st *statement, id string) (webhook.Tenant, error) {
	found, err := s.tenants(ctx, on, s.bind(st, args{"ids": key(id)}))
	if err = mustMatch(len(found), err); err != nil {
		return webhook.Tenant{}, err
	}
	return found[0], nil
}

// Tenants pages through them, in the order of their ids.
func (s *Store) Tenants(ctx context.Context, within Within, after string, limit int) ([]webhook.Tenant, error) {
	return s.tenants(ctx, s.reader, s.bind(selectTenantsAfter, args{"within": within, "after": key(after), "limit": limit}))
}

// TenantsByID is a set of tenants.
type TenantsByID map[string]webhook.Tenant

// Know reports that the id is that of one of the tenants, or the installation's own.
func (t TenantsByID) Know(id string) bool {
	_, found := t[id]
	return found || id == ""
}

// TenantsAmong reads those of the ids that exist. For the installation's own it asks the database nothing.
func (s *Store) TenantsAmong(ctx context.Context, ids []string) (TenantsByID, error) {
	all := TenantsByID{}
	for chunk := range slices.Chunk(batch.Distinct(batch.Keep(ids, func(id string) bool { return id != "" })), Batch) {
		found, err := s.tenants(ctx, s.reader, s.bind(selectTenants, args{"ids": asKeys(chunk)}))
		if err != nil {
			return nil, err
		}
		for _, t := range found {
			all[t.ID] = t
		}
	}
	return all, nil
}

var insertTenant = define("insertTenant", `
	{insert_ignore} INTO {tenants} (id, name, credentials, created_ms) VALUES (:id, '', :credentials, {now})`)

// PutTenant is ChangeTenant, but first makes the tenant, with a new secret, if there is none.
func (s *Store) PutTenant(ctx context.Context, id string, change func(*webhook.Tenant)) (created bool, err error) {
	named := args{"id": key(id), "credentials": s.sealCredentials(&webhook.Credentials{Secret: signature.NewSecret()})}
	err = s.transactForPerson(ctx, func(tx *sql.Tx) error {
		inserted, err := s.execOn(ctx, tx, s.bind(insertTenant, named))
		if err != nil {
			return err
		}
		created = inserted > 0
		return s.changeTenant(ctx, tx, id, change)
	})
	return created, err
}

// ChangeTenant applies change under a lock. A new rate applies at once.
func (s *Store) ChangeTenant(ctx context.Context, id string, change func(*webhook.Tenant)) error {
	return s.transactForPerson(ctx, func(tx *sql.Tx) error { return s.changeTenant(ctx, tx, id, change) })
}

var updateTenant = define("updateTenant", `
	UPDATE {tenants} SET next_slot_us = CASE WHEN publish_rate = :publish_rate THEN next_slot_us ELSE 0 END,
		name = :name, allow_networks = :allow_networks, max_endpoints = :max_endpoints, publish_rate = :publish_rate,
		credentials = :credentials
	WHERE id = :id`)

func (s *Store) changeTenant(ctx context.Context, tx *sql.Tx, id string, change func(*webhook.Tenant)) error {
	t, err := s.tenant(ctx, tx, lockTenant, id)
	if err != nil {
		return err
	}
	if t.Credentials == nil {
		return ErrWrongKey
	}
	change(&t)
	return s.execAll(ctx, tx, s.bind(updateTenant, args{
		"id": key(id), "name": t.Name, "allow_networks": t.AllowNetworks, "max_endpoints": t.MaxEndpoints, "publish_rate": t.PublishRate,
		"credentials": s.sealCredentials(t.Credentials),
	}))
}

var countEndpoints = define("countEndpoints", `SELECT COUNT(*) FROM {endpoints} WHERE tenant = :tenant`)

// checkRoomForEndpoint locks the tenant, so that two requests cannot both take its last place.
func (s *Store) checkRoomForEndpoint(ctx context.Context, tx *sql.Tx, tenant string) error {
	if tenant == "" {
		return nil
	}
	t, err := s.tenant(ctx, tx, lockTenant, tenant)
	if err != nil || t.MaxEndpoints == 0 {
		return err
	}
	count, err := one(ctx, s, tx, scalar[int], s.bind(countEndpoints, args{"tenant": key(tenant)}))
	if err == nil && count >= t.MaxEndpoints {
		return ErrTooManyEndpoints
	}
	return err
}
