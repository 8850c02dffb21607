package dashboard

import (
	"encoding/json"
	"slices"

	"github.com/hookqueue/hookqueue/producer/internal/manage"
	"github.com/hookqueue/hookqueue/shared/webhook"
	"github.com/hookqueue/hookqueue/shared/wire"
)

func (d *dashboard) preview(v *visit, eventID int64, settings wire.EndpointSettings) (*wire.Preview, error) {
	trial := wire.Trial{EventID: eventID, EndpointSettings: settings}
	if eventID == 0 {
		payload, err := manage.TestPayload(v.id(), d.cfg.PublicURL)
		if err != nil {
			return nil, err
		}
		trial.Type, trial.Payload = webhook.EventTest, json.RawMessage(payload)
	}
	var (
		shown wire.Preview
		err   error
	)
	if isNew(v) {
		shown, err = d.manager.PreviewNew(v.ctx(), v.caller, trial)
	} else {
		shown, err = d.manager.Preview(v.ctx(), v.caller, v.id(), trial)
	}
	if err != nil {
		return nil, err
	}
	return &shown, nil
}

// offerEvents lists the newest events of the endpoint's tenant, for the preview.
func (d *dashboard) offerEvents(v *visit, page *formPage) error {
	caller, err := v.caller.Narrow(page.Tenant)
	if err != nil {
		return err
	}
	if page.Events, err = d.manager.NewestEvents(v.ctx(), caller, pageSize); err != nil {
		return err
	}
	if !v.r.PostForm.Has("event_id") && len(page.Events) > 0 {
		page.EventID = page.Events[0].ID
	}
	// On a busy site the chosen event soon drops out of that list, but the next preview should still use it.
	isChosen := func(e webhook.Event) bool { return e.ID == page.EventID }
	if page.EventID != 0 && !slices.ContainsFunc(page.Events, isChosen) {
		page.Events = append(page.Events, webhook.Event{ID: page.EventID, Type: v.say("the chosen event")})
	}
	return nil
}
