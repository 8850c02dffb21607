package dashboard

import (
	"cmp"
	"strconv"

	"github.com/hookqueue/hookqueue/shared/webhook"
	"github.com/hookqueue/hookqueue/shared/wire"
)

func (d *dashboard) pause(v *visit) error {
	if _, err := d.manager.PauseEndpoint(v.ctx(), v.caller, v.id()); err != nil {
		return err
	}
	return d.done(v, endpointPath(v.id()), "The endpoint is paused.")
}

func (d *dashboard) resume(v *visit) error {
	id := webhook.DestinationID(v.id())
	before, healthErr := d.manager.Health(v.ctx(), v.caller, id)
	delivering, err := d.manager.Delivering(v.ctx(), v.caller)
	if err := cmp.Or(healthErr, err); err != nil {
		return err
	}
	if _, err := d.manager.ResumeEndpoint(v.ctx(), v.caller, v.id()); err != nil {
		return err
	}
	n := notice{Tone: "good", Text: v.say("The endpoint is resumed.")}
	switch to := before[id]; {
	case !to.Paused():
		n.Text = v.say("The endpoint had already been resumed.")
	case !delivering || to.Unreadable():
		n.warn(v.say("Delivery is stopped for now, so its webhooks still wait."))
	case to.Down():
		n.warn(v.say("Its receiver was down. The waiting webhooks will be sent when it answers again."))
	default:
		n.Text += " " + v.say("Its waiting webhooks are being sent now.")
	}
	if err := d.offerFailed(v, &n); err != nil {
		return err
	}
	return d.doneWith(v, endpointPath(v.id()), n)
}

// offerFailed counts the endpoint's failed webhooks, which resuming does not send.
func (d *dashboard) offerFailed(v *visit, n *notice) error {
	failed, err := d.retryAll().step(v, wire.Bulk{Filter: wire.Filter{EndpointID: v.id()}, DryRun: true})
	if failed.Count > 0 {
		n.warn(v.plural(failed.Count, "# webhook had failed, and stays failed.|# webhooks had failed, and stay failed."))
		n.Offer, n.Link = v.say("Retry all failed…"), search{Endpoint: strconv.FormatInt(v.id(), 10)}.Link("/webhooks/retry")
	}
	return err
}
