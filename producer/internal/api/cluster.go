package api

import (
	"context"
	"time"

	"github.com/hookqueue/hookqueue/producer/internal/manage"
	"github.com/hookqueue/hookqueue/shared/batch"
	"github.com/hookqueue/hookqueue/shared/broker"
	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/webhook"
	"github.com/hookqueue/hookqueue/shared/wire"
)

func destinationOf(d webhook.Destination) wire.Destination {
	shown := wire.Destination{
		Name: d.Origin(), Tenant: d.Tenant, State: d.State(),
		DownSince: orNull(d.DownSince), FailingSince: orNull(d.FailingSince), LastError: orNull(d.LastError),
	}
	if d.Endpoint != nil {
		shown.EndpointID = &d.Endpoint.ID
	}
	return shown
}

func overviewOf(o manage.Overview) wire.Overview {
	shown := wire.Overview{
		Pending: o.Pending, Processing: o.Processing, Failed: o.Failed,
		OldestDueSeconds: int64(o.OldestDue.Seconds()), DestinationsDown: o.DestinationsDown,
		Consumers: batch.Map(o.Consumers, func(c store.Consumer) wire.Consumer {
			return wire.Consumer{
				Host: c.Host, Version: c.Version, Concurrency: c.Concurrency, InFlight: c.InFlight, StartedAt: c.StartedAt,
			}
		}),
		SetAside: batch.Map(o.SetAside, func(r store.SetAside) wire.SetAside {
			return wire.SetAside{Table: r.Table, ID: r.ID, Step: string(r.Step), Cause: r.Cause}
		}),
		Queues:  batch.Map(o.Queues, func(q broker.Queue) wire.Queue { return wire.Queue(q) }),
		History: batch.Map(o.History, func(t store.Tally) wire.Tally { return wire.Tally(t) }),
	}
	if o.BrokerError != nil {
		shown.BrokerError = o.BrokerError.Error()
	}
	return shown
}

func (s *server) clusterRoutes() {
	handle(s, route{pattern: "GET /v1/destinations", id: "listDestinations", summary: "List the destinations and their health",
		scope: manage.ScopeRead},
		func(ctx context.Context, caller manage.Caller, in *listing) (wire.Page[wire.Destination], error) {
			found, err := s.manager.Destinations(ctx, caller, in.Cursor, in.Limit)
			return pageOf(found, destinationOf), err
		})
	handle(s, route{pattern: "GET /v1/overview", id: "getOverview", summary: "Read the state of the cluster", scope: manage.ScopeRead},
		func(ctx context.Context, caller manage.Caller, _ *Narrowing) (wire.Overview, error) {
			o, err := s.manager.Overview(ctx, caller, time.Hour)
			return overviewOf(o), err
		})
}
