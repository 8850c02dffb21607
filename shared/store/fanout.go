package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"slices"

	"github.com/hookqueue/hookqueue/shared/batch"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

// mostEvents is how many one pass takes. With five endpoints for each, their webhooks make a Batch.
const mostEvents = 100

// PendingEvent is an event that still lacks its webhooks, or some of them.
type PendingEvent struct {
	webhook.Event
	LastEndpoint int64 // of an event that is fanned out in parts: the endpoints up to this one have their webhook
	Trace        string
}

// An event waits while another with its ordering key is set aside, or is being fanned out in parts.
var (
	selectPendingEvents = define("selectPendingEvents", `
	SELECT id, LENGTH(payload), '' FROM {events} {by_event_status}
	WHERE status = 'pending' AND hookqueue_tenant >= :from AND id NOT IN (:aside) AND (ordering_key IS NULL OR ordering_key = '' OR (
		(hookqueue_tenant, ordering_key) NOT IN (
			SELECT hookqueue_tenant, COALESCE(ordering_key, '') FROM {events} {by_event_status} WHERE status = 'fanning_out')
		AND (hookqueue_tenant, ordering_key) NOT IN (
			SELECT hookqueue_tenant, COALESCE(ordering_key, '') FROM {events} {by_id} WHERE id IN (:aside))))
	ORDER BY hookqueue_tenant, id LIMIT :limit`)

	selectLeastFannedOut = define("selectLeastFannedOut", `
	SELECT id FROM {events} {by_event_status} WHERE status = 'fanning_out' AND id NOT IN (:aside)
	ORDER BY hookqueue_last_endpoint, id LIMIT 1`)
)

// PendingEvents returns events whose fan-out can begin, as many as Fit, tenant by tenant from the given id on.
// All producers start from a tenant's oldest, so they cannot overtake each other.
func (s *Store) PendingEvents(ctx context.Context, fromTenant string) ([]PendingEvent, error) {
	named := args{"from": key(fromTenant), "aside": s.aside.resting("events"), "limit": mostEvents}
	rows, err := collect(ctx, s, s.reader, sizedRowFields, s.bind(selectPendingEvents, named))
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	events, err := s.events(ctx, batch.Map(rows[:Fit(s.Limits(), rows)], sizedRowID))
	slices.SortStableFunc(events, func(a, b PendingEvent) int { return cmp.Compare(a.Tenant, b.Tenant) })
	return events, err
}

// EventInParts returns one of the events that are being fanned out in parts, or none. They take turns.
func (s *Store) EventInParts(ctx context.Context) ([]PendingEvent, error) {
	ids, err := s.ids(ctx, s.bind(selectLeastFannedOut, args{"aside": s.aside.resting("events")}))
	if err != nil || len(ids) == 0 {
		return nil, err
	}
	return s.events(ctx, ids)
}

var selectKeysOfPendingEvents = define("selectKeysOfPendingEvents", `
	SELECT hookqueue_tenant, COALESCE(ordering_key, '') FROM {events} {by_event_status}
	WHERE status IN ('pending', 'fanning_out') AND hookqueue_tenant IN (:tenants) LIMIT :limit`)

// KeysOfPendingEvents gives a function that says whether an ordering key may have an event that still lacks webhooks.
// The empty key asks about every event of its tenant. If more than a Batch are pending, the answer is always yes.
func (s *Store) KeysOfPendingEvents(ctx context.Context, tenants ...string) (isPending func(OwnKey) bool, err error) {
	fields := func(k *OwnKey) []any { return []any{&k.Tenant, &k.Key} }
	named := args{"tenants": asKeys(batch.Distinct(tenants)), "limit": Batch + 1}
	keys, err := collect(ctx, s, s.reader, fields, s.bind(selectKeysOfPendingEvents, named))
	return func(asked OwnKey) bool {
		matches := func(k OwnKey) bool { return k.Tenant == asked.Tenant && (asked.Key == "" || k.Key == asked.Key) }
		return len(keys) > Batch || slices.ContainsFunc(keys, matches)
	}, err
}

