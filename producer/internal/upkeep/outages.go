package upkeep

import (
	"context"
	"math/rand/v2"
	"time"

	"github.com/hookqueue/hookqueue/producer/internal/admission"
	"github.com/hookqueue/hookqueue/shared/batch"
	"github.com/hookqueue/hookqueue/shared/loop"
	"github.com/hookqueue/hookqueue/shared/retry"
	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

// Outages visits the destinations that are down, and those that have just come back.
type Outages struct {
	Policy    retry.Policy
	Store     *store.Store
	Publisher *admission.Publisher
	Fleet     *admission.Fleet
}

// Pass makes the visits that are due.
func (o Outages) Pass(ctx context.Context) (time.Duration, error) {
	visits, err := o.Store.Visits(ctx)
	if err != nil || len(visits) == 0 || !o.Publisher.Up() {
		return loop.UntilWoken, err
	}
	destinations, err := o.Store.Destinations(ctx, batch.Map(visits, func(v store.Visit) webhook.DestinationID { return v.Destination }))
	if err != nil {
		return 0, err
	}
	processing, err := o.Fleet.Processing(ctx)
	for i := 0; i < len(visits) && err == nil; i++ {
		err = o.visit(ctx, visits[i], destinations[visits[i].Destination], processing[visits[i].Destination] > 0)
	}
	return loop.UntilWoken, err
}

func (o Outages) visit(ctx context.Context, v store.Visit, d webhook.Destination, busy bool) error {
	if !d.Down() {
		return o.Store.Release(ctx, v)
	}
	schedule := o.Policy.For(d).Schedule
	var candidates []store.Candidate
	if !d.Held() && !busy {
		var err error
		if candidates, err = o.candidates(ctx, d); err != nil {
			return err
		}
		// Nothing else would ever clear a bare URL that is no longer used.
		if len(candidates) == 0 && !d.ID.IsEndpoint() && time.Since(d.DownSince) > schedule.Total() {
			return o.Store.CloseBreaker(ctx, d.ID)
		}
	}
	probe := chooseProbe(candidates, d.ProbeID)
	if first, err := o.Store.PlanProbe(ctx, v, probe.ID, schedule.ProbeInterval()); err != nil || !first || probe.ID == 0 {
		return err
	}
	if err := o.Store.CutBackoff(ctx, []int64{probe.ID}); err != nil {
		return err
	}
	probe.InBroker = false // It is no rescue.
	return o.Publisher.Admit(ctx, []store.Candidate{probe})
}

// candidates are the rows that could be the probe. An endpoint has one URL, but a host may be down for one path only.
func (o Outages) candidates(ctx context.Context, d webhook.Destination) ([]store.Candidate, error) {
	if !d.ID.IsEndpoint() {
		if others, err := o.bringOtherPathsForward(ctx, d); err != nil || len(others) > 0 {
			return others, err
		}
	}
	return o.Store.ProbeCandidates(ctx, d.ID, o.Publisher.ClaimTimeout())
}

// chooseProbe takes any candidate, but not the last probe again if there is another. It gives a zero row for none.
func chooseProbe(candidates []store.Candidate, lastProbe int64) store.Candidate {
	if others := batch.Keep(candidates, func(c store.Candidate) bool { return c.ID != lastProbe }); len(others) > 0 {
		candidates = others
	}
	if len(candidates) == 0 {
		return store.Candidate{}
	}
	return candidates[rand.N(len(candidates))]
}
