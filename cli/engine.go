package cli

import (
	"context"
	"errors"
	"runtime"
	"time"

	"github.com/sirupsen/logrus"
	"golang.org/x/sync/errgroup"

	"github.com/hookqueue/hookqueue/consumer"
	"github.com/hookqueue/hookqueue/producer"
	"github.com/hookqueue/hookqueue/shared/broker"
	"github.com/hookqueue/hookqueue/shared/config"
	"github.com/hookqueue/hookqueue/shared/loop"
	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/telemetry"
)

// heapFloor is allocated and never touched, so it takes no memory. The live heap is only a few megabytes, and without this
// the garbage collector would run all the time. docs/performance.md has its gain.
const heapFloor = 10 << 20

// runRoles opens what the roles need, and runs them until ctx ends. A producer calls listening once it has its address.
func runRoles(ctx context.Context, cfg config.Config, log *logrus.Logger, roles role, listening func(address string)) error {
	defer runtime.KeepAlive(make([]byte, heapFloor))
	db, err := store.Open(cfg)
	if err != nil {
		return err
	}
	defer db.Close()
	defer reportSetAside(db, log)()
	database, brokerLink := loop.NewLink("database", log), loop.NewLink("broker", log)
	transport := broker.NewLocal()
	if len(cfg.AMQPURLs) > 0 {
		transport = broker.NewRabbit(cfg, roles.String(), log, brokerLink)
	}
	defer transport.Close()
	listFailures, stopListing := broker.ListInBackground(ctx, transport)
	defer stopListing()
	db.OnFailed(listFailures)

	ready := readiness(ctx, db, database)
	parts := []func(context.Context) error{func(ctx context.Context) error { return reportSplitReads(ctx, db, log) }}
	if cfg.MonitorListen != "" {
		listener, err := telemetry.Listen(ctx, "MONITOR_LISTEN", cfg.MonitorListen)
		if err != nil {
			return err
		}
		defer listener.Close()
		parts = append(parts, func(ctx context.Context) error { return telemetry.Serve(ctx, listener, telemetry.Monitor(ready)) })
	}
	if roles&producerRole != 0 {
		listener, err := telemetry.Listen(ctx, "LISTEN", cfg.Listen)
		if err != nil {
			return err
		}
		defer listener.Close()
		if cfg.APIToken, err = cfg.EnsureToken(); err != nil {
			return err
		}
		listening(listener.Addr().String())
		parts = append(parts, producer.Role{
			Config: cfg, Log: log, Store: db, Database: database,
			Broker: brokerLink, Transport: transport, Listener: listener, Ready: ready,
		}.Run)
	}
	if roles&consumerRole != 0 {
		parts = append(parts, func(ctx context.Context) error {
			// Wait for the producer in this process to create the tables. Otherwise the consumer would log an outage.
			for roles&producerRole != 0 && !db.Loaded() && ctx.Err() == nil {
				time.Sleep(10 * time.Millisecond)
			}
			return consumer.Role{Config: cfg, Log: log, Store: db, Database: database, Transport: transport}.Run(ctx)
		})
	}
	return runTogether(ctx, parts)
}

// readiness also tells the log why the database takes no writes: /readyz gives no cause, and an idle producer writes nothing.
func readiness(running context.Context, db *store.Store, database *loop.Link) func(context.Context) error {
	writable := database.Watched(running, db.Writable)
	return func(ctx context.Context) error {
		if !db.Loaded() {
			return errors.New("the tables are not ready")
		}
		return writable(ctx)
	}
}

// reportSetAside tells the log and the metrics of the rows that the store sets aside.
func reportSetAside(db *store.Store, log logrus.FieldLogger) (stop func()) {
	db.OnSetAside(func(row store.SetAside) {
		log.WithFields(logrus.Fields{"table": row.Table, "id": row.ID, "step": row.Step, "error": row.Cause}).Warn("row set aside")
	})
	return telemetry.GaugeSetAside(func() int { return len(db.SetAside()) })
}

// runTogether stops all parts when one fails. A cancelled ctx is not a failure.
func runTogether(ctx context.Context, parts []func(context.Context) error) error {
	group, running := errgroup.WithContext(ctx)
	for _, part := range parts {
		group.Go(func() error { return part(running) })
	}
	err := group.Wait()
	if ctx.Err() != nil && errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}
