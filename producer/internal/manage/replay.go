package manage

import (
	"cmp"
	"context"

	"github.com/hookqueue/hookqueue/shared/webhook"
	"github.com/hookqueue/hookqueue/shared/wire"
)

// Retry sends a webhook again now, with its attempts from zero; to another URL if one is given.
// The verdict on the webhook that it returns says whether anything still holds it.
func (m *Manager) Retry(ctx context.Context, caller Caller, id int64, c wire.Correction) (webhook.Webhook, error) {
	needs := ScopeSupport
	if c.URL != "" {
		needs = ScopeAdmin // It could send the webhook's headers anywhere.
	}
	if err := caller.Require(needs); err != nil {
		return webhook.Webhook{}, err
	}
	hook, err := m.findWebhook(ctx, caller, id)
	if err != nil {
		return webhook.Webhook{}, err
	}
	known, err := m.findDestinations(ctx, caller, []webhook.DestinationID{hook.Destination()})
	if err != nil {
		return webhook.Webhook{}, err
	}
	to := known[hook.Destination()]
	url, err := m.correctedURL(hook, to, c.URL)
	if err := cmp.Or(err, checkRetry(hook, to, url, c.IfVersion)); err != nil {
		return webhook.Webhook{}, err
	}
	retried, err := m.store.Retry(ctx, []int64{id}, url, hook.Status)
	if err != nil {
		return webhook.Webhook{}, refusedBy("url", err)
	}
	defer m.poller.Unsorted.Raise()
	hook, err = m.Webhook(ctx, caller, id)
	if err == nil && retried == 0 {
		err = cmp.Or(checkRetry(hook, to, url, c.IfVersion), changedSince(hook))
	}
	return hook, err
}

func checkRetry(hook webhook.Webhook, to webhook.Destination, url, ifVersion string) error {
	switch {
	case hook.Status == webhook.Processing || hook.InFlight:
		return refuse(Conflict, "status", "is processing; wait for this attempt to end, then retry")
	case ifVersion != "" && ifVersion != hook.Version():
		return changedSince(hook)
	case url == "" && to.ID == 0:
		return refuse(Conflict, "url", "cannot be requested; retry to a corrected URL")
	case url == "" && to.Deleted():
		return refuse(Conflict, "endpoint_id", "names an endpoint that was deleted; to send the webhook anyway, retry to a URL")
	default:
		return nil
	}
}

func changedSince(hook webhook.Webhook) error {
	return refuse(Conflict, "status", "has changed since you looked, and is now %s; look again before you retry", hook.Status)
}

// correctedURL is empty if the given URL is just that of the webhook's endpoint.
// Taken as a correction, it would part the webhook from its endpoint, and so from the endpoint's secret.
func (m *Manager) correctedURL(hook webhook.Webhook, to webhook.Destination, given string) (string, error) {
	if given == "" {
		return "", nil
	}
	target, err := m.target(given)
	if err != nil {
		return "", err
	}
	if url := target.String(); to.Endpoint == nil || url != hook.URL && url != to.Endpoint.URL {
		return url, nil
	}
	return "", nil
}

// Cancel fails a webhook that has not ended.
func (m *Manager) Cancel(ctx context.Context, caller Caller, id int64) (webhook.Webhook, error) {
	if err := caller.RequireKey(ScopeSupport); err != nil {
		return webhook.Webhook{}, err
	}
	if _, err := m.findWebhook(ctx, caller, id); err != nil {
		return webhook.Webhook{}, err
	}
	cancelled, err := m.store.Cancel(ctx, id)
	if err != nil {
		return webhook.Webhook{}, err
	}
	hook, err := m.Webhook(ctx, caller, id)
	if err == nil && cancelled == 0 && hook.Reason != webhook.Cancelled {
		err = refuse(Conflict, "status", "is %s; only a pending or processing webhook can be cancelled", hook.Status)
	}
	return hook, err
}
