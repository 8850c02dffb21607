package doctor

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/hookqueue/hookqueue/shared/loop"
	"github.com/hookqueue/hookqueue/shared/store"
)

const (
	// canaryTimeout is twice the longest normal wait: for a lock, or behind messages that piled up while no consumer ran.
	canaryTimeout = 10 * time.Second
	// shortCanaryTimeout is for when another check has found a problem. It is enough to learn where the canary stops.
	shortCanaryTimeout = 2 * time.Second
	// canaryPoll is short, so that the reported time is accurate.
	canaryPoll = 20 * time.Millisecond
)

// stops says, for each stage at which the canary can stay, what did not happen and the cure.
var stops = map[store.Stage]struct{ detail, cure string }{
	store.CanaryUnsorted: {
		"no producer took it from the table",
		"start `hookqueue producer` or `hookqueue serve` on this database; if one is running, read its log",
	},
	store.CanaryWaiting: {
		"a producer found it, but did not give it to the broker",
		"start a consumer; if one is running, check that it uses the producer's broker, and read the producer's log",
	},
	store.CanaryAdmitted: {
		"a producer gave it to the broker, but no consumer took it",
		"look for an alarm in RabbitMQ, a stuck consumer, or another installation with the same HOOKQUEUE_QUEUE_PREFIX",
	},
	store.CanaryClaimed: {
		"a consumer took it, but did not write its result",
		"read the consumer's log; look for a trigger on the table, or a proxy that sends SELECTs to a replica",
	},
	store.CanaryTaken: {
		"another program changed it",
		"stop the old worker that still reads this table, or finish the upgrade of every producer",
	},
}

// checkPath sends a canary through the table, a producer, the broker and a consumer.
func (c *checkup) checkPath(ctx context.Context) {
	if !c.hasTables {
		return
	}
	db, err := store.OpenExisting(c.cfg)
	if err == nil {
		defer db.Close()
		err = db.Load(ctx)
	}
	if err != nil {
		c.failed("canary", err, databaseCure)
		return
	}
	if slices.ContainsFunc(c.consumers, store.Consumer.FirstRelease) {
		c.warn("canary", "the test row was not sent, because a consumer's version is too old for it",
			"finish the upgrade, and run this again")
	} else {
		c.sendCanary(ctx, db)
	}
	c.checkForeignConsumers(ctx, db)
}

func (c *checkup) sendCanary(ctx context.Context, db *store.Store) {
	timeout := canaryTimeout + c.cfg.PollInterval
	if c.findings.Problems() > 0 {
		timeout = shortCanaryTimeout + c.cfg.PollInterval
	}
	began := time.Now()
	id, err := db.InsertCanary(context.WithoutCancel(ctx))
	if err != nil {
		c.problem("canary", "doctor tried to insert a test row, but the table did not take it: "+err.Error(),
			"remove the lock, trigger or constraint that blocks it, or grant INSERT")
		return
	}
	stage, err := follow(ctx, db, id, began.Add(timeout))
	took := time.Since(began).Round(10 * time.Millisecond)
	switch stop := stops[stage]; {
	case err != nil:
		c.failed("canary", err, databaseCure)
	case stage == store.CanaryArrived:
		c.ok("canary", fmt.Sprintf("a test row went from the table to a consumer in %v", took))
	default:
		c.problem("canary", "a test row did not complete its path: "+stop.detail, stop.cure)
	}
	if err := db.RemoveCanary(context.WithoutCancel(ctx), id); err != nil {
		c.warn("canary", fmt.Sprintf("row %d could not be deleted: %v", id, err),
			"nothing to do: it is never sent, and a producer will try to delete it later")
	}
}

// follow waits until the canary has ended, or the deadline has come.
func follow(ctx context.Context, db *store.Store, id int64, deadline time.Time) (store.Stage, error) {
	for pause := canaryPoll; ; pause += pause / 4 {
		stage, err := db.CanaryStage(ctx, id)
		if err != nil || stage == store.CanaryArrived || stage == store.CanaryTaken || time.Now().After(deadline) {
			return stage, err
		}
		if err := loop.Sleep(ctx, min(pause, time.Until(deadline))); err != nil {
			return stage, err
		}
	}
}
