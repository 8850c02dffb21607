package store

import (
	"context"

	"github.com/hookqueue/hookqueue/shared/webhook"
)

// Retry starts rows over, unless they are processing or still in flight, and says how many. With a url, they go there.
func (s *Store) Retry(ctx context.Context, ids []int64, url string) (int, error) {
	assignments, args := "attempts = 0, next_attempt_at = NULL, reason = NULL, "+toUnsorted, []any{}
	if url != "" {
		assignments, args = "url = ?, url_sum = -1, "+assignments, append(args, url)
	}
	return s.moveBySize(ctx, ids, assignments, "COALESCE(status, '') <> 'processing' AND NOT "+isInFlight, args...)
}

// Cancel fails an unfinished row, and reports whether it was one.
// A row in flight keeps its holder and its place in its line until the request ends.
func (s *Store) Cancel(ctx context.Context, id int64) (bool, error) {
	ifIdle := func(column, value string) string {
		return ", " + column + " = CASE WHEN holder = 0 THEN " + value + " ELSE " + column + " END"
	}
	cancelled, err := s.move(ctx, []int64{id}, "status = 'failed', reason = ?, next_attempt_at = NULL, ticket = 0, in_broker = 0, parked = 0"+
		ifIdle("destination", "0")+ifIdle("line", "-ABS(line)")+ifIdle("lease_until", "0"), isUnfinished, webhook.Cancelled)
	return cancelled > 0, err
}

// SplitByKey tells the rows that have no ordering key from those that have one.
func (s *Store) SplitByKey(ctx context.Context, ids []int64) (free, keyed []int64, err error) {
	rows, err := collect(ctx, s, s.reader, func(c *Candidate) []any { return []any{&c.ID, &c.Keyed} },
		"SELECT id, "+isKeyed+" FROM {queue} {by_id} WHERE id IN "+list(ids))
	for _, row := range rows {
		if row.Keyed {
			keyed = append(keyed, row.ID)
		} else {
			free = append(free, row.ID)
		}
	}
	return free, keyed, err
}
