package dashboard

import (
	"fmt"
	"maps"
	"slices"

	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/webhook"
	"github.com/hookqueue/hookqueue/shared/wire"
)

func endpointPath(id int64) string { return fmt.Sprint("/endpoints/", id) }

type endpointPage struct {
	destination
	secretCard
	Verdict     verdict
	Recent      []webhook.Webhook
	HeaderNames []string
}

func (d *dashboard) endpoint(v *visit) error { return d.showEndpoint(v, "") }

func (d *dashboard) showEndpoint(v *visit, secret string) error {
	id := webhook.DestinationID(v.id())
	health, err := d.manager.Health(v.ctx(), v.caller, id)
	if err != nil {
		return err
	}
	e := health[id].Endpoint
	if e == nil {
		return store.ErrNotFound
	}
	recent, err := d.manager.Webhooks(v.ctx(), v.caller, wire.Filter{EndpointID: e.ID}, 2*summaryRows)
	if err != nil {
		return err
	}
	page := endpointPage{
		destination: viewDestination(health[id]),
		secretCard:  secretCard{Secret: secret, Version: e.Version},
		Verdict:     endpointVerdict(health[id], v.byOperator()),
		Recent:      recent.Items,
	}
	if c := e.Credentials; c != nil {
		page.HeaderNames = slices.Sorted(maps.Keys(c.Headers))
		page.OverlapUntil = overlapUntil(c)
	}
	return v.showNamed("endpoint", page.Title, page)
}

func (d *dashboard) test(v *visit) error {
	receipt, err := d.manager.TestEndpoint(v.ctx(), v.caller, v.id())
	if err != nil {
		return err
	}
	return d.done(v, webhookPath(receipt.ID), "This is the test webhook. The receiver’s response appears below.")
}

func (d *dashboard) deleteEndpoint(v *visit) error {
	if err := d.manager.DeleteEndpoint(v.ctx(), v.caller, v.id()); err != nil {
		return err
	}
	return d.done(v, "/endpoints", "The endpoint is deleted.")
}
