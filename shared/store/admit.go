package store

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/hookqueue/hookqueue/shared/batch"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

// Backlog is a destination that has waiting rows.
type Backlog struct {
	Destination webhook.DestinationID
	Due         bool
	Oldest      time.Time // the earliest next_attempt_at
}

// Backlogs returns the next few destinations after the given one, and none at the end.
// It skips through the index, so its cost does not depend on how many rows wait.
func (s *Store) Backlogs(ctx context.Context, after webhook.DestinationID) ([]Backlog, error) {
	rows, err := collect(ctx, s, s.reader, func(b *Backlog) []any { return []any{&b.Destination, &b.Due, moment{&b.Oldest}} },
		"SELECT destination, "+isDue+", COALESCE("+s.unixMillis("next_attempt_at")+`, due_since) FROM {queue} {by_due}
		WHERE status = 'pending' AND parked = 0 AND destination > ? ORDER BY destination, next_attempt_at LIMIT 32`, after)
	var backlogs []Backlog
	for i, row := range rows {
		if i == 0 || row.Destination != rows[i-1].Destination {
			backlogs = append(backlogs, row)
		}
	}
	return backlogs, err
}

// Processing counts the admitted and claimed rows of each destination. It only paces admission, so it may count a change
// that is not committed yet; to tell, the server would have to look up every row.
func (s *Store) Processing(ctx context.Context) (map[webhook.DestinationID]int, error) {
	return s.sumProcessing(ctx, "COUNT(*)")
}

func (s *Store) sumProcessing(ctx context.Context, sum string, args ...any) (map[webhook.DestinationID]int, error) {
	rows, err := collect(ctx, s, s.glancer, func(r *[2]int64) []any { return []any{&r[0], &r[1]} },
		"SELECT destination, "+sum+" FROM {queue} {by_due} WHERE status = 'processing' AND parked = 0 GROUP BY destination", args...)
	counts := make(map[webhook.DestinationID]int, len(rows))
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
	InBroker    bool
	Edited      bool
}

const candidateColumns = routeColumns + ", id, destination, " + attemptsSoFar + ", payload_size, ticket, " + isKeyed + ", in_broker"

func candidateFields(c *Candidate) []any {
	return routeFields(&c.Route, &c.ID, &c.Destination, &c.Attempts, &c.Size, &c.Ticket, &c.Keyed, &c.InBroker, &c.Edited)
}

// waitingFor selects columns of one destination's waiting rows.
func waitingFor(destination webhook.DestinationID, columns string) string {
	return fmt.Sprintf("SELECT %s FROM {queue} {by_due} WHERE status = 'pending' AND parked = 0 AND destination = %d", columns, destination)
}

// candidates reads the rows whose ids the queries select. Naming the columns once keeps a long list of queries cheap to plan.
func (s *Store) candidates(ctx context.Context, queries ...string) ([]Candidate, error) {
	parts := batch.Map(queries, func(query string) string { return fmt.Sprintf(s.dialect.unionPart, query) })
	return collect(ctx, s, s.reader, candidateFields, "SELECT "+candidateColumns+", "+wasEdited+
		" FROM ("+strings.Join(parts, " UNION ALL ")+") chosen CROSS JOIN {queue} {by_id} USING (id)")
}

// isAdmissible leaves a retry to its TTL queue until it is overdue by the given time.
func (s *Store) isAdmissible(patience time.Duration) string {
	return "(in_broker = 0 OR next_attempt_at <= " + fmt.Sprintf(s.dialect.secondsAgo, (patience+time.Second-1)/time.Second) + ")"
}

// Due returns the longest-due rows of each destination, as many as it has room for.
func (s *Store) Due(ctx context.Context, room map[webhook.DestinationID]int, patience time.Duration) ([]Candidate, error) {
	if len(room) == 0 {
		return nil, nil
	}
	admissible := " AND (" + s.isAdmissible(patience) + " OR " + wasEdited + ")"
	selects := func(columns string) (queries []string) {
		for destination, limit := range room {
			due := fmt.Sprintf(s.dialect.nullOrDue, waitingFor(destination, columns), admissible+" ORDER BY next_attempt_at, id")
			queries = append(queries, fmt.Sprintf("%s LIMIT %d", due, limit))
		}
		return queries
	}
	if len(room) == 1 { // The usual case need not look each row up twice.
		return collect(ctx, s, s.reader, candidateFields, selects(candidateColumns + ", " + wasEdited)[0])
	}
	return s.candidates(ctx, selects("id")...)
}

// Admit leases due rows to the broker, and returns those that it got, with their new tickets.
func (s *Store) Admit(ctx context.Context, rows []Candidate, patience time.Duration) ([]Candidate, error) {
	fence, ids := NewFence(), make([]int64, len(rows))
	for i := range rows {
		ids[i], rows[i].Ticket = rows[i].ID, fence+rows[i].ID
	}
	admitted, err := s.move(ctx, ids, "status = 'processing', ticket = ? + id, in_broker = 0, lease_until = "+fromNow(patience),
		"status = 'pending' AND parked = 0 AND destination <> 0 AND NOT "+wasEdited+" AND "+isDue+" AND "+s.isAdmissible(patience), fence)
	if err != nil || admitted == len(rows) {
		return rows, err
	}
	return collect(ctx, s, s.reader, candidateFields,
		"SELECT "+candidateColumns+", 0 FROM {queue} {by_id} WHERE id IN "+list(ids)+" AND ticket = ? + id", fence)
}

// Withdraw undoes Admit for rows whose message could not be published.
func (s *Store) Withdraw(ctx context.Context, ids, tickets []int64) error {
	_, err := s.move(ctx, ids, toWaiting, "status = 'processing' AND holder = 0 AND ticket IN "+list(tickets))
	return err
}
