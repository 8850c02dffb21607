package store

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/hookqueue/hookqueue/shared/webhook"
)

// A line is the unfinished rows with one ordering key and one destination. Each is born parked, out of the
// producers' sight, and Advance lets out the oldest. Whoever changes a line calls Advance after committing,
// so of two who race, the later sees both changes.

// line is the state of a row's line. Each field but the last two is the id of the oldest such row.
type line struct {
	unsorted, parked, free int64
	inFlight               int // besides the row that was asked about
	rowID                  int64
	destination            webhook.DestinationID
}

func (l line) head() int64 { return min(l.unsorted, l.parked, l.free) }

func (s *Store) lines(ctx context.Context, ids []int64) ([]line, error) {
	const rowsOf = " FROM {queue} o {by_line} WHERE o.ordering_key = r.ordering_key AND o.line = "
	oldest := func(which string) string {
		// The index gives these rows in the order of their ids. Asked to ORDER BY, MySQL would sort the whole line.
		return fmt.Sprintf("COALESCE((SELECT o.id%s%s AND o.%s LIMIT 1), %d)", rowsOf, which, isUnfinished, int64(math.MaxInt64))
	}
	return collect(ctx, s, s.reader, func(l *line) []any {
		return []any{&l.unsorted, &l.parked, &l.free, &l.inFlight, &l.rowID, &l.destination}
	},
		"SELECT "+oldest("0 AND o.parked = 0")+", "+oldest("ABS(r.line) AND o.parked = 1")+", "+oldest("ABS(r.line) AND o.parked = 0")+
			", (SELECT COUNT(*)"+rowsOf+"ABS(r.line) AND o.parked = 0 AND o.id <> r.id AND "+isInFlight+"), r.id, ABS(r.line)"+
			" FROM {queue} r {by_id} WHERE r.id IN "+list(ids)+" AND r.line <> 0")
}

// Advance lets out the head of each given row's line, if its turn has come, and returns where those go.
func (s *Store) Advance(ctx context.Context, ids []int64) (destinations []webhook.DestinationID, err error) {
	for chunk := range slices.Chunk(ids, Batch) {
		lines, err := s.lines(ctx, chunk)
		if err != nil {
			return nil, err
		}
		var heads []int64
		for _, l := range lines {
			if l.parked != math.MaxInt64 && l.parked == l.head() && l.inFlight == 0 {
				heads, destinations = append(heads, l.parked), append(destinations, l.destination)
			}
		}
		if _, err := s.move(ctx, heads, "parked = 0", "parked = 1"); err != nil {
			return nil, err
		}
	}
	return destinations, nil
}

// OutOfTurn returns those of the claimed rows that are not the head of their line, or not alone in flight.
func (s *Store) OutOfTurn(ctx context.Context, ids []int64) (map[int64]bool, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	lines, err := s.lines(ctx, ids)
	out := map[int64]bool{}
	for _, l := range lines {
		out[l.rowID] = l.head() != l.rowID || l.inFlight > 0
	}
	return out, err
}
