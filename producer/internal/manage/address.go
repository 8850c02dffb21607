package manage

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/webhook"
	"github.com/hookqueue/hookqueue/shared/wire"
)

// address is where a published webhook goes.
type address struct {
	route       webhook.Route
	destination webhook.DestinationID
	identity    string // for the fingerprint; an endpoint's is its id, so that a repeat still matches after its URL has changed
	rules       webhook.Rules
	err         error
}

// addressBook reads each endpoint that a request names only once.
type addressBook map[namedEndpoint]address

type namedEndpoint struct {
	tenant string // of the webhook
	id     int64
}

func (m *Manager) addressOf(ctx context.Context, caller Caller, book addressBook, tenant string, in wire.NewWebhook) address {
	switch {
	case in.EndpointID == 0:
		target, err := m.target(in.URL)
		if err != nil {
			return address{err: err}
		}
		url := target.String()
		return address{route: webhook.Route{Tenant: tenant, URL: url}, destination: target.Destination(tenant), identity: url}
	case in.URL != "":
		return address{err: refuse(Invalid, "endpoint_id", "takes the place of url; give only one of the two")}
	}
	named := namedEndpoint{tenant, in.EndpointID}
	if _, known := book[named]; !known {
		book[named] = m.endpointAddress(ctx, caller, tenant, in.EndpointID)
	}
	return book[named]
}

func (m *Manager) endpointAddress(ctx context.Context, caller Caller, tenant string, id int64) address {
	e, err := m.findEndpoint(ctx, caller, id)
	switch {
	case errors.Is(err, store.ErrNotFound):
		err = refuse(Invalid, "endpoint_id", "is %d, which no endpoint has; give the id of an existing endpoint", id)
	case err == nil && e.Tenant != tenant:
		err = refuse(Invalid, "endpoint_id", "is %d, and that endpoint's tenant is %q; give the webhook the same tenant", id, e.Tenant)
	}
	return address{
		route: webhook.RouteTo(e), destination: webhook.DestinationID(id), identity: fmt.Sprint("endpoint ", id), rules: e.Rules, err: err,
	}
}

// target reads a URL, and checks that the table can hold it.
func (m *Manager) target(raw string) (webhook.Target, error) {
	if raw == "" {
		return webhook.Target{}, refuse(Invalid, "url", "is required; give one such as https://example.com/hook")
	}
	if err := atMost("url", raw, webhook.MaxURL); err != nil {
		return webhook.Target{}, err
	}
	target, err := webhook.ParseTarget(raw)
	if err != nil {
		return target, invalid("url", err)
	}
	encoded := target.String()
	if limits := m.store.Limits(); len(encoded) > limits.URL && limits.URL < webhook.MaxURL {
		cure := cmp.Or(limits.URLObstacle, "run `hookqueue migrate` to widen the column")
		return target, refuse(Invalid, "url", "is longer than the table's %d characters; %s", limits.URL, cure)
	}
	return target, atMost("url", encoded, webhook.MaxURL)
}
