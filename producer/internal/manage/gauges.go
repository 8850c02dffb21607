package manage

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

var (
	webhooksGauge  = prometheus.NewDesc("hookqueue_webhooks", "Rows by status, counted up to 100,000.", []string{"status"}, nil)
	oldestDueGauge = prometheus.NewDesc("hookqueue_oldest_due_seconds", "How long the oldest due webhook has waited.", nil, nil)
	stalledGauge   = prometheus.NewDesc("hookqueue_stalled_seconds", "How long webhooks have been due while no consumer sent any.", nil, nil)
	downGauge      = prometheus.NewDesc("hookqueue_destinations_down", "Destinations that are down.", nil, nil)
	consumersGauge = prometheus.NewDesc("hookqueue_consumers", "Live consumers.", nil, nil)
)

// scrapeTimeout leaves the other metrics their time, within Prometheus's ten seconds.
const scrapeTimeout = 3 * time.Second

// Gauges are the metrics of the whole cluster. They are read when they are scraped, and absent while the database is away.
func (m *Manager) Gauges() prometheus.Collector { return gauges{m} }

type gauges struct{ manager *Manager }

func (gauges) Describe(out chan<- *prometheus.Desc) {
	for _, desc := range []*prometheus.Desc{webhooksGauge, oldestDueGauge, stalledGauge, downGauge, consumersGauge} {
		out <- desc
	}
}

func (g gauges) Collect(out chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), scrapeTimeout)
	defer cancel()
	b, err := g.manager.backlog(ctx, store.Everywhere)
	if err != nil {
		return
	}
	if stalled, err := g.manager.stalled(ctx, b.Consumers); err == nil {
		out <- prometheus.MustNewConstMetric(stalledGauge, prometheus.GaugeValue, stalled.Seconds())
	}
	counts := map[webhook.Status]int{webhook.Pending: b.Pending, webhook.Processing: b.Processing, webhook.Failed: b.Failed}
	for status, count := range counts {
		out <- prometheus.MustNewConstMetric(webhooksGauge, prometheus.GaugeValue, float64(count), string(status))
	}
	out <- prometheus.MustNewConstMetric(oldestDueGauge, prometheus.GaugeValue, b.OldestDue.Seconds())
	out <- prometheus.MustNewConstMetric(downGauge, prometheus.GaugeValue, float64(b.DestinationsDown))
	out <- prometheus.MustNewConstMetric(consumersGauge, prometheus.GaugeValue, float64(len(b.Consumers)))
}
