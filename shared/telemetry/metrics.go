package telemetry

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

// The metrics that count what this process did. Every label has a closed set of values.
var (
	Published = promauto.NewCounterVec(prometheus.CounterOpts{
		Name: "hookqueue_published_total", Help: "Webhooks and events accepted over HTTP.",
	}, []string{"kind"})
	Admitted = promauto.NewCounter(prometheus.CounterOpts{
		Name: "hookqueue_admitted_total", Help: "Due webhooks that were passed to the consumers.",
	})
	Rescues = promauto.NewCounter(prometheus.CounterOpts{
		Name: "hookqueue_rescues_total", Help: "Stuck webhooks that were sent again, because a consumer stopped or a message was lost.",
	})
	Attempts = promauto.NewCounterVec(prometheus.CounterOpts{
		Name: "hookqueue_attempts_total", Help: "Requests to receivers, by outcome: success, rejected, unreachable or forbidden.",
	}, []string{"outcome"})
	AttemptDuration = promauto.NewHistogram(prometheus.HistogramOpts{
		Name: "hookqueue_attempt_duration_seconds", Help: "Time that requests to receivers took.",
		Buckets: []float64{.005, .025, .1, .25, .5, 1, 2.5, 5, 10, 30},
	})
	Failures = promauto.NewCounterVec(prometheus.CounterOpts{
		Name: "hookqueue_webhooks_failed_total", Help: "Webhooks that became failed, by reason.",
	}, []string{"reason"})
	HandBacks = promauto.NewCounter(prometheus.CounterOpts{
		Name: "hookqueue_hand_backs_total", Help: "Rows that a consumer returned to the table without an attempt.",
	})
	InFlight = promauto.NewGauge(prometheus.GaugeOpts{
		Name: "hookqueue_requests_in_flight", Help: "Requests to receivers now open.",
	})
	InvalidMessages = promauto.NewCounter(prometheus.CounterOpts{
		Name: "hookqueue_invalid_messages_total", Help: "Broker messages that were not hookqueue's.",
	})
	LinkUp = promauto.NewGaugeVec(prometheus.GaugeOpts{
		Name: "hookqueue_link_up", Help: "1 while the database or broker answers.",
	}, []string{"server"})
)

// GaugeSetAside has count asked at each scrape, until stop is called.
func GaugeSetAside(count func() int) (stop func()) {
	gauge := promauto.NewGaugeFunc(prometheus.GaugeOpts{
		Name: "hookqueue_set_aside_rows", Help: "Rows that this process cannot write, because of a lock, a trigger or a constraint.",
	}, func() float64 { return float64(count()) })
	return func() { prometheus.Unregister(gauge) }
}
