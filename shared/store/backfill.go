package store

import (
	"context"
	"database/sql"
	"iter"
	"slices"
	"time"

	"github.com/hookqueue/hookqueue/shared/batch"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

// backfillPage is large because each page reads the index of the whole period, to put it in the order of the ids.
const backfillPage = 100 * Batch

var selectEventsOfPeriod = define("selectEventsOfPeriod", `
	SELECT id FROM {events} {by_event_tenant}
	WHERE hookqueue_tenant = :tenant AND created_at >= :since AND created_at < :until AND id > :after ORDER BY id LIMIT :limit`)

// EventsOfPeriod gives the ids of a tenant's events after the given one, a Batch at a time, in the order of their fan-out.
func (s *Store) EventsOfPeriod(ctx context.Context, tenant string, since, until time.Time, after int64) iter.Seq2[[]int64, error] {
	named := args{"tenant": key(tenant), "since": timestamp(since), "until": timestamp(until.Add(time.Second - 1)), "limit": backfillPage}
	return func(yield func([]int64, error) bool) {
		for more := true; more; {
			named["after"] = after
			page, err := collect(ctx, s, s.searcher, scalar[int64], s.bind(selectEventsOfPeriod, named))
			if err != nil {
				yield(nil, err)
				return
			}
			for ids := range slices.Chunk(page, Batch) {
				if !yield(ids, nil) {
					return
				}
				after = ids[len(ids)-1]
			}
			more = len(page) == backfillPage
		}
	}
}

// selectMissed leaves out an event that is still pending, since its fan-out will reach the endpoint.
var selectMissed = define("selectMissed", `
	SELECT id, LENGTH(payload), type FROM {events} e {by_id}
	WHERE id IN (:ids) AND status IN ('fanned_out', 'no_subscribers') AND hookqueue_erased = 0
		AND NOT EXISTS (SELECT 1 FROM {queue} q {by_event} WHERE q.event_id = e.id AND q.endpoint_id = :endpoint)
	ORDER BY id`)

// Backfill takes up to a Batch of events. It adds a webhook for each that the endpoint asks for and lacks, and says how many.
func (s *Store) Backfill(ctx context.Context, e webhook.Endpoint, ids []int64) (added int, err error) {
	type row struct {
		sizedRow
		eventType string
	}
	missed, err := collect(ctx, s, s.reader, func(r *row) []any { return []any{&r.id, &r.size, &r.eventType} },
		s.bind(selectMissed, args{"ids": ids, "endpoint": e.ID}))
	if err != nil {
		return 0, err
	}
	for run := range Split(s.Limits(), batch.Keep(missed, func(r row) bool { return e.Subscribes(r.eventType) })) {
		events, err := s.events(ctx, batch.Map(run, func(r row) int64 { return r.id }))
		if err != nil {
			return added, err
		}
		hooks, err := s.insertMissed(ctx, e, batch.Keep(events, func(event PendingEvent) bool {
			return len(event.Payload) <= s.Limits().Payload && (len(e.Filter) == 0 || e.Filter.Matches(webhook.Decode(event.Payload)))
		}))
		if err != nil {
			return added, err
		}
		s.afterInsert(ctx, hooks)
		added += len(hooks)
	}
	return added, nil
}

var (
	lockEvents = define("lockEvents", `SELECT id FROM {events} {by_id} WHERE id IN (:ids) AND hookqueue_erased = 0 {for_update}`)

	noteSubscriber = define("noteSubscriber", `
	UPDATE {events} {by_id} SET status = 'fanned_out' WHERE id IN (:ids) AND status = 'no_subscribers'`)
)

// insertMissed locks the events first. So two backfills cannot both add one, and none is added for an event that was just erased.
func (s *Store) insertMissed(ctx context.Context, e webhook.Endpoint, events []PendingEvent) (hooks []NewWebhook, err error) {
	if len(events) == 0 {
		return nil, nil
	}
	err = s.transactForPerson(ctx, func(tx *sql.Tx) error {
		ids := batch.Map(events, func(event PendingEvent) int64 { return event.ID })
		locked, err := collect(ctx, s, tx, scalar[int64], s.bind(lockEvents, args{"ids": ids}))
		if err != nil {
			return err
		}
		newest, err := s.newestUnderKeys(ctx, tx, e.ID, events)
		if err != nil {
			return err
		}
		var steps []FannedOut
		for _, event := range events {
			outOfOrder := slices.ContainsFunc(newest[event.OrderingKey], func(n newestRow) bool { return n.follows(event) })
			if slices.Contains(locked, event.ID) && !outOfOrder {
				content := Content{Payload: string(event.Payload), EventType: event.Type, OrderingKey: event.OrderingKey}
				hook := NewWebhook{Content: content, Route: webhook.RouteTo(e), Destination: webhook.DestinationID(e.ID)}
				hook.Debounce = e.Rules.DebounceFor(event.OrderingKey)
				steps = append(steps, FannedOut{Event: event, Webhooks: []NewWebhook{hook}})
			}
		}
		if hooks, err = s.lacking(ctx, tx, steps); err != nil {
			return err
		}
		if _, err := s.insertFannedOut(ctx, tx, hooks); err != nil {
			return err
		}
		return s.execAll(ctx, tx, s.bind(noteSubscriber, args{"ids": batch.Map(steps, fannedOutID)}))
	})
	return hooks, err
}

// newestRow is one of the last webhooks that an endpoint has under an ordering key.
type newestRow struct {
	key       string
	eventID   int64 // zero for one that was sent to the endpoint directly
	createdAt time.Time
}

func (n newestRow) follows(event PendingEvent) bool {
	return n.eventID > event.ID || n.eventID == 0 && !n.createdAt.Before(event.CreatedAt)
}

// selectNewestUnderKeys finds them in the index of the lines. A row that is being retried is in no line for a moment.
var selectNewestUnderKeys = define("selectNewestUnderKeys", `
	SELECT ordering_key, COALESCE(event_id, 0), {millis created_at} FROM (
		SELECT MAX(id) AS id FROM {queue} {by_line} WHERE ordering_key IN (:keys) AND line IN (:endpoint, -:endpoint)
		GROUP BY ordering_key, line, parked
		UNION ALL SELECT id FROM {queue} {by_line} WHERE ordering_key IN (:keys) AND line = 0 AND endpoint_id = :endpoint
	) newest CROSS JOIN {queue} {by_id} USING (id)`)

func (s *Store) newestUnderKeys(
	ctx context.Context, tx *sql.Tx, endpoint int64, events []PendingEvent,
) (map[string][]newestRow, error) {
	keys := batch.Distinct(batch.Map(events, func(e PendingEvent) key { return key(e.OrderingKey) }))
	if keys = batch.Keep(keys, func(k key) bool { return k != "" }); len(keys) == 0 {
		return nil, nil
	}
	rows, err := collect(ctx, s, tx, func(n *newestRow) []any { return []any{&n.key, &n.eventID, moment{&n.createdAt}} },
		s.bind(selectNewestUnderKeys, args{"keys": keys, "endpoint": endpoint}))
	return batch.Group(rows, func(n newestRow) string { return n.key }), err
}
