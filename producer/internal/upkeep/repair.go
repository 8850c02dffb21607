package upkeep

import (
	"context"
	"time"

	"github.com/sirupsen/logrus"

	"github.com/hookqueue/hookqueue/producer/internal/admission"
	"github.com/hookqueue/hookqueue/shared/config"
	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/telemetry"
)

const (
	// longestRepairPause is how late an edit by SQL may be noticed. With a short lease, the pause is a sixth of that.
	longestRepairPause = time.Second
	// stuckLinesRest is how long a key may wait after SQL deleted its head. The check reads thousands of rows even when all is well.
	stuckLinesRest = 5 * time.Second
)

// A check finds one kind of stuck row, and says how many it mended.
type check struct {
	needed func(store.Damage) bool
	mend   func(context.Context) (int, error)
	rescue bool          // what it mends is a sign of trouble, for the log and the metric
	rest   time.Duration // between two runs

	notBefore time.Time
}

// Repairer runs its checks in turn.
type Repairer struct {
	poller *admission.Poller
	log    logrus.FieldLogger
	pause  time.Duration
	leases *leaseWatch
	checks []check
}

// NewRepairer makes one.
func NewRepairer(
	cfg config.Config, log logrus.FieldLogger, st *store.Store, poller *admission.Poller, publisher *admission.Publisher,
) *Repairer {
	leases := &leaseWatch{store: st, lease: cfg.Lease}
	walk := &walk{policy: cfg.Policy(), log: log, store: st, stepRest: stepRest * cfg.PollInterval, roundRest: cfg.Lease / 6}
	processing := func(d store.Damage) bool { return d.Processing }
	return &Repairer{poller: poller, log: log, pause: min(longestRepairPause, cfg.Lease/6), leases: leases, checks: []check{
		// Claimed rows whose consumer has died.
		{needed: processing, mend: leases.rescue, rescue: true},
		// Admitted rows whose message was lost.
		{needed: processing, mend: func(ctx context.Context) (int, error) { return republish(ctx, st, publisher) }, rescue: true},
		// Rows that SQL has set to processing, or has left without a status.
		{needed: processing, mend: st.RescueStrays, rescue: true},
		{needed: func(d store.Damage) bool { return d.NoStatus }, mend: st.MendStatuses, rescue: true},
		// Ordering keys that wait for a row which SQL has ended or deleted.
		{needed: func(d store.Damage) bool { return d.EndedBySQL }, mend: st.FinishEndedBySQL},
		{needed: func(d store.Damage) bool { return d.Parked }, mend: st.AdvanceStuckLines, rest: min(stuckLinesRest, cfg.Lease/3)},
		// What no index can find.
		{needed: func(d store.Damage) bool { return d.Pending }, mend: walk.step},
	}}
}

// Pass runs the checks that may find something. While nothing is unfinished, it makes no query.
func (r *Repairer) Pass(ctx context.Context) (time.Duration, error) {
	pause, err := r.runChecks(ctx)
	if err != nil {
		r.leases.forget()
	}
	return pause, err
}

func (r *Repairer) runChecks(ctx context.Context) (time.Duration, error) {
	damage, pause := r.poller.Damage(), r.pause
	for i := range r.checks {
		c := &r.checks[i]
		if !c.needed(damage) || time.Now().Before(c.notBefore) {
			continue
		}
		mended, err := c.mend(ctx)
		if err != nil {
			return 0, err
		}
		c.notBefore = time.Now().Add(c.rest)
		if c.rescue && mended > 0 {
			telemetry.Rescues.Add(float64(mended))
			r.log.WithField("count", mended).Warn("rescued stuck webhooks")
		}
		if mended >= store.Batch {
			pause, c.notBefore = 0, time.Time{}
		}
	}
	return pause, nil
}

// republish acts only while a consumer is subscribed, or the broker would fill with copies.
func republish(ctx context.Context, st *store.Store, publisher *admission.Publisher) (int, error) {
	if !publisher.Up() {
		return 0, nil
	}
	rows, err := st.RenewUnclaimed(ctx, publisher.ClaimTimeout())
	publisher.Repost(rows)
	return len(rows), err
}
