package worker

import (
	"context"
	"slices"
	"time"

	"github.com/hookqueue/hookqueue/shared/batch"
	"github.com/hookqueue/hookqueue/shared/broker"
	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

// record writes results until there are no more. While the database is away it keeps them.
func (w *Worker) record(ctx context.Context) {
	for first := range w.finished {
		jobs := batch.Gather(first, w.finished, store.Batch)
		// Health goes first, so that a producer which sees room also sees the reason not to fill it.
		notices := w.observe(ctx, jobs)
		if err := w.finish(ctx, jobs); err != nil {
			w.log.WithField("count", len(jobs)).Warn("stopping with results unwritten; these webhooks will be sent again")
		}
		for _, j := range jobs {
			w.held.Delete(j)
		}
		w.report(jobs)
		w.passOnRetries(ctx, jobs)
		if err := w.store.Announce(ctx, append(notices, failureNotices(jobs)...)); err != nil {
			w.log.WithError(err).Warn("could not publish the engine's own events")
		}
		batch.Rest(len(jobs))
	}
}

func (w *Worker) finish(ctx context.Context, jobs []*job) error {
	for results := range store.Split(w.store.Limits(), batch.Map(jobs, (*job).result)) {
		if err := w.database.Retry(ctx, func() error { return w.store.Finish(ctx, results) }); err != nil {
			return err
		}
	}
	keyed := batch.Map(batch.Keep(jobs, func(j *job) bool { return j.Keyed }), jobID)
	return w.database.Retry(ctx, func() error { _, err := w.store.Advance(ctx, keyed); return err })
}

func (j *job) result() store.Result {
	return store.Result{Move: j.move, ID: j.ID, Holder: j.Holder, Nonce: j.Nonce, Bulk: j.bulk(), Attempt: j.attempt}
}

// passOnRetries never waits for the scheduler, so that a blocked broker cannot hold up results.
func (w *Worker) passOnRetries(ctx context.Context, jobs []*job) {
	var overflow []*job
	for _, j := range jobs {
		if !j.move.InBroker {
			continue
		}
		select {
		case w.retries <- j:
		default:
			overflow = append(overflow, j)
		}
	}
	w.keepInTable(ctx, overflow)
}

// schedule publishes each retry to the queue of its delay. Finish has made the row's holder its next ticket.
func (w *Worker) schedule(ctx context.Context) {
	for first := range w.retries {
		jobs := batch.Gather(first, w.retries, cap(w.retries))
		for delay, group := range batch.Group(jobs, func(j *job) time.Duration { return j.move.Wait }) {
			messages := batch.Map(group, func(j *job) broker.Message {
				return broker.Message{ID: j.ID, Ticket: j.Holder, Attempt: j.attempt.Number + 1, Destination: j.target.Address(), Bulk: j.bulk()}
			})
			if err := w.transport.Delay(ctx, messages, delay); err != nil {
				w.log.WithError(err).Debug("retries will wait in the table")
				w.keepInTable(ctx, group)
			}
		}
	}
}

// keepInTable may fail: a producer then finds these retries overdue, one lease later.
func (w *Worker) keepInTable(ctx context.Context, jobs []*job) {
	for chunk := range slices.Chunk(jobs, store.Batch) {
		_ = w.store.KeepInTable(ctx, batch.Map(chunk, (*job).result))
	}
}

func failureNotices(jobs []*job) (notices []webhook.Notice) {
	for _, j := range jobs {
		if j.move.Status == webhook.Failed && !webhook.IsEngineEvent(j.EventType) {
			notices = append(notices, webhook.FailureNotice(j.to, j.ID, j.move.Reason, time.Now()))
		}
	}
	return notices
}
