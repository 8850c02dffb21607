package manage

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hookqueue/hookqueue/shared/batch"
	"github.com/hookqueue/hookqueue/shared/webhook"
	"github.com/hookqueue/hookqueue/shared/wire"
)

// ApplyOptions are how a list of endpoints is applied.
type ApplyOptions struct{ Prune, DryRun bool }

// step is a change, and the endpoint as the list has it.
type step struct {
	wire.EndpointChange
	settings  wire.EndpointSettings
	newSecret string
}

// ApplyEndpoints makes the endpoints what the list says, matching them by name. It checks the whole list first,
// so a refusal changes nothing. If the database fails halfway, applying the list again does the rest.
func (m *Manager) ApplyEndpoints(
	ctx context.Context, caller Caller, list []wire.NewEndpoint, options ApplyOptions,
) (wire.Applied, error) {
	applied := wire.Applied{Changes: []wire.EndpointChange{}}
	if err := caller.Require(ScopeAdmin); err != nil {
		return applied, err
	}
	caller, err := caller.narrowToList(list)
	if err != nil {
		return applied, err
	}
	steps, err := m.planApply(ctx, caller, list, options.Prune)
	if err != nil {
		return applied, err
	}
	for _, s := range steps {
		if s.Action == wire.Update && len(s.Fields) == 0 {
			applied.Unchanged++
			continue
		}
		if !options.DryRun {
			if s.ID, err = m.takeStep(ctx, caller, s); err != nil {
				return applied, err
			}
		}
		applied.Changes = append(applied.Changes, s.EndpointChange)
	}
	return applied, nil
}

// narrowToList narrows the caller to the list's tenant, so that pruning deletes no endpoint of another.
func (c Caller) narrowToList(list []wire.NewEndpoint) (Caller, error) {
	named := func(i int) string { return cmp.Or(strings.TrimSpace(list[i].Tenant), c.Tenant) }
	if len(list) == 0 {
		return c, nil
	}
	tenant := cmp.Or(c.Tenant, named(0))
	for i := range list {
		if named(i) != tenant {
			return c, InList(i, refuse(Invalid, "tenant", "must be the same for the whole list, which has %q; keep one file for each tenant", tenant))
		}
	}
	return c.Narrow(tenant)
}

func (m *Manager) planApply(ctx context.Context, caller Caller, list []wire.NewEndpoint, prune bool) (steps []step, err error) {
	owner, err := m.ownerOf(ctx, caller, "")
	if err != nil {
		return nil, err
	}
	existing, err := m.allEndpoints(ctx, owner.ID)
	if err != nil {
		return nil, err
	}
	room := owner.MaxEndpoints - len(existing)
	// No file can list an endpoint that has no name, so none may delete it.
	existing = slices.DeleteFunc(existing, func(e webhook.Endpoint) bool { return e.Name == "" })
	byName, listed := map[string]webhook.Endpoint{}, map[string]bool{}
	for _, e := range existing {
		byName[e.Name] = e
	}
	for i, wanted := range list {
		name := strings.TrimSpace(wanted.Name.Value)
		switch {
		case name == "":
			return nil, InList(i, refuse(Invalid, "name", "is required, because apply finds each endpoint by its name; give one such as crm"))
		case listed[name]:
			return nil, InList(i, refuse(Invalid, "name", "is used by an earlier endpoint in the list; choose another"))
		}
		s, err := m.planStep(ctx, caller, byName[name], wanted)
		if err != nil {
			return nil, InList(i, err)
		}
		steps, listed[name] = append(steps, s), true
	}
	for _, e := range existing {
		if prune && !listed[e.Name] {
			deletion := wire.EndpointChange{Action: wire.Delete, Name: e.Name, ID: e.ID, Fields: []wire.FieldChange{}}
			steps = append(steps, step{EndpointChange: deletion})
		}
	}
	if owner.MaxEndpoints == 0 {
		return steps, nil
	}
	return fitSteps(steps, room)
}

// fitSteps keeps a tenant within its max_endpoints. Deleting usually comes last, so that no event is missed between
// an endpoint and the one that replaces it. It comes first only if the new endpoints need the room.
func fitSteps(steps []step, room int) ([]step, error) {
	byAction := batch.Group(steps, func(s step) wire.Action { return s.Action })
	switch creates, deletes := len(byAction[wire.Create]), len(byAction[wire.Delete]); {
	case creates <= max(room, 0):
		return steps, nil
	case creates <= room+deletes:
		return slices.Concat(byAction[wire.Delete], steps[:len(steps)-deletes]), nil
	default:
		return nil, errTooManyEndpoints
	}
}

// planStep takes the zero endpoint where none has the name yet.
func (m *Manager) planStep(ctx context.Context, caller Caller, before webhook.Endpoint, wanted wire.NewEndpoint) (step, error) {
	s := step{settings: withDefaults(wanted.EndpointSettings)}
	change, err := m.prepare(ctx, caller, s.settings)
	if err != nil {
		return s, err
	}
	after := before
	after.Credentials = new(orZero(before.Credentials))
	if err := change(&after); err != nil {
		return s, err
	}
	// A masked URL stands only for the stored one, and must still do so when the list is applied again.
	given := *s.settings.URL
	standsForStored := after.URL == before.URL && given == withoutSecrets(after).URL
	if strings.Contains(given, wire.Masked) && !standsForStored {
		return s, refuse(Invalid, "url", "has a masked part, but the URL or the format has changed; give the whole URL")
	}
	s.EndpointChange = wire.EndpointChange{Action: wire.Update, Name: after.Name, ID: before.ID, Fields: difference(before, after)}
	if before.ID == 0 {
		s.Action = wire.Create
	}
	secret, err := unmasked("secret", strings.TrimSpace(wanted.Secret), after.Credentials.Secret)
	if secret != "" && secret != after.Credentials.Secret {
		s.Fields = append(s.Fields, wire.FieldChange{Field: "secret", From: mask(after.Credentials.Secret), To: wire.Masked})
		s.newSecret, err = chooseSecret(secret)
	}
	return s, err
}

func (m *Manager) takeStep(ctx context.Context, caller Caller, s step) (id int64, err error) {
	switch s.Action {
	case wire.Create:
		e, err := m.CreateEndpoint(ctx, caller, wire.NewEndpoint{EndpointSettings: s.settings, Secret: s.newSecret})
		return e.ID, err
	case wire.Delete:
		return s.ID, m.DeleteEndpoint(ctx, caller, s.ID)
	default:
		if _, err = m.ChangeEndpoint(ctx, caller, s.ID, s.settings); err == nil && s.newSecret != "" {
			_, err = m.RotateSecret(ctx, caller, s.ID, s.newSecret, DefaultOverlap)
		}
		return s.ID, err
	}
}

// InList makes a refusal say which endpoint of a list it is about, as in endpoints[2].url.
func InList(i int, err error) error {
	if refusal, is := errors.AsType[*Refusal](err); is {
		return &Refusal{refusal.Objection, fmt.Sprintf("endpoints[%d].%s", i, refusal.Field), refusal.Problem}
	}
	return err
}
