package worker

import (
	"context"

	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

// disabling is the decision to disable an endpoint. It holds for one URL, since the endpoint may be corrected meanwhile.
type disabling struct {
	endpoint            int64
	tenant, url, reason string
	lastAnswer          string
}

// shouldDisable holds after a 410, and after failures all through a whole schedule's time.
func shouldDisable(change store.HealthChange, jobs []*job) (disabling, bool) {
	since := change.After.StreakSince
	for _, j := range jobs {
		switch e := j.to.Endpoint; {
		case e == nil || j.attempt == nil || j.attempt.Fault.IsOurs():
		case j.move.Reason == webhook.Gone:
			return disabling{endpoint: e.ID, tenant: e.Tenant, url: e.URL, reason: "gone"}, true
		case !since.IsZero() && change.At.Sub(since) >= j.policy.DisableAfter:
			return disabling{endpoint: e.ID, tenant: e.Tenant, url: e.URL, reason: "failing"}, true
		}
	}
	return disabling{}, false
}

func (h *healthReporter) disable(ctx context.Context, d disabling) {
	disabled, err := h.Store.DisableEndpoint(ctx, d.endpoint, d.url, d.reason)
	if err != nil || h.Store.Resting(store.Disabling, d.endpoint) {
		h.toDisable.keep(d)
	}
	if !disabled {
		return
	}
	to := webhook.Destination{ID: webhook.DestinationID(d.endpoint)}.With(&webhook.Endpoint{ID: d.endpoint, Tenant: d.tenant, URL: d.url})
	h.evict(to.ID)
	h.Log.WithField("destination", to.Origin()).WithField("reason", d.reason).
		Warn("endpoint disabled; its webhooks wait until it is resumed")
	h.announce(ctx, []webhook.Notice{webhook.NewNotice(webhook.EventEndpointDisabled, to, "reason", d.reason)})
	incident := webhook.NewIncident(webhook.EventEndpointDisabled, to, d.lastAnswer)
	incident.Reason = d.reason
	h.alert(ctx, incident)
}
