package dashboard

import (
	"errors"
	"net/url"
	"strings"

	"github.com/hookqueue/hookqueue/shared/store"
)

// The operator narrows the dashboard to one tenant by the path /t/{tenant}, and not by a cookie.
// So each browser tab has its own tenant, and a form acts only on what its page showed.

// mostChoices bounds a list to choose from. What is beyond it can still be typed.
const mostChoices = 200

func narrowedBase(tenant string) string { return "/t/" + url.PathEscape(tenant) }

// enterNarrowed is enterByKey for the pages under /t/{tenant}.
func (d *dashboard) enterNarrowed(v *visit) error {
	if err := d.identify(v); err != nil {
		return err
	}
	if err := d.listTenants(v); err != nil {
		return err
	}
	tenant, err := d.manager.Tenant(v.ctx(), v.caller, v.r.PathValue("narrowed"))
	if errors.Is(err, store.ErrNotFound) {
		return errNoTenant
	}
	if err != nil {
		return err
	}
	if v.caller, err = v.caller.Narrow(tenant.ID); err != nil {
		return err
	}
	v.tenant, v.base = tenant, narrowedBase(tenant.ID)
	if other := v.tenantID(); other != "" && other != tenant.ID {
		return store.ErrNotFound
	}
	return nil
}

func (d *dashboard) listTenants(v *visit) error {
	if !v.byOperator() {
		return nil
	}
	page, err := d.manager.Tenants(v.ctx(), v.caller, "", mostChoices)
	v.tenants = page.Items
	return err
}

// narrow leads to the same list for another tenant, or for all.
func (d *dashboard) narrow(v *visit) error {
	to := v.field("to")
	if !ownPath.MatchString(to) {
		to = "/"
	}
	if tenant := v.field("only"); tenant != "" {
		to = narrowedBase(tenant) + to
	}
	return v.redirectOutside(to)
}

// section is the first word of the path, after its base.
func (v *visit) section() string {
	section, _, _ := strings.Cut(strings.TrimPrefix(v.r.URL.Path, v.base+"/"), "/")
	return section
}

// here is the address of this page's list, without the filters that belong to one tenant.
func (v *visit) here() string {
	switch section := v.section(); section {
	case "webhooks", "events":
		return readSearch(v).Link("/"+section, "endpoint_id", "")
	case "endpoints", "destinations", "event-types", "tenants":
		return "/" + section
	default:
		return "/"
	}
}
