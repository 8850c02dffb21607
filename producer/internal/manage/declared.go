package manage

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"reflect"
	"slices"

	"github.com/hookqueue/hookqueue/shared/batch"
	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/webhook"
	"github.com/hookqueue/hookqueue/shared/wire"
)

// ExportEndpoints gives the named endpoints of the caller's tenant, or the installation's own, as a file holds them.
// A script may hold a secret, so it is masked unless asked for.
func (m *Manager) ExportEndpoints(ctx context.Context, caller Caller, withScripts bool) (wire.Export, error) {
	export := wire.Export{Endpoints: []wire.Declared{}, Unnamed: []int64{}}
	if err := caller.Require(ScopeAdmin); err != nil {
		return export, err
	}
	owner, err := m.ownerOf(ctx, caller, "")
	if err != nil {
		return export, err
	}
	export.Tenant = owner.ID
	all, err := m.allEndpoints(ctx, owner.ID)
	for _, e := range all {
		if e.Name == "" {
			export.Unnamed = append(export.Unnamed, e.ID)
			continue
		}
		settings := declared(withoutSecrets(e))
		if withScripts && e.Credentials.Script != "" {
			settings["script"] = e.Credentials.Script
		}
		if e.Tenant != "" {
			settings["tenant"] = e.Tenant
		}
		export.Endpoints = append(export.Endpoints, settings)
	}
	return export, err
}

// allEndpoints gives one tenant's, or the installation's own, with their secrets, oldest first.
func (m *Manager) allEndpoints(ctx context.Context, tenant string) (all []webhook.Endpoint, err error) {
	for after := int64(0); ; {
		page, err := m.store.Endpoints(ctx, store.Within(tenant), after, store.Batch)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(page, func(e webhook.Endpoint) bool { return e.Credentials == nil }) {
			return nil, store.ErrWrongKey
		}
		all = append(all, batch.Keep(page, func(e webhook.Endpoint) bool { return e.Tenant == tenant })...)
		if len(page) < store.Batch {
			return all, nil
		}
		after = page[len(page)-1].ID
	}
}

// withoutSecrets is an endpoint as a read key sees it, which is fit for a repository and for the log of a build.
func withoutSecrets(e webhook.Endpoint) webhook.Endpoint {
	return Caller{Scope: ScopeRead}.viewEndpoint(e)
}

// declared lists the settings that differ from their defaults.
func declared(e webhook.Endpoint) wire.Declared {
	r, c := e.Rules, orZero(e.Credentials)
	settings := wire.Declared{
		"name": e.Name, "url": e.URL, "description": e.Description, "event_types": e.EventTypes, "filter": e.Filter,
		"headers": c.Headers, "max_concurrency": e.MaxConcurrency, "rate_limit": e.RateLimit,
		"method": r.Method, "format": r.Format, "script": c.Script, "success": r.Success,
		"success_statuses": r.SuccessStatuses, "final_statuses": r.FinalStatuses,
		"timeout_seconds": r.Timeout, "retry_delays_seconds": r.RetryDelays, "debounce_seconds": r.Debounce,
		"debounce_by": r.DebounceBy, "direct_only": r.DirectOnly, "oauth2": c.OAuth2, "tls": c.TLS, "signature": c.Signature,
	}
	maps.DeleteFunc(settings, func(_ string, value any) bool { return isEmpty(value) })
	return settings
}

func isEmpty(value any) bool {
	v := reflect.ValueOf(value)
	if v.Kind() == reflect.Slice || v.Kind() == reflect.Map {
		return v.Len() == 0
	}
	return v.IsZero()
}

// difference compares the real values, and shows the masked ones.
func difference(before, after webhook.Endpoint) []wire.FieldChange {
	was, is := declared(before), declared(after)
	from, to := declared(withoutSecrets(before)), declared(withoutSecrets(after))
	either := maps.Clone(was)
	maps.Copy(either, is)
	changes := []wire.FieldChange{}
	for _, field := range slices.Sorted(maps.Keys(either)) {
		if !sameJSON(was[field], is[field]) {
			changes = append(changes, wire.FieldChange{Field: field, From: from[field], To: to[field]})
		}
	}
	return changes
}

// sameJSON compares values as they are stored, where an empty list is the same as none.
func sameJSON(a, b any) bool {
	first, _ := json.Marshal(a)
	second, _ := json.Marshal(b)
	return string(first) == string(second)
}

// withDefaults gives its default to each setting that is left out, so that the result replaces all that an endpoint has.
func withDefaults(s wire.EndpointSettings) wire.EndpointSettings {
	s.URL, s.Description = cmp.Or(s.URL, new("")), cmp.Or(s.Description, new(""))
	s.EventTypes, s.Headers = cmp.Or(s.EventTypes, &wire.EventTypes{}), cmp.Or(s.Headers, &wire.Headers{})
	s.MaxConcurrency, s.RateLimit = cmp.Or(s.MaxConcurrency, new(0)), cmp.Or(s.RateLimit, new(0.0))
	for _, filter := range []*json.RawMessage{&s.Filter, &s.Success} {
		if *filter == nil {
			*filter = json.RawMessage("{}")
		}
	}
	for _, given := range []*bool{
		&s.Name.Given, &s.Method.Given, &s.Format.Given, &s.Script.Given, &s.FinalStatuses.Given, &s.Timeout.Given, &s.RetryDelays.Given,
		&s.SuccessStatuses.Given, &s.Debounce.Given, &s.DebounceBy.Given, &s.DirectOnly.Given, &s.OAuth2.Given, &s.TLS.Given, &s.Signature.Given,
	} {
		*given = true
	}
	return s
}
