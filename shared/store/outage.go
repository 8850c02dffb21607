package store

import (
	"context"
	"time"

	"github.com/hookqueue/hookqueue/shared/webhook"
)

// Visit is a destination that needs a probe or, if it is up again, the release of its backlog.
type Visit struct {
	Destination webhook.DestinationID
	due         int64
}

// selectVisits takes no more than one pass can make in about a second.
var selectVisits = define("selectVisits", `
	SELECT id, visit_at FROM {destinations} {by_visit} WHERE visit_at BETWEEN 1 AND {now} AND id NOT IN (:aside)
	ORDER BY visit_at LIMIT 100`)

// Visits returns those that are due.
func (s *Store) Visits(ctx context.Context) ([]Visit, error) {
	return collect(ctx, s, s.reader, func(v *Visit) []any { return []any{&v.Destination, &v.due} },
		s.bind(selectVisits, args{"aside": s.aside.resting("destinations")}))
}

var selectProbeCandidates = define("selectProbeCandidates", `
	SELECT {candidate}, {edited} FROM (
		SELECT id FROM (SELECT id FROM {queue} {by_due}
			WHERE status = 'pending' AND parked = 0 AND destination = :destination AND {past} AND {admissible}
			ORDER BY next_attempt_at DESC, id DESC LIMIT :few) newest
		UNION ALL SELECT id FROM (SELECT id FROM {queue} {by_due}
			WHERE status = 'pending' AND parked = 0 AND destination = :destination AND next_attempt_at IS NULL
			ORDER BY next_attempt_at DESC, id DESC LIMIT :few) newest_without_a_time
		UNION ALL SELECT id FROM (SELECT id FROM {queue} {by_due}
			WHERE status = 'pending' AND parked = 0 AND destination = :destination AND ({due} AND {admissible} OR {backing_off})
			ORDER BY next_attempt_at, id LIMIT :few) oldest
	) chosen CROSS JOIN {queue} {by_id} USING (id) WHERE id NOT IN (:aside)`)

// ProbeCandidates returns a few of a destination's newest due rows and a few of its oldest,
// so that neither old rows that always hang nor new ones can keep the breaker open.
func (s *Store) ProbeCandidates(ctx context.Context, destination webhook.DestinationID, patience time.Duration) ([]Candidate, error) {
	const few = 8 // enough for a random choice to vary
	return collect(ctx, s, s.reader, candidateFields, s.bind(selectProbeCandidates,
		args{"destination": destination, "overdue_seconds": wholeSeconds(patience), "few": few, "aside": s.aside.resting("queue")}))
}

var selectURLs = define("selectURLs", `SELECT COALESCE(url, '') FROM {queue} {by_id} WHERE id IN (:ids)`)

// URLs returns those of the rows that still exist.
func (s *Store) URLs(ctx context.Context, ids []int64) ([]string, error) {
	return collect(ctx, s, s.reader, scalar[string], s.bind(selectURLs, args{"ids": ids}))
}

var moveToBackIfDue = define("moveToBackIfDue", `
	UPDATE {queue} {by_id} SET planned_at = CURRENT_TIMESTAMP, next_attempt_at = CURRENT_TIMESTAMP, in_broker = 0
	WHERE id IN (:ids) AND status = 'pending' AND destination <> 0 AND {due} AND NOT {edited}`)

// MoveToBack leaves due rows due, but behind the others of their destination.
func (s *Store) MoveToBack(ctx context.Context, ids []int64) error {
	_, err := s.updateBySize(ctx, Repairing, moveToBackIfDue, ids, nil)
	return err
}

var planProbeIfFirst = define("planProbeIfFirst", `
	UPDATE {destinations} SET visit_at = {now} + :interval, probe_id = COALESCE(:row, probe_id)
	WHERE id IN (:ids) AND visit_at = :due AND down_since <> 0`)

// PlanProbe lets one row, or none for zero, pass the open breaker, and plans the next visit.
// It reports false if another producer made this visit first.
func (s *Store) PlanProbe(ctx context.Context, v Visit, rowID int64, interval time.Duration) (bool, error) {
	named := args{"interval": interval, "row": orNull(rowID), "due": v.due}
	won, err := s.update(ctx, Observing, planProbeIfFirst, []int64{int64(v.Destination)}, named)
	return won > 0, err
}

var probeAgainIfDown = define("probeAgainIfDown", `UPDATE {destinations} SET visit_at = {now} WHERE id IN (:ids) AND down_since <> 0`)

// ProbeAgain asks for another probe at once, after one that ended without a request.
func (s *Store) ProbeAgain(ctx context.Context, id webhook.DestinationID) error {
	_, err := s.update(ctx, Observing, probeAgainIfDown, []int64{int64(id)}, nil)
	return err
}

var cutIfBackingOff = define("cutIfBackingOff", `
	UPDATE {queue} {by_id} SET resume_at = {millis next_attempt_at}, planned_at = CURRENT_TIMESTAMP, next_attempt_at = CURRENT_TIMESTAMP,
		ticket = 0, holder = 0, lease_until = 0, in_broker = 0
	WHERE id IN (:ids) AND status = 'pending' AND {backing_off}`)

// CutBackoff makes rows due now. Each remembers its time, and gets it back if the attempt fails.
func (s *Store) CutBackoff(ctx context.Context, ids []int64) error {
	_, err := s.updateBySize(ctx, Repairing, cutIfBackingOff, ids, nil)
	return err
}

var (
	selectBackingOff = define("selectBackingOff", `
	SELECT id FROM {queue} {by_due}
	WHERE status = 'pending' AND parked = 0 AND destination = :destination AND {backing_off} AND not_before <= :due
		AND id NOT IN (:aside) LIMIT :limit`)

	endVisitIfUp = define("endVisitIfUp", `
	UPDATE {destinations} SET visit_at = 0 WHERE id IN (:ids) AND visit_at = :due AND down_since = 0`)
)

// Release cuts short the backoff of many rows of a destination that is up again. The visit stays due until none is left.
// A row that has failed since the visit was asked for keeps its backoff: the outage or the pause was not its cause.
func (s *Store) Release(ctx context.Context, v Visit) error {
	const most = 20 * Batch // about a second's work, after which the other visits get their turn
	defer s.noteDue(v.Destination)
	named := args{"destination": v.Destination, "due": v.due, "limit": most, "aside": s.aside.resting("queue")}
	ids, err := s.ids(ctx, s.bind(selectBackingOff, named))
	if err != nil {
		return err
	}
	if err := s.CutBackoff(ctx, ids); err != nil || len(ids) == most {
		return err
	}
	_, err = s.update(ctx, Observing, endVisitIfUp, []int64{int64(v.Destination)}, args{"due": v.due})
	return err
}
