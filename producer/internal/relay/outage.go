package relay

import (
	"context"
	"math/rand/v2"
	"time"

	"github.com/hookqueue/hookqueue/shared/batch"
	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

// visit probes the destinations that are down, and releases the backlog of those that are back.
func (r *Relay) visit(ctx context.Context) (time.Duration, error) {
	visits, err := r.store.Visits(ctx)
	if err != nil || len(visits) == 0 || !r.broker.Up() {
		return untilWoken, err
	}
	destinations, err := r.store.Destinations(ctx, batch.Map(visits, func(v store.Visit) webhook.DestinationID { return v.Destination }))
	if err != nil {
		return 0, err
	}
	processing, err := r.store.Processing(ctx)
	for i := 0; i < len(visits) && err == nil; i++ {
		switch v, d := visits[i], destinations[visits[i].Destination]; {
		case !d.Down():
			err = r.store.Release(ctx, v)
			r.NoteDue(d.ID)
		case d.Held() || processing[d.ID] > 0:
			_, err = r.store.PlanProbe(ctx, v, 0)
		default:
			err = r.probe(ctx, v, d)
		}
	}
	return untilWoken, err
}

// probe lets one row through the open breaker, and not the same one twice in a row.
func (r *Relay) probe(ctx context.Context, v store.Visit, d webhook.Destination) error {
	candidates, err := r.store.ProbeCandidates(ctx, d.ID, r.patience())
	if err != nil {
		return err
	}
	// Nothing else would ever clear a bare URL that is no longer used.
	if len(candidates) == 0 && !d.ID.IsEndpoint() && time.Since(d.DownSince) > r.cfg.RetryDelays.Total() {
		return r.store.Forgive(ctx, d.ID)
	}
	if others := batch.Keep(candidates, func(c store.Candidate) bool { return c.ID != d.ProbeID }); len(others) > 0 {
		candidates = others
	}
	var chosen store.Candidate
	if len(candidates) > 0 {
		chosen = candidates[rand.N(len(candidates))]
	}
	if won, err := r.store.PlanProbe(ctx, v, chosen.ID); err != nil || !won || chosen.ID == 0 {
		return err
	}
	if err := r.store.CutBackoff(ctx, []int64{chosen.ID}); err != nil {
		return err
	}
	chosen.InBroker = false
	return r.admit(ctx, []store.Candidate{chosen})
}
