package store

import (
	"time"

	"github.com/hookqueue/hookqueue/shared/retry"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

// Transition is a way for a claimed row to leave its consumer.
type Transition uint8

// The transitions, each with the state that it leads to.
const (
	Complete      Transition = iota + 1 // ended
	Skip                                // ended as completed, with a reason and no attempt
	GiveUp                              // ended, with a reason
	RetryInBroker                       // in the broker, where a message whose ticket is the holder waits out the backoff
	RetryInTable                        // waiting, for a backoff that no retry queue has
	KeepSchedule                        // waiting, for the time that it had before a failed probe or early send
	WaitAsAsked                         // the same, or for longer if the receiver asked for that
	HandBack                            // waiting, because there was no room to send it
	Park                                // parked, because it was out of turn
	Resort                              // unsorted, because SQL has changed it
	keepEnding                          // ended, with the status that SQL or a cancel gave it meanwhile
)

// Move is a transition with its arguments.
type Move struct {
	To      Transition
	Counted bool           // the row has had one more attempt
	Reason  webhook.Reason // for GiveUp and Skip
	Wait    time.Duration  // the backoff of a retry
	Asked   time.Duration  // the wait that the receiver asked for, which nothing shortens
}

// MoveAfter is the move that follows an attempt.
func MoveAfter(next retry.Next, brokerHolds func(time.Duration) bool) Move {
	m := Move{Counted: next.Counted, Reason: next.Reason, Wait: next.Wait, Asked: next.Asked}
	switch {
	case next.Status == webhook.Completed:
		m.To = Complete
	case next.Status == webhook.Failed:
		m.To = GiveUp
	case next.Counted && brokerHolds(next.Wait):
		m.To = RetryInBroker
	case next.Counted:
		m.To = RetryInTable
	case next.Asked > 0:
		m.To = WaitAsAsked
	default:
		m.To = KeepSchedule
	}
	return m
}

// obeying changes the move if SQL has changed the row's status or its time since the claim.
func (m Move) obeying(status webhook.Status, asPlanned bool) Move {
	setsTime := m.To == RetryInBroker || m.To == RetryInTable || m.To == KeepSchedule || m.To == WaitAsAsked
	switch {
	case status == webhook.Pending:
		return Move{To: Resort}
	case status != webhook.Processing:
		return Move{To: keepEnding}
	case setsTime && !asPlanned:
		return Move{To: Resort, Counted: m.Counted}
	default:
		return m
	}
}

// These need no guard, since Finish has locked and checked their rows. MySQL's later assignments see the earlier ones.
var transitions = map[Transition]*statement{
	Complete: define("complete", `
	UPDATE {queue} {by_id} SET status = 'completed', attempts = {one_more_attempt}, next_attempt_at = NULL,
		destination = 0, line = -ABS(line), parked = 0, ticket = 0, holder = 0, lease_until = 0
	WHERE id IN (:ids)`),

	Skip: define("skip", `
	UPDATE {queue} {by_id} SET status = 'completed', reason = :reason, next_attempt_at = NULL,
		destination = 0, line = -ABS(line), parked = 0, ticket = 0, holder = 0, lease_until = 0
	WHERE id IN (:ids)`),

	GiveUp: define("giveUp", `
	UPDATE {queue} {by_id} SET status = 'failed', reason = :reason, next_attempt_at = NULL,
		attempts = CASE WHEN :counted THEN {one_more_attempt} ELSE attempts END,
		destination = 0, line = -ABS(line), parked = 0, ticket = 0, holder = 0, lease_until = 0
	WHERE id IN (:ids)`),

	RetryInBroker: backOff,
	RetryInTable:  backOff,

	KeepSchedule: define("keepSchedule", `
	UPDATE {queue} {by_id} SET status = 'pending',
		planned_at = CASE WHEN resume_at > {now} THEN {datetime resume_at} ELSE planned_at END,
		next_attempt_at = CASE WHEN resume_at > {now} THEN {datetime resume_at} ELSE next_attempt_at END,
		resume_at = 0, ticket = 0, holder = 0, lease_until = 0
	WHERE id IN (:ids)`),

	WaitAsAsked: define("waitAsAsked", `
	UPDATE {queue} {by_id} SET status = 'pending',
		planned_at = CASE WHEN resume_at > {now} + :asked THEN {datetime resume_at} ELSE {datetime {now} + :asked} END,
		next_attempt_at = CASE WHEN resume_at > {now} + :asked THEN {datetime resume_at} ELSE {datetime {now} + :asked} END,
		not_before = {now} + :asked, resume_at = 0, ticket = 0, holder = 0, lease_until = 0
	WHERE id IN (:ids)`),

	HandBack: define("handBack", `
	UPDATE {queue} {by_id} SET status = 'pending', ticket = 0, holder = 0, lease_until = 0 WHERE id IN (:ids)`),

	Park: define("park", `
	UPDATE {queue} {by_id} SET status = 'pending', parked = 1, ticket = 0, holder = 0, lease_until = 0 WHERE id IN (:ids)`),

	Resort: define("resort", `
	UPDATE {queue} {by_id} SET status = 'pending', attempts = CASE WHEN :counted THEN {one_more_attempt} ELSE attempts END,
		destination = 0, line = 0, parked = 0, ticket = 0, holder = 0, lease_until = 0
	WHERE id IN (:ids)`),

	keepEnding: define("keepEnding", `
	UPDATE {queue} {by_id} SET destination = 0, line = -ABS(line), parked = 0, ticket = 0, holder = 0, lease_until = 0
	WHERE id IN (:ids)`),
}

var backOff = define("backOff", `
	UPDATE {queue} {by_id} SET status = 'pending', attempts = {one_more_attempt},
		planned_at = {datetime {now} + :wait}, next_attempt_at = {datetime {now} + :wait},
		not_before = {now} + :asked, resume_at = 0, in_broker = :in_broker,
		ticket = CASE WHEN :in_broker THEN holder ELSE 0 END, holder = 0, lease_until = 0
	WHERE id IN (:ids)`)

func (s *Store) bindMove(m Move, ids []int64) query {
	return s.bind(transitions[m.To], args{
		"ids": ids, "counted": m.Counted, "reason": string(m.Reason), "wait": m.Wait, "asked": m.Asked, "in_broker": m.To == RetryInBroker,
	})
}
