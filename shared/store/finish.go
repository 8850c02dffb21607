package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"slices"
	"strconv"

	"github.com/hookqueue/hookqueue/shared/batch"
	"github.com/hookqueue/hookqueue/shared/retry"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

// Move is where a claimed row goes next: as Next says, unless it is handed back.
type Move struct {
	retry.Next
	InBroker bool // a message whose ticket is the holder will bring it back
	Back     HandBack
}

// HandBack is a reason to return a row to the table with no attempt spent.
type HandBack uint8

// The reasons to hand a row back.
const (
	NoRoom    HandBack = iota + 1 // it waits for its destination
	OutOfTurn                     // it waits for an older row with its ordering key
	Rerouted                      // its URL was changed
)

// Result is what a consumer made of a claim.
type Result struct {
	Move
	ID      int64
	Holder  int64
	Nonce   int64
	Bulk    int
	Attempt *webhook.Attempt // nil if no request was made
}

// Size is roughly the bytes that the result costs a statement.
func (r Result) Size() int {
	if r.Attempt == nil {
		return r.Bulk + 16
	}
	return r.Bulk + 128 + len(r.Attempt.Error) + len(r.Attempt.Response)
}

// step is a move, and what SQL may have changed in its row since the claim.
type step struct {
	Move
	found    webhook.Status
	unedited bool
}

// Finish moves each row that is still held, and logs the attempts, in one transaction. It is safe to repeat.
func (s *Store) Finish(ctx context.Context, results []Result) error {
	if len(results) > 0 && !slices.ContainsFunc(results, func(r Result) bool { return r.Move != results[0].Move }) {
		if err := s.transact(ctx, func(tx *sql.Tx) error { return s.finishAlike(ctx, tx, results) }); !errors.Is(err, errOvertaken) {
			return err
		}
	}
	return s.transact(ctx, func(tx *sql.Tx) error { return s.finishEach(ctx, tx, results) })
}

// finishAlike is the usual case, which needs no read: the rows all make one move, and are as their claims left them.
func (s *Store) finishAlike(ctx context.Context, tx *sql.Tx, results []Result) error {
	assignments, args := s.assignments(step{results[0].Move, webhook.Processing, true})
	moved, err := s.execOn(ctx, tx, "{update_queue} SET "+assignments+" WHERE "+s.among(batch.Map(results, resultID))+
		" AND holder IN "+listOf(results, resultHolder)+" AND status = 'processing' AND "+isUnedited, args...)
	if err != nil || moved < len(results) {
		return cmp.Or(err, errOvertaken)
	}
	log := make([]any, 0, attemptWidth*len(results))
	for _, r := range results {
		log = appendAttempt(log, r, true)
	}
	return s.logAttempts(ctx, tx, log)
}

func (s *Store) finishEach(ctx context.Context, tx *sql.Tx, results []Result) error {
	type state struct {
		id, holder, nonce int64
		status            webhook.Status
		unedited          bool
	}
	// Locking all the rows first, in the order of their ids, keeps the UPDATEs from deadlocking.
	states, err := collect(ctx, s, tx, func(r *state) []any { return []any{&r.id, &r.holder, &r.nonce, &r.status, &r.unedited} },
		"SELECT id, holder, nonce, COALESCE(status, ''), COALESCE("+isUnedited+", 0) FROM {queue} {by_id} WHERE id IN "+
			listOf(results, resultID)+" {for_update}")
	if err != nil {
		return err
	}
	now := make(map[int64]state, len(states))
	for _, row := range states {
		now[row.id] = row
	}
	var log []any
	steps := map[step][]int64{}
	for _, r := range results {
		row := now[r.ID]
		if row.holder == r.Holder {
			next := step{r.Move, row.status, row.unedited}
			steps[next] = append(steps[next], r.ID)
		}
		if row.nonce == r.Nonce {
			log = appendAttempt(log, r, row.holder == r.Holder && row.status == webhook.Processing)
		}
	}
	for next, ids := range steps {
		assignments, args := s.assignments(next)
		if _, err := s.execOn(ctx, tx, "{update_queue} SET "+assignments+" WHERE id IN "+list(ids), args...); err != nil {
			return err
		}
	}
	return s.logAttempts(ctx, tx, log)
}

func resultID(r Result) int64     { return r.ID }
func resultHolder(r Result) int64 { return r.Holder }

func (s *Store) logAttempts(ctx context.Context, tx *sql.Tx, log []any) (err error) {
	if len(log) > 0 {
		_, err = s.execOn(ctx, tx, "{insert_ignore} INTO {attempts} ("+attemptColumns+") VALUES "+marks(len(log)/attemptWidth, attemptWidth), log...)
	}
	return err
}

const (
	attemptColumns = "queue_id, holder, nonce, number, kind, counted, started_ms, duration_ms, status_code, error, response"
	attemptWidth   = 11
)

func appendAttempt(values []any, r Result, held bool) []any {
	if r.Attempt == nil {
		return values
	}
	a := *r.Attempt
	if !held {
		a.Kind, a.Counted = webhook.Superseded, false
	}
	return append(values, r.ID, r.Holder, r.Nonce, int64(a.Number), string(a.Kind), a.Counted,
		a.StartedAt.UnixMilli(), a.Duration.Milliseconds(), orNull(int64(a.StatusCode)), orNull(a.Error), orNull(a.Response))
}

func (s *Store) assignments(m step) (string, []any) {
	count := ""
	if m.Counted {
		count = "attempts = CASE WHEN attempts >= 127 THEN 127 WHEN attempts > 0 THEN attempts + 1 ELSE 1 END, "
	}
	switch {
	case m.found == webhook.Pending:
		return toUnsorted, nil
	case m.found != webhook.Processing:
		return toEnded, nil
	case m.Back == NoRoom:
		return toWaiting, nil
	case m.Back == OutOfTurn:
		return "parked = 1, " + toWaiting, nil
	case m.Back == Rerouted:
		return toUnsorted, nil
	case m.Status == webhook.Completed:
		return count + "status = 'completed', next_attempt_at = NULL, " + toEnded, nil
	case m.Status == webhook.Failed:
		return count + toFailed, []any{m.Reason}
	case !m.unedited: // A time set by SQL during the request beats our own.
		return count + toUnsorted, nil
	case !m.Counted && m.Asked > 0:
		asked := fromNow(m.Asked)
		later := s.datetime("(CASE WHEN resume_at > " + asked + " THEN resume_at ELSE " + asked + " END)")
		return "planned_at = " + later + ", next_attempt_at = " + later + ", resume_at = 0, not_before = " + asked + ", " + toWaiting, nil
	case !m.Counted:
		resumed := "CASE WHEN resume_at > {ms} THEN " + s.datetime("resume_at")
		return "planned_at = " + resumed + " ELSE planned_at END, next_attempt_at = " + resumed + " ELSE next_attempt_at END, resume_at = 0, " + toWaiting, nil
	default:
		due := s.datetime(fromNow(m.Wait))
		return count + "status = 'pending', planned_at = " + due + ", next_attempt_at = " + due + ", resume_at = 0, not_before = " +
			fromNow(m.Asked) + ", in_broker = " + strconv.FormatBool(m.InBroker) + ", ticket = holder, " + unheld, nil
	}
}

// KeepInTable undoes InBroker for retries whose message could not be published, so that a producer admits them on time.
func (s *Store) KeepInTable(ctx context.Context, results []Result) error {
	_, err := s.move(ctx, batch.Map(results, resultID), "in_broker = 0", "ticket IN "+listOf(results, resultHolder))
	return err
}
