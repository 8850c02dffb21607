package dashboard

import (
	"cmp"
	"path/filepath"
	"slices"
	"time"

	"github.com/hookqueue/hookqueue/producer/internal/manage"
	"github.com/hookqueue/hookqueue/shared/batch"
	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/webhook"
	"github.com/hookqueue/hookqueue/shared/wire"
)

// summaryRows is how many rows a summary shows.
const summaryRows = 5

type overviewPage struct {
	manage.Overview
	Chart             chart
	Period            period
	Periods           []period
	Alarms            []verdict
	Troubled          []destination
	Failures          []webhook.Webhook
	Unused            bool
	Origin, TokenFile string
	HasBroker         bool
	ManagementURL     string
}

func (d *dashboard) overview(v *visit) (err error) {
	if v.inPortal {
		return v.redirect("/webhooks")
	}
	page := overviewPage{Periods: periods, HasBroker: len(d.cfg.AMQPURLs) > 0, ManagementURL: d.cfg.ManagementURL}
	page.Period = periods[max(0, slices.IndexFunc(periods, func(p period) bool { return p.Name == v.field("span") }))]
	page.Origin = cmp.Or(d.cfg.URL, d.cfg.DashboardURL(v.r))
	page.TokenFile, _ = filepath.Abs(filepath.Join(d.cfg.DataDir, "api-token"))
	if page.Overview, err = d.manager.Overview(v.ctx(), v.caller, page.Period.length()); err != nil {
		return err
	}
	page.Chart = newChart(page.Period, page.History, time.Now())
	if page.Alarms, err = d.alarms(v, page.Overview); err != nil {
		return err
	}

	failures, failuresErr := d.manager.Webhooks(v.ctx(), v.caller, wire.Filter{Status: string(webhook.Failed)}, summaryRows)
	newest, newestErr := d.manager.Webhooks(v.ctx(), v.caller, wire.Filter{}, 1)
	known, knownErr := d.manager.Destinations(v.ctx(), v.caller, "", store.Batch)
	if err := cmp.Or(failuresErr, newestErr, knownErr); err != nil {
		return err
	}
	troubled := batch.Keep(known.Items, func(d webhook.Destination) bool {
		return (d.Paused() || d.Down() || !d.FailingSince.IsZero()) && !d.Deleted()
	})
	slices.SortStableFunc(troubled, func(a, b webhook.Destination) int { return b.DownSince.Compare(a.DownSince) })
	page.Troubled = batch.Map(troubled[:min(len(troubled), summaryRows)], viewDestination)
	page.Failures, page.Unused = failures.Items, len(newest.Items) == 0 && len(page.History) == 0
	return v.show("overview", "Overview", page)
}

var (
	noConsumerAlarm = verdict{
		Tone: "bad", Headline: "No consumer is running",
		Detail: "Webhooks are stored, but none is sent. Start `hookqueue consumer`.",
	}
	brokerAlarm = verdict{
		Tone: "bad", Headline: "RabbitMQ is not answering",
		Detail: "Webhooks wait in the database until it is back. `hookqueue doctor` finds the cause.",
	}
)

func (d *dashboard) alarms(v *visit, o manage.Overview) (all []verdict, err error) {
	delivering, err := d.manager.Delivering(v.ctx(), v.caller)
	switch {
	case err != nil:
		return nil, err
	case !delivering && !v.byOperator():
		all = append(all, stoppedForTenant)
	case !delivering:
		all = append(all, noConsumerAlarm)
	}
	if o.BrokerError != nil {
		all = append(all, brokerAlarm)
	}
	return all, nil
}
