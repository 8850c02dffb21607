package relay

import (
	"context"
	"time"

	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/telemetry"
)

// rescuer takes up the rows that a crash, a lost message or SQL has left with nobody to move them.
type rescuer struct {
	*Relay
	inTouchSince, lastPass time.Time // with the database, without a break
	asOf                   time.Time // the database's clock at the start of this pass
}

func (r *rescuer) pass(ctx context.Context) (_ time.Duration, err error) {
	if r.asOf, err = r.store.Now(ctx); err == nil {
		err = r.countConsumers(ctx)
	}
	if err != nil {
		r.lastPass = time.Time{}
		return 0, err
	}
	if time.Since(r.lastPass) > r.cfg.Lease/2 {
		r.inTouchSince = time.Now()
	}
	r.lastPass = time.Now()
	pause := min(time.Second, r.cfg.Lease/6)
	if !r.unfinished.Load() {
		return pause, nil
	}

	most := 0
	for _, rescue := range []func(context.Context) (int, error){r.strays, r.abandoned, r.unclaimed, r.store.MendStatuses} {
		n, err := rescue(ctx)
		if err != nil {
			return 0, err
		}
		if most = max(most, n); n > 0 {
			telemetry.Rescues.Add(float64(n))
			r.log.WithField("count", n).Warn("rescued stuck webhooks")
		}
	}
	if most >= store.Batch {
		return 0, nil
	}
	return pause, nil
}

func (r *rescuer) countConsumers(ctx context.Context) error {
	consumers, err := r.store.Consumers(ctx)
	if err != nil {
		return err
	}
	capacity := 0
	for _, c := range consumers {
		capacity += c.Concurrency
	}
	r.consumers.Store(int64(len(consumers)))
	r.capacity.Store(int64(capacity))
	return nil
}

func (r *rescuer) strays(ctx context.Context) (int, error) { return r.store.RescueStrays(ctx) }

// abandoned is patient: after an outage of the database, holders get one lease to write the results that they kept.
// An outage may also begin in the middle of a pass, so a lease counts only if it had run out before.
func (r *rescuer) abandoned(ctx context.Context) (int, error) {
	if time.Since(r.inTouchSince) < r.cfg.Lease {
		return 0, nil
	}
	return r.store.RescueAbandoned(ctx, r.asOf)
}

// unclaimed publishes again only while a consumer is live, or the broker would fill with copies.
func (r *rescuer) unclaimed(ctx context.Context) (int, error) {
	if r.consumers.Load() == 0 || !r.broker.Up() {
		return 0, nil
	}
	rows, err := r.store.RenewUnclaimed(ctx, r.patience())
	if len(rows) > 0 {
		r.outbox <- rows
	}
	return len(rows), err
}