// FannedOut is what a pending event has become.
type FannedOut struct {
	Event    PendingEvent
	Status   webhook.EventStatus // pending if more webhooks are to come; these are in the order of their endpoints
	Reason   webhook.Reason
	Webhooks []NewWebhook

	outOfOrder bool // these are not the next in the order of the endpoints, so they do not move LastEndpoint
}

func fannedOutID(f FannedOut) int64 { return f.Event.ID }

// FanOut stores events' new statuses together with their webhooks, and returns the webhooks that were born admitted.
// An event is left as it is if another producer was first, or if an older one with its ordering key was.
func (s *Store) FanOut(ctx context.Context, events []FannedOut) (admitted []Candidate, err error) {
	done := map[int64]bool{}
	_, err = s.take(ctx, FanningOut, batch.Map(events, fannedOutID), func(ids []int64) error {
		part := inTurn(events, ids, done)
		born, err := s.fanOut(ctx, part)
		if err != nil && len(part) == 1 {
			born, err = s.fanOutSingly(ctx, part[0], err)
		}
		admitted = append(admitted, born...)
		if errors.Is(err, errOvertaken) {
			return nil
		}
		for _, f := range part {
			done[f.Event.ID] = err == nil && f.Status != webhook.EventPending
		}
		return err
	})
	return admitted, err
}

// inTurn picks the events that have these ids, but none that would overtake an older one with its ordering key.
func inTurn(events []FannedOut, ids []int64, done map[int64]bool) (part []FannedOut) {
	waiting := map[OwnKey]bool{}
	for _, f := range events {
		key := OwnKey{f.Event.Tenant, f.Event.OrderingKey}
		picked := slices.Contains(ids, f.Event.ID) && !waiting[key]
		if picked {
			part = append(part, f)
		}
		finished := done[f.Event.ID] || picked && f.Status != webhook.EventPending
		waiting[key] = key.Key != "" && (waiting[key] || !finished)
	}
	return part
}

var (
	lockPendingEvents = define("lockPendingEvents", `
	SELECT id, hookqueue_last_endpoint FROM {events} {by_id} WHERE id IN (:ids) AND status IN ('pending', 'fanning_out') {for_update}`)

	setEventStatus = define("setEventStatus", `
	UPDATE {events} {by_id} SET status = :status, reason = :reason, hookqueue_last_endpoint = :last_endpoint WHERE id IN (:ids)`)
)

// eventProgress is what fan-out writes to an event.
type eventProgress struct {
	status       string
	reason       string
	lastEndpoint int64
}

// progress gives an unfinished event a status of its own, so that no older version starts on it again.
func (f FannedOut) progress() eventProgress {
	if f.Status != webhook.EventPending {
		return eventProgress{status: string(f.Status), reason: string(f.Reason)}
	}
	p := eventProgress{status: "fanning_out", lastEndpoint: f.Event.LastEndpoint}
	if len(f.Webhooks) > 0 && !f.outOfOrder {
		p.lastEndpoint = f.Webhooks[len(f.Webhooks)-1].EndpointID
	}
	return p
}

func (s *Store) fanOut(ctx context.Context, events []FannedOut) (admitted []Candidate, err error) {
	if len(events) == 0 {
		return nil, nil
	}
	var hooks []NewWebhook
	err = s.transact(ctx, func(tx *sql.Tx) error {
		found, err := collect(ctx, s, tx, pair[int64], s.bind(lockPendingEvents, args{"ids": batch.Map(events, fannedOutID)}))
		if err != nil {
			return err
		}
		for _, f := range events {
			if !slices.Contains(found, [2]int64{f.Event.ID, f.Event.LastEndpoint}) {
				return errOvertaken
			}
		}
		for p, group := range batch.Group(events, FannedOut.progress) {
			named := args{"ids": batch.Map(group, fannedOutID), "status": p.status, "reason": orNull(p.reason), "last_endpoint": p.lastEndpoint}
			if _, err := s.execOn(ctx, tx, s.bind(setEventStatus, named)); err != nil {
				return err
			}
		}
		if hooks, err = s.lacking(ctx, tx, events); err != nil {
			return err
		}
		admitted, err = s.insertFannedOut(ctx, tx, hooks)
		return err
	})
	if err != nil {
		return nil, err
	}
	s.afterInsert(ctx, hooks)
	return admitted, nil
}
