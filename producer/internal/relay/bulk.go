package relay

import (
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
	all, consumers, full := sum(own), max(int(r.consumers.Load()), 1), map[webhook.DestinationID]bool{}
	return batch.Keep(due, func(c store.Candidate) bool {
		bulk := store.Bulk(c.Size)
		if full[c.Destination] || !store.HasRoom(bulk, own[c.Destination], all, consumers) {
			full[c.Destination] = true
			return false
		}
		own[c.Destination] += bulk
		all += bulk
		return true
	}), full, nil
}
