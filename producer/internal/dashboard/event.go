package dashboard

import (
	"fmt"

	"github.com/hookqueue/hookqueue/shared/webhook"
)

type eventPage struct {
	webhook.Event
	Verdict verdict
	Body    payloadView
}

func (d *dashboard) event(v *visit) error {
	e, err := d.manager.Event(v.ctx(), v.caller, v.id())
	if err != nil {
		return err
	}
	page := eventPage{e, eventVerdict(e, v.byOperator()), viewPayload(e.Payload, fmt.Sprintf("/events/%d/payload", e.ID))}
	return v.showNamed("event", v.say("Event %s", fmt.Sprint(e.ID)), page)
}

func (d *dashboard) eventPayload(v *visit) error {
	e, err := d.manager.Event(v.ctx(), v.caller, v.id())
	if err != nil {
		return err
	}
	return v.send("text/plain", e.Payload)
}
