package worker

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/hookqueue/hookqueue/shared/batch"
	"github.com/hookqueue/hookqueue/shared/broker"
	"github.com/hookqueue/hookqueue/shared/loop"
	"github.com/hookqueue/hookqueue/shared/store"
)

// recorder writes the results of jobs. While the database is away it keeps them.
type recorder struct {
	Services
	results   chan *job
	held      *leases
	health    *healthReporter
	scheduler *scheduler
	reporter  *reporter
	aside     *retrier[*job]
	stuck     loop.Signal // more rows are set aside; until the heartbeat says so, they fill their windows
}

func newRecorder(s Services, held *leases, health *healthReporter, scheduler *scheduler, reporter *reporter) *recorder {
	// With room for all that admission lets out, a request never waits for the database.
	results := make(chan *job, s.Config.Concurrency+broker.MostSentAhead)
	return &recorder{
		Services: s, results: results, held: held, health: health, scheduler: scheduler, reporter: reporter, stuck: loop.NewSignal(),
	}
}

// run records until there are no more results. Those that are still set aside then get one last try.
func (r *recorder) run(ctx context.Context) {
	resting := func(j *job) bool { return r.Store.Resting(store.Recording, j.ID) }
	r.aside = newRetrier(resting, func(_ context.Context, jobs []*job) error {
		before := len(r.Store.SetAside())
		r.write(ctx, jobs)
		if len(r.Store.SetAside()) > before {
			r.stuck.Raise()
		}
		return nil
	})
	retrying, stopRetrying := context.WithCancel(ctx)
	var retries sync.WaitGroup
	retries.Go(func() { _ = r.aside.run(retrying) })

	for first := range r.results {
		jobs := batch.Gather(first, r.results, store.Batch)
		r.pass(ctx, jobs)
		batch.Rest(len(jobs))
	}

	stopRetrying()
	retries.Wait()
	r.write(ctx, r.aside.takeAll())
	if unwritten := r.aside.takeAll(); len(unwritten) > 0 {
		r.Log.WithField("count", len(unwritten)).Warn("stopping before some results were saved; these webhooks will be sent again")
	}
}

func (r *recorder) pass(ctx context.Context, jobs []*job) {
	// Health goes first, so that a producer which sees room also sees the reason not to fill it.
	r.health.observe(ctx, jobs)
	r.write(ctx, jobs)
	r.reporter.report(jobs)
}

func (r *recorder) write(ctx context.Context, jobs []*job) {
	for results := range store.Split(r.Store.Limits(), batch.Map(jobs, (*job).result)) {
		run := jobs[:len(results)]
		jobs = jobs[len(results):]
		var aside []int64
		err := r.Database.Retry(ctx, func() (err error) {
			aside, err = r.Store.Finish(ctx, results)
			return err
		})
		byWritten := batch.Group(run, func(j *job) bool { return err == nil && !slices.Contains(aside, j.ID) })
		r.aside.keep(byWritten[false]...)

		written := byWritten[true]
		r.held.remove(written)
		r.scheduler.offer(ctx, batch.Keep(written, func(j *job) bool { return j.move.To == store.RetryInBroker }))
		for _, j := range batch.Keep(written, func(j *job) bool { return j.move.To == store.Skip && j.to.Down() }) {
			_ = r.Store.ProbeAgain(ctx, j.Destination) // Otherwise the next one comes at its usual time.
		}
		r.announce(ctx, failureNotices(written, time.Now()))
	}
}
