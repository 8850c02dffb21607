package dashboard

import (
	"cmp"
	"errors"
	"net/url"

	"github.com/hookqueue/hookqueue/producer/internal/manage"
	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

func tenantPath(id string) string { return "/tenants/" + url.PathEscape(id) }

func (v *visit) tenantID() string { return v.r.PathValue("tenant") }

func (d *dashboard) tenants(v *visit) error {
	if v.caller.Tenant != "" {
		return v.redirect(tenantPath(v.caller.Tenant))
	}
	page, err := d.manager.Tenants(v.ctx(), v.caller, v.field("cursor"), pageSize)
	if err != nil {
		return err
	}
	return v.show("tenants", "Tenants", page)
}

type tenantPage struct {
	webhook.Tenant
	secretCard
	Link   string
	Portal portalLinks
}

func (d *dashboard) tenant(v *visit) error { return d.showTenant(v, false) }

func (d *dashboard) showTenant(v *visit, reveal bool) error {
	t, err := d.manager.Tenant(v.ctx(), v.caller, v.tenantID())
	if err != nil {
		return err
	}
	page := tenantPage{Tenant: t, Link: tenantPath(t.ID)}
	if v.may(toAdminister) {
		if page.secretCard, err = d.tenantSecretCard(v, reveal); err != nil {
			return err
		}
		if page.Portal, err = d.portalLinks(v, t.ID); err != nil {
			return err
		}
	}
	return v.showNamed("tenant", cmp.Or(t.Name, t.ID), page)
}

type deletionPage struct {
	store.Contents
	ID    string
	Begun bool
}

func (d *dashboard) confirmDeletion(v *visit) error {
	contents, err := d.manager.TenantContents(v.ctx(), v.caller, v.tenantID())
	if err != nil {
		return err
	}
	return v.show("tenant_delete", "Delete the tenant", deletionPage{contents, v.tenantID(), v.field("begun") != ""})
}

func (d *dashboard) deleteTenant(v *visit) error {
	err := d.manager.DeleteTenant(v.ctx(), v.caller, v.tenantID())
	if errors.Is(err, manage.ErrStillDeleting) {
		d.logChange(v)
		return v.redirect(tenantPath(v.tenantID()) + "/delete?begun=1")
	}
	if err != nil {
		return err
	}
	v.base = "" // There is nothing left to narrow to.
	return d.done(v, "/tenants", "The tenant is deleted.")
}
