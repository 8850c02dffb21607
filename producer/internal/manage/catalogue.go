package manage

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/hookqueue/hookqueue/shared/batch"
	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/webhook"
	"github.com/hookqueue/hookqueue/shared/wire"
)

// EventTypes lists the types that were seen or described, by name. Where no example was set, a key gets the newest event's payload.
// A portal link gets no real payload, and one for a single endpoint only the types that this asks for.
func (m *Manager) EventTypes(ctx context.Context, caller Caller, cursor string, limit int) (page Page[webhook.EventType], err error) {
	if err := caller.Require(ScopeRead); err != nil {
		return page, err
	}
	seen, seenErr := m.store.SeenTypes(ctx, caller.within(), cursor, limit+1)
	described, describedErr := m.store.DescribedTypes(ctx, caller.Tenant, cursor, limit+1)
	if err := cmp.Or(seenErr, describedErr); err != nil {
		return page, err
	}
	if page.Items = mergeTypes(seen, described); len(page.Items) > limit {
		page.Items, page.NextCursor = page.Items[:limit], page.Items[limit-1].Type
	}
	page.Items = batch.Keep(page.Items, func(t webhook.EventType) bool { return webhook.CheckEventType(t.Type) == nil })
	if caller.IsPortal() {
		page.Items, err = m.forPortal(ctx, caller, page.Items)
		return page, err
	}
	return page, m.fillExamples(ctx, page.Items)
}

// mergeTypes sets ExampleOf for each type that was seen and has no example.
func mergeTypes(seen []store.SeenType, described []webhook.EventType) []webhook.EventType {
	all := map[string]webhook.EventType{}
	for _, t := range described {
		all[t.Type] = t
	}
	for _, s := range seen {
		if t := all[s.Type]; t.Example == "" {
			all[s.Type] = webhook.EventType{Type: s.Type, Description: t.Description, ExampleOf: s.Newest}
		}
	}
	return slices.SortedFunc(maps.Values(all), func(a, b webhook.EventType) int { return cmp.Compare(a.Type, b.Type) })
}

func (m *Manager) fillExamples(ctx context.Context, types []webhook.EventType) error {
	events, err := m.store.Events(ctx, batch.Map(types, func(t webhook.EventType) int64 { return t.ExampleOf }))
	byID := batch.Group(events, func(e webhook.Event) int64 { return e.ID })
	for i, t := range types {
		if found := byID[t.ExampleOf]; found != nil && webhook.IsJSON(found[0].Payload) {
			types[i].Example = string(found[0].Payload)
		} else {
			types[i].ExampleOf = 0
		}
	}
	return err
}

func (m *Manager) forPortal(ctx context.Context, caller Caller, types []webhook.EventType) ([]webhook.EventType, error) {
	for i := range types {
		types[i].ExampleOf = 0
	}
	if caller.EndpointID == 0 {
		return types, nil
	}
	e, err := m.findEndpoint(ctx, caller, caller.EndpointID)
	return batch.Keep(types, func(t webhook.EventType) bool { return e.Subscribes(t.Type) }), err
}

// DescribedType reads what was set for a type, which is empty if nothing was.
func (m *Manager) DescribedType(ctx context.Context, caller Caller, name string) (webhook.EventType, error) {
	if err := caller.Require(ScopeAdmin); err != nil {
		return webhook.EventType{}, err
	}
	return m.store.DescribedType(ctx, caller.Tenant, name)
}

// DescribeType sets what is given, for one tenant or for all.
func (m *Manager) DescribeType(
	ctx context.Context, caller Caller, name string, d wire.TypeDescription,
) (t webhook.EventType, err error) {
	if err := caller.Require(ScopeAdmin); err != nil {
		return t, err
	}
	owner, err := m.ownerOf(ctx, caller, d.Tenant)
	if err := cmp.Or(err, checkDescription(name, d)); err != nil {
		return t, err
	}
	if t, err = m.store.DescribedType(ctx, owner.ID, name); err != nil {
		return t, err
	}
	t.Description = d.Description.Or(t.Description)
	if string(d.Example) == "null" {
		t.Example = ""
	} else if d.Example != nil {
		t.Example = string(d.Example)
	}
	return t, m.store.DescribeType(ctx, owner.ID, t)
}

func checkDescription(name string, d wire.TypeDescription) error {
	if d.Type != "" && d.Type != name {
		return refuse(Invalid, "type", "differs from the one in the path; leave it out")
	}
	var example error
	if d.Example != nil && string(d.Example) != "null" {
		example = cmp.Or(atMost("example", string(d.Example), store.SmallPayload), invalid("example", webhook.CheckPayload(d.Example)))
	}
	return cmp.Or(invalid("type", webhook.CheckEventType(name)), atMost("description", d.Description.Value, longestDescription), example)
}

// ForgetType deletes the description and the example that the caller's tenant has set, or the installation's.
func (m *Manager) ForgetType(ctx context.Context, caller Caller, name string) error {
	if err := caller.Require(ScopeAdmin); err != nil {
		return err
	}
	return m.store.ForgetType(ctx, caller.Tenant, name)
}
