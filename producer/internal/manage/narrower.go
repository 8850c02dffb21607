package manage

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/hookqueue/hookqueue/shared/webhook"
	"github.com/hookqueue/hookqueue/shared/wire"
)

// checkNoWider refuses a change after which an endpoint could get an event that it did not get before.
// Whoever holds a portal link to one endpoint was given only those events.
func checkNoWider(before, after webhook.Endpoint) error {
	const ask = "; only the person who gave you this link can allow more"
	if before.Name != after.Name { // A file finds the endpoint by it, and a name in use would tell of another endpoint.
		return refuse(Forbidden, "name", "can be changed only by the person who gave you this link")
	}
	if before.Rules.DirectOnly && !after.Rules.DirectOnly {
		return refuse(Forbidden, "direct_only", "must stay on"+ask)
	}
	for _, pattern := range after.Patterns() {
		if !slices.ContainsFunc(before.Patterns(), func(old string) bool { return webhook.Covers(old, pattern) }) {
			return refuse(Forbidden, "event_types", "may only be narrowed, and %.60q is wider"+ask, pattern)
		}
	}
	for field, value := range before.Filter {
		if now, kept := after.Filter[field]; !kept || !reflect.DeepEqual(now, value) {
			return refuse(Forbidden, "filter", "must keep %.60q as it is"+ask, field)
		}
	}
	return nil
}

// retypedSecrets says which of the fields that reach a receiver are given whole, with no mask.
func retypedSecrets(s wire.EndpointSettings) map[string]bool {
	return map[string]bool{
		"headers": s.Headers != nil && !slices.Contains(slices.Collect(maps.Values(*s.Headers)), wire.Masked),
		"oauth2":  s.OAuth2.Given && strings.TrimSpace(s.OAuth2.Value.ClientSecret) != wire.Masked,
		"script":  s.Script.Given && strings.TrimSpace(s.Script.Value) != wire.Masked,
	}
}

// checkSecretsStay keeps a portal visitor from having secrets that it may not read sent to a server of its own.
func checkSecretsStay(before, after webhook.Endpoint, retyped map[string]bool) error {
	origin := func(e webhook.Endpoint) string { return webhook.Destination{Endpoint: &e}.Origin() }
	if before.URL == "" || origin(before) == origin(after) {
		return nil
	}
	c := after.Credentials
	for field, has := range map[string]bool{"headers": len(c.Headers) > 0, "oauth2": c.OAuth2 != nil, "script": c.Script != ""} {
		if has && !retyped[field] {
			return refuse(Invalid, field, "must be given again when the URL gets another host; type the real value, or remove it")
		}
	}
	return nil
}
