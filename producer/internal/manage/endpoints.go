package manage

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/hookqueue/hookqueue/shared/batch"
	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/webhook"
	"github.com/hookqueue/hookqueue/shared/wire"
)

// Endpoints lists them, oldest first, with their credentials concealed.
func (m *Manager) Endpoints(ctx context.Context, caller Caller, cursor string, limit int) (Page[webhook.Endpoint], error) {
	if err := caller.Require(ScopeRead); err != nil {
		return Page[webhook.Endpoint]{}, err
	}
	after, err := parseIDCursor(cursor)
	if err != nil {
		return Page[webhook.Endpoint]{}, err
	}
	if caller.EndpointID != 0 {
		e, err := m.Endpoint(ctx, caller, caller.EndpointID)
		return Page[webhook.Endpoint]{Items: []webhook.Endpoint{e}}, err
	}
	endpoints, err := m.store.Endpoints(ctx, caller.within(), after, limit+1)
	return pageByID(batch.Map(endpoints, caller.viewEndpoint), limit, func(e webhook.Endpoint) int64 { return e.ID }), err
}

// Endpoint reads one, with its credentials concealed.
func (m *Manager) Endpoint(ctx context.Context, caller Caller, id int64) (webhook.Endpoint, error) {
	if err := caller.Require(ScopeRead); err != nil {
		return webhook.Endpoint{}, err
	}
	e, err := m.findEndpoint(ctx, caller, id)
	return caller.viewEndpoint(e), err
}

// RevealEndpoint reads one, with all its secrets.
func (m *Manager) RevealEndpoint(ctx context.Context, caller Caller, id int64) (webhook.Endpoint, error) {
	if err := caller.Require(ScopeAdmin); err != nil {
		return webhook.Endpoint{}, err
	}
	return m.findEndpoint(ctx, caller, id)
}

// SigningSecret reads an endpoint's, which is the only one of its secrets that a portal visitor may see.
func (m *Manager) SigningSecret(ctx context.Context, caller Caller, id int64) (string, error) {
	if err := caller.Require(ScopeManage); err != nil {
		return "", err
	}
	e, err := m.findEndpoint(ctx, caller, id)
	return orZero(e.Credentials).Secret, err
}

// CreateEndpoint registers a receiver of events, and gives it with its secrets. With no signing secret, one is generated.
func (m *Manager) CreateEndpoint(ctx context.Context, caller Caller, wanted wire.NewEndpoint) (e webhook.Endpoint, err error) {
	if err := caller.RequireWholeTenant(ScopeManage); err != nil {
		return e, err
	}
	owner, err := m.ownerOf(ctx, caller, wanted.Tenant)
	if err != nil {
		return e, err
	}
	e.Tenant, e.Credentials = owner.ID, &webhook.Credentials{}
	wanted.URL = cmp.Or(wanted.URL, new(""))
	change, err := m.prepare(ctx, caller, wanted.EndpointSettings)
	if err != nil {
		return e, err
	}
	if err := cmp.Or(change(&e), atMost("idempotency_key", wanted.IdempotencyKey, webhook.MaxKey)); err != nil {
		return e, err
	}
	if e.Credentials.Secret, err = chooseSecret(wanted.Secret); err != nil {
		return e, err
	}
	id, err := m.store.CreateEndpoint(ctx, e, wanted.IdempotencyKey)
	if err != nil {
		return webhook.Endpoint{}, notSaved(err)
	}
	stored, err := m.findEndpoint(ctx, caller, id)
	if err == nil && wanted.IdempotencyKey != "" && len(difference(stored, e)) > 0 {
		return webhook.Endpoint{}, refuse(Conflict, "idempotency_key",
			"was used for endpoint %d, which has other settings; change that endpoint, or use a new key", id)
	}
	return stored, err
}

var errTooManyEndpoints = refuse(Invalid, "max_endpoints",
	"of this tenant is reached; delete an endpoint, or ask the operator to raise it")

func notSaved(err error) error {
	switch {
	case errors.Is(err, store.ErrNameTaken):
		return refuse(Conflict, "name", "belongs to another endpoint; choose another")
	case errors.Is(err, store.ErrTooManyEndpoints):
		return errTooManyEndpoints
	default:
		return err
	}
}

// mayChange succeeds if the caller may look after this endpoint. An endpoint never changes its tenant, so that stays true.
func (m *Manager) mayChange(ctx context.Context, caller Caller, id int64) error {
	if err := caller.Require(ScopeManage); err != nil {
		return err
	}
	_, err := m.findEndpoint(ctx, caller, id)
	return err
}

// ChangeEndpoint sets what is given, and leaves the rest. A new URL applies to the webhooks that still wait.
func (m *Manager) ChangeEndpoint(
	ctx context.Context, caller Caller, id int64, settings wire.EndpointSettings,
) (webhook.Endpoint, error) {
	return m.changeEndpoint(ctx, caller, id, func(ctx context.Context, id int64) error {
		change, err := m.prepare(ctx, caller, settings)
		if err != nil {
			return err
		}
		return m.store.ChangeEndpoint(ctx, id, change)
	})
}

// PauseEndpoint makes its webhooks wait, with no attempt spent.
func (m *Manager) PauseEndpoint(ctx context.Context, caller Caller, id int64) (webhook.Endpoint, error) {
	return m.changeEndpoint(ctx, caller, id, m.store.PauseEndpoint)
}

// ResumeEndpoint sends what has waited for a paused or disabled endpoint.
func (m *Manager) ResumeEndpoint(ctx context.Context, caller Caller, id int64) (webhook.Endpoint, error) {
	return m.changeEndpoint(ctx, caller, id, m.store.ResumeEndpoint)
}

// changeEndpoint gives the endpoint as it is afterwards, with its credentials concealed.
func (m *Manager) changeEndpoint(
	ctx context.Context, caller Caller, id int64, change func(context.Context, int64) error,
) (webhook.Endpoint, error) {
	if err := m.mayChange(ctx, caller, id); err != nil {
		return webhook.Endpoint{}, err
	}
	if err := change(ctx, id); err != nil {
		return webhook.Endpoint{}, notSaved(err)
	}
	return m.Endpoint(ctx, caller, id)
}

// DeleteEndpoint fails its waiting webhooks too. The repairer finds any that this does not reach.
func (m *Manager) DeleteEndpoint(ctx context.Context, caller Caller, id int64) error {
	if err := caller.RequireWholeTenant(ScopeManage); err != nil {
		return err
	}
	if err := m.mayChange(ctx, caller, id); err != nil {
		return err
	}
	if err := m.store.DeleteEndpoint(ctx, id); err != nil {
		return err
	}
	for deadline := time.Now().Add(searchTime); time.Now().Before(deadline); {
		if failed, _ := m.store.FailOrphans(ctx, id); failed == 0 {
			break
		}
	}
	return nil
}
