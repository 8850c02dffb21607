package dashboard

import (
	"github.com/hookqueue/hookqueue/shared/batch"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

type examplesPage struct {
	destination
	Types []webhook.EventType
}

func (d *dashboard) examples(v *visit) error {
	to, err := d.endpointInPath(v)
	if err != nil {
		return err
	}
	types, err := d.typesOf(v, to.Endpoint.Tenant)
	if err != nil {
		return err
	}
	sendable := batch.Keep(types, func(t webhook.EventType) bool { return t.Example != "" && t.ExampleOf == 0 })
	return v.show("examples", "Send an example", examplesPage{to, sendable})
}

func (d *dashboard) sendExample(v *visit) error {
	receipt, err := d.manager.SendExample(v.ctx(), v.caller, v.id(), v.field("type"))
	if err != nil {
		return err
	}
	return d.done(v, webhookPath(receipt.ID), "This is the example. The receiver’s response appears below.")
}

func (d *dashboard) endpointInPath(v *visit) (destination, error) {
	e, err := d.manager.Endpoint(v.ctx(), v.caller, v.id())
	return viewDestination(webhook.Destination{Endpoint: &e}), err
}
