package store

import (
	"context"
	"fmt"
	"time"

	"github.com/hookqueue/hookqueue/shared/batch"
)

// Ways in which a processing row can be stuck.
const (
	isProcessing = "status = 'processing' AND "
	// isStray was never ours, or was edited by SQL before any consumer claimed it.
	isStray     = isProcessing + "(lease_until = 0 OR holder = 0 AND NOT COALESCE(" + isUnedited + ", 0))"
	isAbandoned = isProcessing + "holder <> 0 AND lease_until BETWEEN 1 AND {ms}"
	isUnclaimed = isProcessing + "holder = 0 AND lease_until BETWEEN 1 AND {ms}"
)

// RescueStrays has rows sorted afresh that are processing with no lease of ours, or that no claim will accept.
func (s *Store) RescueStrays(ctx context.Context) (int, error) {
	return s.rescue(ctx, isStray, toUnsorted)
}

// RescueAbandoned takes back the rows of consumers that had gone silent by the given time of the database's clock.
func (s *Store) RescueAbandoned(ctx context.Context, by time.Time) (int, error) {
	return s.rescue(ctx, fmt.Sprintf("%s AND lease_until <= %d", isAbandoned, by.UnixMilli()), toWaiting)
}

func (s *Store) rescue(ctx context.Context, stuck, assignments string) (int, error) {
	ids, err := collect(ctx, s, s.reader, scalar[int64], "SELECT id FROM {queue} {by_due} WHERE "+stuck+" LIMIT ?", Batch)
	if err != nil {
		return 0, err
	}
	return s.move(ctx, ids, assignments, stuck)
}

// RenewUnclaimed returns admitted rows that no consumer has claimed in time, with a new lease, to be published again.
// They keep their ticket, so that whichever copy arrives first wins and a slow queue cannot starve them.
func (s *Store) RenewUnclaimed(ctx context.Context, patience time.Duration) ([]Candidate, error) {
	rows, err := collect(ctx, s, s.reader, candidateFields,
		"SELECT "+candidateColumns+", 0 FROM {queue} {by_due} WHERE "+isUnclaimed+" LIMIT ?", Batch)
	if err != nil {
		return nil, err
	}
	renewed, err := s.move(ctx, batch.Map(rows, func(c Candidate) int64 { return c.ID }), "lease_until = "+fromNow(patience), isUnclaimed)
	if err != nil || renewed == 0 {
		return nil, err
	}
	return rows, nil
}
