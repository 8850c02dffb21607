package dashboard

import (
	"cmp"
	"errors"

	"github.com/hookqueue/hookqueue/producer/internal/manage"
	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/webhook"
	"github.com/hookqueue/hookqueue/shared/wire"
)

// tenantForm is a tenant's settings as text, so that a refusal can show them as they were typed.
type tenantForm struct {
	New                                 bool
	ID, Name, MaxEndpoints, PublishRate string
	AllowNetworks                       bool
	Refusal                             *manage.Refusal
	Seen                                string // the checksums of its fields when it was opened
	Stale                               *staleForm
}

// Wrong reports that the refusal is about this field.
func (f tenantForm) Wrong(field string) bool { return f.Refusal != nil && f.Refusal.Field == field }

func readTenantForm(v *visit, id string) tenantForm {
	return tenantForm{
		ID: id, Name: v.field("name"), AllowNetworks: v.field("allow_networks") != "",
		MaxEndpoints: v.field("max_endpoints"), PublishRate: v.decimal("publish_rate"), Seen: v.field("seen"),
	}
}

func (d *dashboard) newTenant(v *visit) error { return showTenantForm(v, tenantForm{New: true}, nil) }

func fillTenantForm(t webhook.Tenant) tenantForm {
	return tenantForm{
		ID: t.ID, Name: t.Name, AllowNetworks: t.AllowNetworks,
		MaxEndpoints: limitText(t.MaxEndpoints), PublishRate: limitText(t.PublishRate),
	}
}

func (f tenantForm) snapshot() snapshot {
	return snapshot{
		"name": f.Name, "allow_networks": ticked(f.AllowNetworks),
		"max_endpoints": f.MaxEndpoints, "publish_rate": f.PublishRate,
	}
}

func (d *dashboard) editTenant(v *visit) error {
	t, err := d.manager.Tenant(v.ctx(), v.caller, v.tenantID())
	f := fillTenantForm(t)
	f.Seen = f.snapshot().checksums()
	return showTenantForm(v, f, err)
}

// addTenant refuses an id that is taken, since PutTenant would overwrite that tenant's settings.
func (d *dashboard) addTenant(v *visit) error {
	f := readTenantForm(v, v.field("id"))
	f.New = true
	switch _, err := d.manager.Tenant(v.ctx(), v.caller, f.ID); {
	case err == nil:
		return showTenantForm(v, f, invalid("id", "belongs to another tenant; choose another"))
	case !errors.Is(err, store.ErrNotFound):
		return err
	}
	if err := d.putTenant(v, f); err != nil {
		return showTenantForm(v, f, err)
	}
	v.base, v.subject = "", f.ID
	return d.done(v, tenantPath(f.ID), "The tenant is added.")
}

func (d *dashboard) saveTenant(v *visit) error {
	f := readTenantForm(v, v.tenantID())
	t, err := d.manager.Tenant(v.ctx(), v.caller, f.ID)
	if err != nil {
		return err
	}
	if f.Stale = v.staleForm(fillTenantForm(t).snapshot(), "edit"); f.Stale != nil {
		return showTenantForm(v, f, nil)
	}
	if err := d.putTenant(v, f); err != nil {
		return showTenantForm(v, f, err)
	}
	return d.done(v, tenantPath(f.ID), "Saved.")
}

func (d *dashboard) putTenant(v *visit, f tenantForm) error {
	maxEndpoints, limitErr := parseLimit("max_endpoints", f.MaxEndpoints)
	rate, rateErr := parseRate("publish_rate", f.PublishRate)
	if err := cmp.Or(limitErr, rateErr); err != nil {
		return err
	}
	_, _, err := d.manager.PutTenant(v.ctx(), v.caller, f.ID, wire.TenantSettings{
		Name: wire.Give(f.Name), AllowNetworks: wire.Give(f.AllowNetworks),
		MaxEndpoints: wire.Give(maxEndpoints), PublishRate: wire.Give(rate),
	})
	return err
}

func showTenantForm(v *visit, f tenantForm, err error) error {
	if f.Refusal = v.refused(err); f.Refusal == nil && err != nil {
		return err
	}
	if f.New {
		return v.show("tenant_form", "Add a tenant", f)
	}
	return v.show("tenant_form", "Edit the tenant", f)
}
