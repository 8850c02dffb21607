package store

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hookqueue/hookqueue/shared/batch"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

// Unsorted is a pending row that has no destination yet: inserted or edited by SQL, or retried.
type Unsorted struct {
	webhook.Route
	ID          int64
	Keyed       bool
	Destination webhook.DestinationID // for the caller to fill in
}

// Unsorted returns the oldest such rows, or the newest.
func (s *Store) Unsorted(ctx context.Context, newest bool, limit int) ([]Unsorted, error) {
	order := "next_attempt_at, id"
	if newest {
		order = "next_attempt_at DESC, id DESC"
	}
	return collect(ctx, s, s.reader, func(u *Unsorted) []any { return routeFields(&u.Route, &u.ID, &u.Keyed) },
		"SELECT "+routeColumns+", id, "+isKeyed+` FROM {queue} {by_due}
		WHERE status = 'pending' AND parked = 0 AND destination = 0 ORDER BY `+order+" LIMIT ?", limit)
}

// Sort gives rows their destination and their webhook-id. Those with an ordering key still need Advance.
func (s *Store) Sort(ctx context.Context, rows []Unsorted) error {
	if len(rows) == 0 {
		return nil
	}
	// A zero date means now. So does NULL, which stays: a row that grows is several times dearer to update.
	const due = "CASE WHEN next_attempt_at <= '1971-01-01' THEN CURRENT_TIMESTAMP ELSE next_attempt_at END"
	destination, line := destinationByID(rows), "line = 0, parked = 0"
	if slices.ContainsFunc(rows, func(u Unsorted) bool { return u.Keyed }) {
		line = "line = CASE WHEN " + isKeyed + " THEN " + destination + " ELSE 0 END, parked = " + isKeyed
	}
	_, err := s.move(ctx, batch.Map(rows, func(u Unsorted) int64 { return u.ID }), `
		destination = `+destination+`, `+line+`,
		nonce = CASE WHEN nonce = 0 THEN ? ELSE nonce END,
		due_since = CASE WHEN next_attempt_at > CURRENT_TIMESTAMP THEN COALESCE(`+s.unixMillis("next_attempt_at")+`, 0) ELSE {ms} END,
		planned_at = COALESCE(`+due+`, `+noTime+`), next_attempt_at = `+due+`, reason = NULL, not_before = 0, resume_at = 0,
		payload_size = COALESCE(OCTET_LENGTH(payload), 0), `+unfenced,
		"status = 'pending' AND destination = 0", NewFence())
	return err
}

// destinationByID is an expression for each row's destination; a constant when they all have the same.
func destinationByID(rows []Unsorted) string {
	var cases strings.Builder
	for _, row := range rows {
		if row.Destination != rows[0].Destination {
			fmt.Fprintf(&cases, " WHEN %d THEN %d", row.ID, row.Destination)
		}
	}
	if cases.Len() == 0 {
		return fmt.Sprint(rows[0].Destination)
	}
	return fmt.Sprintf("CASE id%s ELSE %d END", &cases, rows[0].Destination)
}

// MendStatuses gives a status to rows that have none, and says how many it mended.
// NULL was never set, so it is pending. An empty status is what a server outside strict mode makes of a word
// that it does not know, perhaps "sent", so such a row is not sent until somebody retries it.
func (s *Store) MendStatuses(ctx context.Context) (int, error) {
	mended := 0
	for _, mend := range []struct {
		guard, assignments string
		args               []any
	}{
		{"status IS NULL", toUnsorted, nil},
		{"status = ''", toFailed, []any{webhook.InvalidStatus}},
	} {
		ids, err := collect(ctx, s, s.reader, scalar[int64], "SELECT id FROM {queue} {by_due} WHERE "+mend.guard+" LIMIT ?", Batch)
		if err != nil {
			return 0, err
		}
		moved, err := s.move(ctx, ids, mend.assignments, mend.guard, mend.args...)
		if mended += moved; err != nil {
			return 0, err
		}
	}
	return mended, nil
}
