package dashboard

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/url"
	"strings"

	"github.com/hookqueue/hookqueue/producer/internal/manage"
	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/webhook"
	"github.com/hookqueue/hookqueue/shared/wire"
)

func (d *dashboard) catalogue(v *visit) error {
	page, err := d.manager.EventTypes(v.ctx(), v.caller, v.field("cursor"), pageSize)
	if err != nil {
		return err
	}
	return v.show("catalogue", "Event types", page)
}

// typesOf is the catalogue as one tenant's endpoints have it.
func (d *dashboard) typesOf(v *visit, tenant string) ([]webhook.EventType, error) {
	caller, err := v.caller.Narrow(tenant)
	if err != nil {
		return nil, err
	}
	page, err := d.manager.EventTypes(v.ctx(), caller, "", mostChoices)
	return page.Items, err
}

type typePage struct {
	webhook.EventType
	Seen    string // the checksums of its fields when it was opened
	Refusal *manage.Refusal
	Stale   *staleForm
}

func typeSnapshot(t webhook.EventType) snapshot {
	return snapshot{"description": t.Description, "example": t.Example}
}

// editType never fills in a real event's payload, which one click would then show to portal visitors.
func (d *dashboard) editType(v *visit) error {
	described, err := d.manager.DescribedType(v.ctx(), v.caller, v.field("type"))
	if err != nil {
		return err
	}
	return showTypeForm(v, typePage{EventType: described, Seen: typeSnapshot(described).checksums()}, nil)
}

func showTypeForm(v *visit, page typePage, err error) error {
	if page.Refusal = v.refused(err); page.Refusal == nil && err != nil {
		return err
	}
	return v.show("type", "Describe an event type", page)
}

func (d *dashboard) saveType(v *visit) error {
	typed := webhook.EventType{
		Type: v.field("type"), Description: v.field("description"),
		Example: strings.ReplaceAll(v.field("example"), "\r\n", "\n"),
	}
	page := typePage{EventType: typed, Seen: v.field("seen")}
	stored, err := d.manager.DescribedType(v.ctx(), v.caller, typed.Type)
	if err != nil {
		return showTypeForm(v, page, err)
	}
	if page.Stale = v.staleForm(typeSnapshot(stored), "?type="+url.QueryEscape(typed.Type)); page.Stale != nil {
		return showTypeForm(v, page, nil)
	}
	if err := d.describe(v, typed); err != nil {
		return showTypeForm(v, page, err)
	}
	v.subject = typed.Type
	return d.done(v, "/event-types", "Saved.")
}

func (d *dashboard) describe(v *visit, t webhook.EventType) error {
	// The page names its tenant, since another tab may have logged in with a wider key meanwhile.
	caller, err := v.caller.Narrow(v.field("tenant"))
	if err != nil {
		return err
	}
	if t.Description+t.Example == "" {
		err := d.manager.ForgetType(v.ctx(), caller, t.Type)
		if errors.Is(err, store.ErrNotFound) {
			return invalid("description", "or the example must be given; there is none of your own to remove")
		}
		return err
	}
	example := json.RawMessage(cmp.Or(t.Example, "null"))
	if !json.Valid(example) {
		return invalid("example", `is not JSON; write a payload such as {"order_id": 42}`)
	}
	wanted := wire.TypeDescription{Description: wire.Give(t.Description), Example: example}
	_, err = d.manager.DescribeType(v.ctx(), caller, t.Type, wanted)
	return err
}
