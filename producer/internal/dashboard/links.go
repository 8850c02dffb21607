package dashboard

import (
	"cmp"
	"strconv"
	"time"

	"github.com/hookqueue/hookqueue/producer/internal/manage"
	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/webhook"
	"github.com/hookqueue/hookqueue/shared/wire"
)

// newLinkCookie carries a new link to the next page, so that reloading that page makes no second one.
func newLinkCookie(tenant string) string { return "hookqueue_link_" + tenant }

// portalLinks is a part of a tenant's page.
type portalLinks struct {
	manage.Page[store.Link]
	NewURL    string
	Endpoints []webhook.Endpoint
}

// Shows names the endpoint of a link.
func (p portalLinks) Shows(link store.Link) string {
	for _, e := range p.Endpoints {
		if e.ID == link.EndpointID {
			return endpointTitle(e)
		}
	}
	return "#" + strconv.FormatInt(link.EndpointID, 10)
}

func (d *dashboard) portalLinks(v *visit, tenant string) (portalLinks, error) {
	caller, err := v.caller.Narrow(tenant)
	if err != nil {
		return portalLinks{}, err
	}
	links, linksErr := d.manager.Links(v.ctx(), caller, tenant, v.field("cursor"), pageSize)
	endpoints, endpointsErr := d.manager.Endpoints(v.ctx(), caller, "", store.Batch)
	return portalLinks{links, v.take(newLinkCookie(tenant)), endpoints.Items}, cmp.Or(linksErr, endpointsErr)
}

func (d *dashboard) addLink(v *visit) error {
	endpointID, err := strconv.ParseInt(cmp.Or(v.field("endpoint_id"), "0"), 10, 64)
	if err != nil {
		return invalid("endpoint_id", "must be given by its id, such as 3")
	}
	seconds, err := strconv.ParseInt(v.field("ttl_seconds"), 10, 64)
	if err != nil {
		return invalid("ttl_seconds", "must be a whole number")
	}
	wanted := wire.NewLink{EndpointID: endpointID, Manage: v.field("manage") != "", TTLSeconds: &seconds}
	link, token, err := d.manager.CreateLink(v.ctx(), v.caller, v.tenantID(), wanted)
	if err != nil {
		return err
	}
	v.keep(newLinkCookie(link.Tenant), manage.LinkURL(d.cfg.DashboardURL(v.r), token), time.Minute)
	v.subject = strconv.FormatInt(link.ID, 10)
	return d.done(v, tenantPath(link.Tenant), "The portal link is made.")
}

func (d *dashboard) revokeLink(v *visit) error {
	if err := d.manager.RevokeLink(v.ctx(), v.caller, v.tenantID(), v.id()); err != nil {
		return err
	}
	return d.done(v, tenantPath(v.tenantID()), "The link is revoked. Its visitors no longer have access.")
}
