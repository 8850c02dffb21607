package store

import (
	"context"
	"slices"
	"time"

	"github.com/hookqueue/hookqueue/shared/batch"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

// Counts is a number for each destination.
type Counts map[webhook.DestinationID]int

// Total adds them up.
func (c Counts) Total() (total int) {
	for _, n := range c {
		total += n
	}
	return total
}

var (
	countProcessing = define("countProcessing", `
	SELECT destination, COUNT(*) FROM {queue} {by_due}
	WHERE status = 'processing' AND parked = 0 AND id NOT IN (:aside) GROUP BY destination`)

	sumLargeProcessing = define("sumLargeProcessing", `
	SELECT destination, SUM(payload_size) FROM {queue} {by_due}
	WHERE status = 'processing' AND parked = 0 AND id NOT IN (:aside) AND payload_size > :small GROUP BY destination`)
)

// Processing counts the admitted and claimed rows, but not those that are set aside, which keep no consumer busy.
// It only paces admission, so it may count a change that is not committed yet; to tell, the server would look up every row.
func (s *Store) Processing(ctx context.Context, aside []SetAside) (Counts, error) {
	return s.counts(ctx, s.bind(countProcessing, args{"aside": queueIDs(aside)}))
}

// ProcessingLargeBytes adds up the large payloads among those rows.
func (s *Store) ProcessingLargeBytes(ctx context.Context, aside []SetAside) (Counts, error) {
	return s.counts(ctx, s.bind(sumLargeProcessing, args{"aside": queueIDs(aside), "small": SmallPayload}))
}

func (s *Store) counts(ctx context.Context, q query) (Counts, error) {
	rows, err := collect(ctx, s, s.uncommitted, pair[int64], q)
	counts := make(Counts, len(rows))
	for _, row := range rows {
		counts[webhook.DestinationID(row[0])] = int(row[1])
	}
	return counts, err
}

// Candidate is a row that a producer may turn into a message.
type Candidate struct {
	webhook.Route
	ID          int64
	Destination webhook.DestinationID
	Attempts    int
	Size        int
	Ticket      int64
	Keyed       bool
	InBroker    bool // as a retry
	Nonce       int64
	EventType   string
	Edited      bool
}

// Changed reports that SQL has changed the row's time or its URL, so that it must be sorted afresh.
func (c Candidate) Changed() bool {
	_, destination, _ := c.Resolve()
	return c.Edited || destination != c.Destination
}

// CandidateIDs lists the rows' ids.
func CandidateIDs(rows []Candidate) []int64 {
	return batch.Map(rows, func(c Candidate) int64 { return c.ID })
}

func candidateFields(c *Candidate) []any {
	return routeFields(&c.Route, &c.ID, &c.Destination, &c.Attempts, &c.Size, &c.Ticket, &c.Keyed, &c.InBroker,
		&c.Nonce, &c.EventType, &c.Edited)
}

// SQLite cannot make one index range of the rows with no time and those whose time has passed.
var selectDue = define("selectDue", `
	(SELECT {candidate}, {edited} FROM {queue} {by_due}
	WHERE status = 'pending' AND parked = 0 AND destination = :destination AND {due} AND ({admissible} OR {edited}) AND id NOT IN (:aside)
	ORDER BY next_attempt_at, id LIMIT :limit)`).butOnSQLite(`
	SELECT {candidate}, {edited} FROM (
		SELECT id FROM {queue} {by_due}
		WHERE status = 'pending' AND parked = 0 AND destination = :destination AND next_attempt_at IS NULL AND id NOT IN (:aside)
		UNION ALL SELECT id FROM (SELECT id FROM {queue} {by_due}
		WHERE status = 'pending' AND parked = 0 AND destination = :destination AND {past} AND ({admissible} OR {edited}) AND id NOT IN (:aside)
		ORDER BY next_attempt_at, id)
	LIMIT :limit) CROSS JOIN {queue} {by_id} USING (id)`)

// Due returns the longest-due rows of each destination, as many as it has room for.
// The patience is how long a message may take before it counts as lost.
func (s *Store) Due(ctx context.Context, room Counts, patience time.Duration) ([]Candidate, error) {
	if len(room) == 0 {
		return nil, nil
	}
	var each []args
	aside := s.aside.resting("queue")
	for destination, limit := range room {
		each = append(each, args{"destination": destination, "limit": limit, "overdue_seconds": wholeSeconds(patience), "aside": aside})
	}
	return collect(ctx, s, s.reader, candidateFields, s.bindEach(selectDue, " UNION ALL ", each))
}

func wholeSeconds(d time.Duration) int64 { return int64((d + time.Second - 1) / time.Second) }

var (
	admitIfDue = define("admitIfDue", `
	UPDATE {queue} {by_id} SET status = 'processing', ticket = :fence + id, lease_until = {now} + :patience, in_broker = 0
	WHERE id IN (:ids) AND status = 'pending' AND parked = 0 AND destination <> 0 AND {due} AND {admissible} AND NOT {edited}`)

	selectWithTickets = define("selectWithTickets", `
	SELECT id FROM {queue} {by_id} WHERE id IN (:ids) AND ticket = :fence + id`)
)

// Admit leases up to a Batch of due rows to the broker, and returns those that it got, with their new tickets.
func (s *Store) Admit(ctx context.Context, rows []Candidate, patience time.Duration) ([]Candidate, error) {
	return s.giveTickets(ctx, rows, func(ids []int64, fence int64) (int, error) {
		named := args{"fence": fence, "patience": patience, "overdue_seconds": wholeSeconds(patience)}
		return s.update(ctx, Admitting, admitIfDue, ids, named)
	})
}

// giveTickets has write set the rows' tickets from a fence, and returns the rows that met its guard.
func (s *Store) giveTickets(
	ctx context.Context, rows []Candidate, write func(ids []int64, fence int64) (int, error),
) ([]Candidate, error) {
	fence, ids := NewFence(), CandidateIDs(rows)
	matched, err := write(ids, fence)
	if err == nil && matched < len(rows) {
		ids, err = s.ids(ctx, s.bind(selectWithTickets, args{"ids": ids, "fence": fence}))
		rows = batch.Keep(rows, func(c Candidate) bool { return slices.Contains(ids, c.ID) })
	}
	if err != nil {
		return nil, err
	}
	return batch.Map(rows, func(c Candidate) Candidate {
		c.Ticket = fence + c.ID
		return c
	}), nil
}

var withdrawIfUnclaimed = define("withdrawIfUnclaimed", `
	UPDATE {queue} {by_id} SET status = 'pending', ticket = 0, lease_until = 0, in_broker = 0
	WHERE id IN (:ids) AND {unfinished} AND holder = 0 AND ticket IN (:tickets)`)

// Withdraw undoes Admit or Offer for up to a Batch of rows whose message could not be published.
func (s *Store) Withdraw(ctx context.Context, rows []Candidate) error {
	tickets := batch.Map(rows, func(c Candidate) int64 { return c.Ticket })
	_, err := s.update(ctx, Admitting, withdrawIfUnclaimed, CandidateIDs(rows), args{"tickets": tickets})
	return err
}
