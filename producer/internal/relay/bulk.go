package relay

import (
	"cmp"
	"context"
	"slices"

	"github.com/hookqueue/hookqueue/shared/batch"
	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

// bearable leaves out the rows whose payloads no consumer could hold yet, and names their destinations.
// Claiming such a row only to hand it back would cost the database as much as sending it.
func (r *Relay) bearable(ctx context.Context, due []store.Candidate) ([]store.Candidate, map[webhook.DestinationID]bool, error) {
	if !slices.ContainsFunc(due, func(c store.Candidate) bool { return store.Bulk(c.Size) > 0 }) {
		return due, nil, nil
	}
	own, err := r.store.ProcessingBulk(ctx)
	if err != nil {
		return nil, nil, err
	}
	// Those that hold least go first, and the first row to find the consumers full keeps their room for itself.
	slices.SortStableFunc(due, func(x, y store.Candidate) int { return cmp.Compare(own[x.Destination], own[y.Destination]) })
	all, consumers, full := sum(own), max(int(r.consumers.Load()), 1), false
	deferred := map[webhook.DestinationID]bool{}
	return batch.Keep(due, func(c store.Candidate) bool {
		bulk := store.Bulk(c.Size)
		if bulk == 0 {
			return true
		}
		full = full || !store.HasRoom(bulk, 0, all, consumers)
		if full || deferred[c.Destination] || !store.HasRoom(bulk, own[c.Destination], all, consumers) {
			deferred[c.Destination] = true
			return false
		}
		own[c.Destination] += bulk
		all += bulk
		return true
	}), deferred, nil
}
