package api

import (
	"context"
	"time"

	"github.com/hookqueue/hookqueue/producer/internal/manage"
	"github.com/hookqueue/hookqueue/shared/batch"
	"github.com/hookqueue/hookqueue/shared/broker"
	"github.com/hookqueue/hookqueue/shared/store"
	hook "github.com/hookqueue/hookqueue/shared/webhook"
)

type destination struct {
	Name         string     `json:"name" doc:"The scheme, host and port."`
	EndpointID   *int64     `json:"endpoint_id"`
	State        string     `json:"state" enum:"up,failing,down,paused,disabled"`
	DownSince    *time.Time `json:"down_since"`
	FailingSince *time.Time `json:"failing_since"`
	LastError    *string    `json:"last_error"`
}

func destinationOf(d hook.Destination) destination {
	shown := destination{Name: d.Origin(), State: d.State(), DownSince: orNull(d.DownSince), FailingSince: orNull(d.FailingSince), LastError: orNull(d.LastError)}
	if d.Endpoint != nil {
		shown.EndpointID = &d.Endpoint.ID
	}
	return shown
}

type overview struct {
	Pending          int        `json:"pending" doc:"Counted up to 100,000, as are processing and failed."`
	Processing       int        `json:"processing"`
	Failed           int        `json:"failed"`
	OldestDueSeconds int64      `json:"oldest_due_seconds"`
	DestinationsDown int        `json:"destinations_down"`
	Consumers        []consumer `json:"consumers" nullable:"false"`
	Queues           []queue    `json:"queues" nullable:"false" doc:"RabbitMQ's; none without it."`
	BrokerError      string     `json:"broker_error,omitempty"`
	History          []tally    `json:"history" nullable:"false" doc:"The minutes of the last hour that had an attempt."`
}

type consumer struct {
	Host        string    `json:"host"`
	Version     string    `json:"version"`
	Concurrency int       `json:"concurrency"`
	InFlight    int       `json:"in_flight"`
	StartedAt   time.Time `json:"started_at"`
}

type queue struct {
	Name      string `json:"name"`
	Messages  int    `json:"messages"`
	Consumers int    `json:"consumers"`
}

type tally struct {
	Minute    time.Time `json:"time"`
	Delivered int64     `json:"delivered"`
	Failed    int64     `json:"failed" doc:"Attempts that failed."`
}

func overviewOf(o manage.Overview) overview {
	shown := overview{
		Pending: o.Pending, Processing: o.Processing, Failed: o.Failed,
		OldestDueSeconds: int64(o.OldestDue.Seconds()), DestinationsDown: o.DestinationsDown,
		Consumers: batch.Map(o.Consumers, func(c store.Consumer) consumer {
			return consumer{c.Host, c.Version, c.Concurrency, c.InFlight, c.StartedAt}
		}),
		Queues:  batch.Map(o.Queues, func(q broker.Queue) queue { return queue(q) }),
		History: batch.Map(o.History, func(t store.Tally) tally { return tally(t) }),
	}
	if o.BrokerError != nil {
		shown.BrokerError = o.BrokerError.Error()
	}
	return shown
}

func (s *server) clusterRoutes() {
	handle(s, route{pattern: "GET /v1/destinations", id: "listDestinations", summary: "List the destinations and their health", scope: manage.ScopeRead},
		func(ctx context.Context, in *paging) (page[destination], error) {
			found, err := s.manager.Destinations(ctx, in.Cursor, in.Limit)
			return pageOf(found, destinationOf), err
		})
	handle(s, route{pattern: "GET /v1/overview", id: "getOverview", summary: "Read the state of the cluster", scope: manage.ScopeRead},
		func(ctx context.Context, _ *struct{}) (overview, error) {
			o, err := s.manager.Overview(ctx, time.Hour)
			return overviewOf(o), err
		})
}
