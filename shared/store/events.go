package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/hookqueue/hookqueue/shared/batch"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

func (s *Store) events(ctx context.Context, ids []int64) ([]webhook.Event, error) {
	return collect(ctx, s, s.reader, func(e *webhook.Event) []any {
		return []any{&e.ID, &e.Type, &e.Payload, &e.OrderingKey, &e.Status, &e.Reason, moment{&e.CreatedAt}}
	}, fmt.Sprintf("SELECT id, type, SUBSTR(%s, 1, %d), COALESCE(ordering_key, ''), status, COALESCE(reason, ''), %s FROM {events} WHERE id IN %s ORDER BY id",
		s.exactPayload(), s.Limits().Payload+1, s.unixMillis("created_at"), list(ids)))
}

// Event reads one, with its webhooks.
func (s *Store) Event(ctx context.Context, id int64) (webhook.Event, error) {
	found, err := s.events(ctx, []int64{id})
	if err = mustMatch(len(found), err); err != nil {
		return webhook.Event{}, err
	}
	found[0].Webhooks, err = s.webhooks(ctx, s.payloadStart(), "{by_event} WHERE event_id = ? ORDER BY id", id)
	return found[0], err
}

// PendingEvents returns the oldest events that have not been fanned out, as many as Fit.
func (s *Store) PendingEvents(ctx context.Context) ([]webhook.Event, error) {
	rows, err := collect(ctx, s, s.reader, sizedFields,
		"SELECT id, LENGTH(payload) FROM {events} {by_event_status} WHERE status = 'pending' ORDER BY id LIMIT 100")
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	return s.events(ctx, batch.Map(rows[:Fit(s.Limits(), rows)], sizedID.rowID))
}

// FanOut stores the events' new statuses and their webhooks, all or nothing; nothing if another producer was first.
// Producers all start from the oldest pending event, so they cannot overtake each other.
// It returns the rows that need Advance.
func (s *Store) FanOut(ctx context.Context, events []webhook.Event, hooks []NewWebhook) ([]int64, error) {
	type verdict struct {
		status webhook.EventStatus
		reason webhook.Reason
	}
	id := func(e webhook.Event) int64 { return e.ID }
	err := s.transact(ctx, func(tx *sql.Tx) error {
		pending, err := collect(ctx, s, tx, scalar[int64], "SELECT id FROM {events} {by_id} WHERE id IN "+listOf(events, id)+" AND status = 'pending' {for_update}")
		if err == nil && len(pending) < len(events) {
			return errOvertaken
		}
		for v, group := range batch.Group(events, func(e webhook.Event) verdict { return verdict{e.Status, e.Reason} }) {
			if err == nil {
				_, err = s.execOn(ctx, tx, "UPDATE {events} {by_id} SET status = ?, reason = ? WHERE id IN "+listOf(group, id), v.status, orNull(v.reason))
			}
		}
		for run := range Split(s.Limits(), hooks) {
			if err == nil {
				query, args := s.webhookInsert(run, NewFence())
				_, err = s.execOn(ctx, tx, query, args...)
			}
		}
		return err
	})
	if errors.Is(err, errOvertaken) {
		return nil, nil
	}
	if err != nil || !slices.ContainsFunc(hooks, func(w NewWebhook) bool { return w.OrderingKey != "" }) {
		return nil, err
	}
	return collect(ctx, s, s.reader, scalar[int64],
		"SELECT MIN(id) FROM {queue} {by_event} WHERE event_id IN "+listOf(events, id)+" AND parked = 1 GROUP BY ordering_key, line")
}

// Announce publishes those of the engine's own events that an endpoint names.
func (s *Store) Announce(ctx context.Context, notices []webhook.Notice) error {
	if len(notices) == 0 {
		return nil
	}
	listeners, err := s.endpoints(ctx, s.reader, "WHERE event_types LIKE '%hookqueue.%'")
	if err != nil {
		return err
	}
	var events []Content
	for _, notice := range notices {
		if !slices.ContainsFunc(listeners, func(e webhook.Endpoint) bool { return e.Subscribes(notice.Type) }) {
			continue
		}
		payload, err := notice.Payload(time.Now())
		if err != nil {
			return err
		}
		events = append(events, Content{EventType: notice.Type, IdempotencyKey: notice.Key, Payload: payload})
	}
	for chunk := range slices.Chunk(events, Batch) {
		if _, err := s.InsertEvents(ctx, chunk); err != nil {
			return err
		}
	}
	return nil
}
