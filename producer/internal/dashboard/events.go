package dashboard

import (
	"cmp"
	"errors"

	"github.com/hookqueue/hookqueue/producer/internal/manage"
	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/webhook"
	"github.com/hookqueue/hookqueue/shared/wire"
)

type eventsPage struct {
	results[webhook.Event]
	Refusal *manage.Refusal
}

func (d *dashboard) events(v *visit) (err error) {
	var page eventsPage
	page.results, err = d.findEvents(v, readSearch(v), v.field("cursor"))
	if page.Refusal = v.refused(err); page.Refusal == nil && err != nil {
		return err
	}
	return v.show("events", "Events", page)
}

func (d *dashboard) findEvents(v *visit, s search, cursor string) (results[webhook.Event], error) {
	return find("/events", s, cursor, func(s search, cursor string) (manage.Page[webhook.Event], error) {
		return d.listEvents(v, s, cursor)
	})
}

func (d *dashboard) listEvents(v *visit, s search, cursor string) (page manage.Page[webhook.Event], err error) {
	if s.Reading() == asID {
		e, err := d.manager.Event(v.ctx(), v.caller, s.ID())
		if errors.Is(err, store.ErrNotFound) {
			return page, nil
		}
		page.Items = []webhook.Event{e}
		return page, err
	}
	f, err := s.filter(v.locale)
	if err != nil {
		return page, err
	}
	return d.manager.Events(v.ctx(), v.caller, wire.EventFilter{
		EventType: cmp.Or(f.URL, f.EventType), // An event has no URL, so a name is its type.
		Status:    f.Status, Since: f.Since, Until: f.Until, Payload: f.Payload, Value: f.Value, Cursor: cursor,
	}, pageSize)
}
