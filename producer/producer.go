// Package producer is the role that accepts webhooks, and turns due rows into messages.
package producer

import (
	"context"
	"net"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/sirupsen/logrus"
	"golang.org/x/sync/errgroup"

	"github.com/hookqueue/hookqueue/producer/internal/admission"
	"github.com/hookqueue/hookqueue/producer/internal/alerts"
	"github.com/hookqueue/hookqueue/producer/internal/api"
	"github.com/hookqueue/hookqueue/producer/internal/dashboard"
	"github.com/hookqueue/hookqueue/producer/internal/intake"
	"github.com/hookqueue/hookqueue/producer/internal/manage"
	"github.com/hookqueue/hookqueue/producer/internal/upkeep"
	"github.com/hookqueue/hookqueue/shared/broker"
	"github.com/hookqueue/hookqueue/shared/config"
	"github.com/hookqueue/hookqueue/shared/loop"
	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/telemetry"
	"github.com/hookqueue/hookqueue/shared/tracing"
)

// Role is what a producer works with. Its settings hold the administrator's token.
type Role struct {
	Config           config.Config
	Log              *logrus.Logger
	Store            *store.Store
	Database, Broker *loop.Link
	Transport        broker.Transport
	Listener         net.Listener
	Ready            func(context.Context) error // for /readyz
}

// job is a pass that is repeated: after the pause that it asks for, or when it is woken.
type job struct {
	pass  loop.Pass
	woken loop.Signal
}

// Run answers HTTP at once, and starts its jobs as soon as the tables are in order, until ctx ends.
func (r Role) Run(ctx context.Context) error {
	var (
		cfg       = r.Config
		fleet     = admission.NewFleet(r.Store, cfg.Concurrency)
		publisher = admission.NewPublisher(r.Store, r.Transport, r.Broker, cfg.Lease)
		admitter  = admission.New(cfg.Policy(), r.Store, fleet, publisher)
		placer    = intake.Placer{Store: r.Store, Admission: admitter, Publisher: publisher}
		fanOut    = intake.NewFanOut(r.Store, placer)
		accepter  = intake.New(r.Store, placer, fanOut)
		alerting  = alerts.Services{Config: cfg, Log: r.Log, Store: r.Store}
		chat      = alerts.ToEndpoints(alerting)
		email     = alerts.ByEmail(alerting)
		poller    = &admission.Poller{
			Interval: cfg.PollInterval, Store: r.Store, Admission: admitter,
			Unsorted: loop.NewSignal(), Events: fanOut.Woken, Visits: loop.NewSignal(), Debouncing: loop.NewSignal(),
			Incidents: []loop.Signal{chat.Woken, email.Woken},
		}
		manager = manage.New(cfg, r.Store, r.Transport, accepter, poller)
		peers   = &upkeep.Peers{Me: store.ThisProcess(cfg.AgreedByProducers()), Store: r.Store, Log: r.Log, QueueWatch: publisher.QueueWatch}
	)
	tracer := tracing.New(ctx, r.Log, "producer")
	defer tracer.Close()
	fanOut.Tracer = tracer
	peers.Me.Producer = true
	defer func() { _ = r.Store.Leave(ctx, peers.Me.ID) }()
	defer manager.Close()
	jobs := []job{
		{poller.Pass, nil},
		{intake.Sorter{Store: r.Store, Log: r.Log}.Pass, poller.Unsorted},
		{fanOut.Pass, fanOut.Woken},
		{(&intake.Debouncer{Store: r.Store}).Pass, poller.Debouncing},
		{admitter.Pass, admitter.Woken},
		{(&admission.Offerer{Store: r.Store, Publisher: publisher, Poller: poller}).Pass, nil},
		{peers.Pass, publisher.QueueWatch.Changed},
		{upkeep.Outages{Policy: cfg.Policy(), Store: r.Store, Publisher: publisher, Fleet: fleet}.Pass, poller.Visits},
		{upkeep.NewRepairer(cfg, r.Log, r.Store, poller, publisher).Pass, nil},
		{chat.Pass, chat.Woken},
		{email.Pass, email.Woken},
		{(&upkeep.Tables{Store: r.Store, Database: r.Database, Checked: time.Now()}).Pass, nil},
	}
	if cfg.Retention > 0 {
		jobs = append(jobs, job{upkeep.Retention{Store: r.Store, Keep: cfg.Retention}.Pass, nil})
	}
	if err := prometheus.Register(manager.Gauges()); err != nil {
		return err
	}
	defer prometheus.Unregister(manager.Gauges())

	// Open requests are still stored when ctx ends, and what was admitted is still published. So these two stop last.
	all, ctx := errgroup.WithContext(ctx)
	late, stopLate := context.WithCancel(context.WithoutCancel(ctx))
	for _, run := range []func(context.Context) error{accepter.Run, publisher.Run} {
		all.Go(func() error {
			if err := run(late); late.Err() == nil {
				return err
			}
			return nil
		})
	}
	all.Go(func() error {
		first, ctx := errgroup.WithContext(ctx)
		first.Go(func() error { return telemetry.Serve(ctx, r.Listener, r.routes(manager, tracer)) })
		first.Go(func() error { return r.runJobs(ctx, jobs) })
		defer stopLate()
		return first.Wait()
	})
	return all.Wait()
}

func (r Role) runJobs(ctx context.Context, jobs []job) error {
	if err := r.migrate(ctx); err != nil {
		return err
	}
	r.logDue(ctx)
	running, ctx := errgroup.WithContext(ctx)
	for _, j := range jobs {
		running.Go(func() error { return r.Database.Repeat(ctx, j.woken, j.pass) })
	}
	return running.Wait()
}

func (r Role) routes(manager *manage.Manager, tracer *tracing.Tracer) http.Handler {
	mux, v1 := http.NewServeMux(), api.New(r.Config, r.Log, manager)
	mux.Handle("/v1/", v1)
	if tracer != nil {
		for _, path := range []string{"/v1/webhooks", "/v1/webhooks/batch", "/v1/events", "/v1/events/batch"} {
			mux.Handle("POST "+path, tracer.Serve(v1))
		}
	}
	mux.Handle("/openapi.json", v1)
	mux.Handle("/", dashboard.New(r.Config, r.Log, manager))
	telemetry.HandleHealth(mux, r.Ready)
	return mux
}
