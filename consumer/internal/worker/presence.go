package worker

import (
	"context"
	"os"
	"slices"
	"time"

	"github.com/hookqueue/hookqueue/shared/batch"
	"github.com/hookqueue/hookqueue/shared/config"
	"github.com/hookqueue/hookqueue/shared/store"
)

// renew extends the lease of every row that this consumer holds.
func (w *Worker) renew(ctx context.Context) (time.Duration, error) {
	var jobs []*job
	for j := range w.held.Range {
		jobs = append(jobs, j.(*job))
	}
	for chunk := range slices.Chunk(jobs, store.Batch) {
		if err := w.store.Renew(ctx, batch.Map(chunk, jobID), batch.Map(chunk, jobHolder)); err != nil {
			return 0, err
		}
	}
	return w.cfg.Lease / 4, nil
}

func (w *Worker) identity() store.Consumer {
	host, _ := os.Hostname()
	return store.Consumer{ID: store.NewFence(), Host: host, Version: config.Version(), Concurrency: w.cfg.Concurrency, StartedAt: time.Now()}
}

// beat tells the producers that this consumer takes messages, and how many it can.
func (w *Worker) beat(ctx context.Context, me store.Consumer) error {
	interval := min(w.cfg.Lease/3, 3*time.Second)
	return w.database.Repeat(ctx, nil, func(ctx context.Context) (time.Duration, error) {
		if !w.transport.Consuming() {
			return 100 * time.Millisecond, nil
		}
		me.InFlight = w.gate.inFlight()
		if err := w.store.Beat(ctx, me, 3*interval); err != nil {
			return 0, err
		}
		if err := w.tally(ctx); err != nil {
			return 0, err
		}
		// The secret changes when the database is restored, and cannot be read once a producer has encrypted it with a key that we lack.
		return interval, w.readSecret(ctx)
	})
}

func (w *Worker) tally(ctx context.Context) error {
	t := store.Tally{Minute: time.Now().Truncate(time.Minute), Delivered: w.delivered.Swap(0), Failed: w.failed.Swap(0)}
	if t.Delivered+t.Failed == 0 {
		return nil
	}
	return w.store.AddTally(ctx, t)
}

// leave is a courtesy: a consumer that cannot say so is soon taken for gone.
func (w *Worker) leave(ctx context.Context, me store.Consumer) {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	_ = w.tally(ctx)
	_ = w.store.Leave(ctx, me.ID)
}
