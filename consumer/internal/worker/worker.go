package worker

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sirupsen/logrus"
	"golang.org/x/sync/errgroup"

	"github.com/hookqueue/hookqueue/consumer/internal/gate"
	"github.com/hookqueue/hookqueue/shared/broker"
	"github.com/hookqueue/hookqueue/shared/config"
	"github.com/hookqueue/hookqueue/shared/loop"
	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/tracing"
)

// lastResults is how long a stopping consumer may take to write its results, after its longest request. Ten seconds are promised.
const lastResults = 8 * time.Second

// Services are what every stage works with.
type Services struct {
	Config    config.Config
	Log       *logrus.Logger
	Store     *store.Store
	Database  *loop.Link
	Transport broker.Transport
	Tracer    *tracing.Tracer // Run sets it
}

// Run works until ctx ends. Then it hands back what has not left, and records what has.
func Run(ctx context.Context, s Services) error {
	secret := &defaultSecret{store: s.Store}
	if err := s.Database.Retry(ctx, func() error { return load(ctx, s.Store, secret) }); err != nil {
		return err
	}
	s.Tracer = tracing.New(ctx, s.Log, "consumer")
	defer s.Tracer.Close()
	taking, ctx := errgroup.WithContext(ctx)
	held := &leases{Services: s}
	drain, stop := context.WithCancel(context.WithoutCancel(ctx))
	defer stop()
	context.AfterFunc(ctx, func() { time.AfterFunc(held.longestTimeout()+lastResults, stop) })

	var (
		room       = gate.New[*job](s.Config.Concurrency, s.Config.DestinationConcurrency)
		reporter   = &reporter{log: s.Log}
		health     = newHealthReporter(s)
		scheduler  = newScheduler(s)
		recorder   = newRecorder(s, held, health, scheduler, reporter)
		dispatcher = newDispatcher(room, newDeliverer(drain, s, secret), recorder.results)
		claimer    = newClaimer(drain, s, held, dispatcher)
		heartbeat  = newHeartbeat(s, room, secret, reporter)
	)
	health.evict = dispatcher.evict

	var renewing, writing sync.WaitGroup
	renewing.Go(func() { _ = s.Database.Repeat(drain, nil, held.renew) })
	writing.Go(func() { recorder.run(drain); scheduler.close() })
	writing.Go(func() { scheduler.run(drain) })
	taking.Go(func() error { return s.Database.Repeat(ctx, recorder.stuck, heartbeat.pass) })
	taking.Go(func() error { return health.toDisable.run(ctx) })
	taking.Go(func() error { return dispatcher.reviewWaiting(ctx) })
	taking.Go(func() error { return claimer.run(ctx) })
	err := taking.Wait()

	dispatcher.wait()
	close(recorder.results)
	writing.Wait()
	heartbeat.leave(drain)
	stop()
	renewing.Wait()
	return err
}

func load(ctx context.Context, st *store.Store, secret *defaultSecret) error {
	if err := st.Load(ctx); err != nil {
		return err
	}
	return secret.refresh(ctx)
}

// defaultSecret signs the webhooks that have no endpoint.
type defaultSecret struct {
	store *store.Store
	value atomic.Pointer[string]
}

func (d *defaultSecret) refresh(ctx context.Context) error {
	secret, err := d.store.DefaultSecret(ctx)
	if err == nil {
		d.value.Store(&secret)
	}
	return err
}
