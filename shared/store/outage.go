package store

import (
	"context"
	"slices"
	"time"

	"github.com/hookqueue/hookqueue/shared/webhook"
)

// isBackingOff holds for a waiting row whose wait is our own backoff, which we may cut short.
const isBackingOff = "next_attempt_at > CURRENT_TIMESTAMP AND " + isUnedited + " AND not_before BETWEEN 1 AND {ms}"

// Visit is a destination that needs a probe or, if it is up again, the release of its backlog.
type Visit struct {
	Destination webhook.DestinationID
	due         int64
}

// Visits returns those that are due.
func (s *Store) Visits(ctx context.Context) ([]Visit, error) {
	return collect(ctx, s, s.reader, func(v *Visit) []any { return []any{&v.Destination, &v.due} },
		"SELECT id, visit_at FROM {destinations} {by_visit} WHERE visit_at BETWEEN 1 AND {ms} ORDER BY visit_at LIMIT 100")
}

// ProbeCandidates returns a few of a destination's newest due rows and a few of its oldest,
// so that neither old rows that always hang nor new ones can keep the breaker open.
func (s *Store) ProbeCandidates(ctx context.Context, destination webhook.DestinationID, patience time.Duration) ([]Candidate, error) {
	const newest = " ORDER BY next_attempt_at DESC, id DESC LIMIT 8"
	admissible := s.isAdmissible(patience)
	return s.candidates(ctx,
		waitingFor(destination, "id")+" AND "+admissible+" AND "+isPast+newest,
		waitingFor(destination, "id")+" AND next_attempt_at IS NULL"+newest,
		waitingFor(destination, "id")+" AND ("+admissible+" AND "+isDue+" OR "+isBackingOff+") ORDER BY next_attempt_at, id LIMIT 8")
}

// PlanProbe lets one row, or none for zero, pass the open breaker, and plans the next visit.
// It reports false if another producer made this visit first.
func (s *Store) PlanProbe(ctx context.Context, v Visit, rowID int64) (bool, error) {
	won, err := s.exec(ctx, "UPDATE {destinations} SET visit_at = "+fromNow(s.cfg.RetryDelays.ProbeInterval())+
		", probe_id = COALESCE(?, probe_id) WHERE id = ? AND visit_at = ? AND down_since <> 0", orNull(rowID), v.Destination, v.due)
	return won > 0, err
}

// CutBackoff makes rows due now. Each remembers its time, and gets it back if the attempt fails.
func (s *Store) CutBackoff(ctx context.Context, ids []int64) error {
	_, err := s.moveBySize(ctx, ids, "resume_at = "+s.unixMillis("next_attempt_at")+
		", planned_at = CURRENT_TIMESTAMP, next_attempt_at = CURRENT_TIMESTAMP, "+unfenced, "status = 'pending' AND "+isBackingOff)
	return err
}

// Release cuts short the backoff of many rows of a destination that is up again. The visit stays due until none is left.
func (s *Store) Release(ctx context.Context, v Visit) error {
	const most = 20 * Batch
	ids, err := collect(ctx, s, s.reader, scalar[int64],
		"SELECT id FROM {queue} {by_due} WHERE status = 'pending' AND parked = 0 AND destination = ? AND "+isBackingOff+" LIMIT ?", v.Destination, most)
	if err != nil {
		return err
	}
	for chunk := range slices.Chunk(ids, Batch) {
		if err := s.CutBackoff(ctx, chunk); err != nil {
			return err
		}
	}
	if len(ids) < most {
		_, err = s.exec(ctx, "UPDATE {destinations} SET visit_at = 0 WHERE id = ? AND visit_at = ? AND down_since = 0", v.Destination, v.due)
	}
	return err
}
