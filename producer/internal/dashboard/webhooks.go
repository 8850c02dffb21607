package dashboard

import (
	"errors"
	"slices"
	"strings"

	"github.com/hookqueue/hookqueue/producer/internal/manage"
	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

type webhooksPage struct {
	results[webhook.Webhook]
	Events    results[webhook.Event] // that hold the same value
	SameID    int64                  // of a webhook whose id is the value
	Failures  failures
	Refusal   *manage.Refusal
	Endpoints []webhook.Endpoint
	Reasons   []webhook.Reason
}

// Offers reports that the search may find a webhook with one of these statuses, on this page or on another. None means any.
func (p webhooksPage) Offers(statuses ...string) bool {
	wanted := func(status string) bool { return len(statuses) == 0 || slices.Contains(statuses, status) }
	switch {
	case p.Refusal != nil || p.Search.As == asID:
		return false
	case p.Later || p.NextCursor != "":
		return p.Search.Status == "" || wanted(p.Search.Status)
	default:
		return slices.ContainsFunc(p.Items, func(hook webhook.Webhook) bool { return wanted(string(hook.Status)) })
	}
}

// Erasable also counts events, since one that had no subscriber is erased too.
func (p webhooksPage) Erasable() bool {
	return p.Search.Filtered() && (p.Offers() || len(p.Events.Items) > 0 || p.Events.StoppedEarly)
}

func (d *dashboard) webhooks(v *visit) error {
	page := webhooksPage{Reasons: webhook.Reasons}
	err := d.findWebhooks(v, &page)
	if page.Refusal = v.refused(err); page.Refusal == nil && err != nil {
		return err
	}
	if page.Search.As == asID && len(page.Items) == 1 && page.Items[0].WebhookID == page.Search.Text {
		return v.redirect(webhookPath(page.Items[0].ID))
	}
	endpoints, err := d.manager.Endpoints(v.ctx(), v.caller, "", store.Batch)
	if err != nil {
		return err
	}
	page.Endpoints = endpoints.Items
	return v.show("webhooks", "Webhooks", page)
}

func (d *dashboard) findWebhooks(v *visit, page *webhooksPage) (err error) {
	list := func(s search, cursor string) (manage.Page[webhook.Webhook], error) {
		return d.listWebhooks(v, s, cursor, pageSize)
	}
	page.results, err = find("/webhooks", readSearch(v), v.field("cursor"), list)
	s := page.Search
	byValue := s.As == asValue || s.As == asFieldValue
	excludesEvents := s.Status+s.Reason+s.StatusCode+s.Endpoint != ""
	switch {
	case err != nil || page.Later || s.As == asID:
		return err
	case s.Status == string(webhook.Failed):
		page.Failures, err = d.countFailures(v, page.results)
		return err
	case !byValue || excludesEvents:
		return nil
	}
	same, err := d.webhookByID(v, s)
	if len(same.Items) > 0 {
		page.SameID = s.ID()
	}
	if err == nil && v.may(toBrowse) {
		page.Events, err = d.findEvents(v, s, "")
	}
	return err
}

func (d *dashboard) listWebhooks(v *visit, s search, cursor string, limit int) (page manage.Page[webhook.Webhook], err error) {
	if s.Reading() == asID {
		return d.webhookByID(v, s)
	}
	filter, err := s.filter(v.locale)
	if err != nil {
		return page, err
	}
	filter.Cursor = cursor
	return d.manager.Webhooks(v.ctx(), v.caller, filter, limit)
}

func (d *dashboard) webhookByID(v *visit, s search) (page manage.Page[webhook.Webhook], err error) {
	hook, err := d.manager.Webhook(v.ctx(), v.caller, s.ID())
	// A webhook-id from another installation, or from before ids were reused, ends in the id of some other row.
	otherRow := err == nil && strings.HasPrefix(s.Text, "msg_") && hook.WebhookID != s.Text
	if otherRow || errors.Is(err, store.ErrNotFound) {
		return page, nil
	}
	page.Items = []webhook.Webhook{hook}
	return page, err
}
