package dashboard

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hookqueue/hookqueue/producer/internal/manage"
	"github.com/hookqueue/hookqueue/shared/request"
	"github.com/hookqueue/hookqueue/shared/webhook"
	"github.com/hookqueue/hookqueue/shared/wire"
)

func webhookPath(id int64) string { return fmt.Sprint("/webhooks/", id) }

type webhookPage struct {
	webhook.Webhook
	Newest      []webhook.Attempt // the log, newest first
	Body        payloadView
	Endpoint    *webhook.Endpoint // nil if it has none now
	Allowed     int               // how many attempts its schedule has
	Refusal     *manage.Refusal
	Stale       bool // the refused button was pressed on a page that was out of date
	ProposedURL string
	SeesScripts bool // the visitor may see scripts, and so the bodies that they made
}

// Curl repeats an attempt's request. It is empty where the page lacks the body, or the body is too long to show.
func (p webhookPage) Curl(a webhook.Attempt) string {
	if a.RequestBody == "" && (p.Body.Cut || a.Scripted && !p.SeesScripts) {
		return ""
	}
	return request.Curl(a.Exchange, p.Payload)
}

func (d *dashboard) webhook(v *visit) error { return d.showWebhook(v, nil) }

func (d *dashboard) showWebhook(v *visit, refusal *manage.Refusal) error {
	hook, err := d.manager.Webhook(v.ctx(), v.caller, v.id())
	if err != nil {
		return err
	}
	id := webhook.DestinationID(hook.Verdict.EndpointID)
	health, err := d.manager.Health(v.ctx(), v.caller, id)
	if err != nil {
		return err
	}
	page := webhookPage{
		Webhook: hook, Newest: slices.Clone(hook.Log), Body: viewPayload(hook.Payload, webhookPath(hook.ID)+"/payload"),
		Endpoint: health[id].Endpoint, Allowed: len(d.cfg.Policy().For(health[id]).Schedule) + 1,
		Refusal: refusal, Stale: refusal != nil && refusal.Field == "status",
		ProposedURL: cmp.Or(v.r.PostForm.Get("url"), hook.URL), SeesScripts: v.may(toAdminister),
	}
	slices.Reverse(page.Newest)
	return v.showNamed("webhook", fmt.Sprint("Webhook ", hook.ID), page)
}

func (d *dashboard) retry(v *visit) error {
	hook, err := d.manager.Retry(v.ctx(), v.caller, v.id(), wire.Correction{URL: v.field("url"), IfVersion: v.field("version")})
	n := notice{Tone: "good", Text: v.say("Queued to be sent again.")}
	if hook.Verdict.State == webhook.Waiting && hook.Verdict.Cause != webhook.Due && hook.Attempts == 0 {
		n.warn(v.say("It must wait: %s.", v.say(v.webhookVerdict(hook).Label)))
	}
	return d.afterChange(v, err, n)
}

func (d *dashboard) cancel(v *visit) error {
	hook, err := d.manager.Cancel(v.ctx(), v.caller, v.id())
	n := notice{Tone: "good", Text: v.say("Cancelled. No more attempts will be made.")}
	if hook.Verdict.State != webhook.NotDelivered {
		n.warn(v.say("One request had already left."))
	}
	return d.afterChange(v, err, n)
}

func (d *dashboard) afterChange(v *visit, err error, n notice) error {
	if refusal := v.refused(err); refusal != nil {
		return d.showWebhook(v, refusal)
	}
	if err != nil {
		return err
	}
	return d.doneWith(v, webhookPath(v.id()), n)
}

func (d *dashboard) webhookPayload(v *visit) error {
	hook, err := d.manager.Webhook(v.ctx(), v.caller, v.id())
	if err != nil {
		return err
	}
	return v.send("text/plain", hook.Payload)
}
