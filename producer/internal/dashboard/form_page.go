package dashboard

import (
	"crypto/rand"
	"slices"

	"github.com/hookqueue/hookqueue/producer/internal/manage"
	"github.com/hookqueue/hookqueue/shared/webhook"
	"github.com/hookqueue/hookqueue/shared/wire"
)

// formPage is the endpoint's form with what surrounds it.
type formPage struct {
	endpointForm
	Refusal *manage.Refusal
	Types   []webhook.EventType // to pick from
	Events  []webhook.Event     // to preview with
	EventID int64               // the chosen one; zero for a test webhook
	Preview *wire.Preview

	Nonce   string // of a new endpoint's form
	Version *int64 // of the endpoint when its form was opened
	Seen    string // the checksums of its fields at that time
	Stale   *staleForm
}

// Wrong reports that the refusal is about this field.
func (p formPage) Wrong(field string) bool { return p.Refusal != nil && p.Refusal.Field == field }

// Open reports that a section holds a value or an error.
func (p formPage) Open(section string) bool {
	return slices.ContainsFunc(sections[section], func(name string) bool { return p.More[name] != "" || p.Wrong(name) })
}

// control is what a template needs to draw one field of a section.
type control struct {
	Name, Value string
	Wrong       bool
}

// Field gives the control of that name.
func (p formPage) Field(name string) control { return control{name, p.More[name], p.Wrong(name)} }

func (d *dashboard) newEndpoint(v *visit) error {
	return d.showForm(v, formPage{Nonce: rand.Text()}, nil)
}

func (d *dashboard) editEndpoint(v *visit) error {
	e, err := d.manager.Endpoint(v.ctx(), v.caller, v.id())
	if err != nil {
		return err
	}
	f, err := fillForm(e)
	if err != nil {
		return err
	}
	page := formPage{endpointForm: f, Version: &e.Version, Seen: f.snapshot().checksums()}
	// Any other secret is replaced as a whole, but a script must be read to be corrected.
	if v.field("reveal") == "script" && e.Credentials != nil {
		revealed, err := d.manager.RevealEndpoint(v.ctx(), v.caller, e.ID)
		if err != nil {
			return err
		}
		page.More["script"] = revealed.Credentials.Script
	}
	return d.showForm(v, page, nil)
}

func isNew(v *visit) bool { return v.r.PathValue("id") == "" }

func (d *dashboard) showForm(v *visit, page formPage, err error) error {
	if page.Refusal = v.refused(err); page.Refusal == nil && err != nil {
		return err
	}
	if page.Types, err = d.typesOf(v, page.Tenant); err != nil {
		return err
	}
	if v.may(toAdminister) {
		if err := d.offerEvents(v, &page); err != nil {
			return err
		}
	}
	if isNew(v) {
		return v.show("form", "Add an endpoint", page)
	}
	return v.show("form", "Edit the endpoint", page)
}
