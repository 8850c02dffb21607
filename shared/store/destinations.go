package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/hookqueue/hookqueue/shared/webhook"
)

// Destinations is a set of destinations by id.
type Destinations map[webhook.DestinationID]webhook.Destination

const destinationColumns = `id, COALESCE(name, ''), down_since, failing_since, COALESCE(strikes, 'null'), setbacks, COALESCE(last_error, ''), probe_id`

func destinationFields(d *webhook.Destination) []any {
	return []any{&d.ID, &d.Name, moment{&d.DownSince}, moment{&d.FailingSince}, jsonColumn[[]int64]{&d.Strikes}, &d.Setbacks, &d.LastError, &d.ProbeID}
}

// jsonColumn scans JSON text into a fresh value.
type jsonColumn[T any] struct{ into *T }

func (c jsonColumn[T]) Scan(value any) error {
	var text sql.NullString
	if err := text.Scan(value); err != nil {
		return err
	}
	*c.into = *new(T)
	return json.Unmarshal([]byte(text.String), c.into)
}

// Destinations returns every one asked for, with its endpoint. One that has had no attempt yet is healthy.
func (s *Store) Destinations(ctx context.Context, ids []webhook.DestinationID) (Destinations, error) {
	all := make(Destinations, len(ids))
	for _, id := range ids {
		all[id] = webhook.Destination{ID: id}
	}
	for chunk := range slices.Chunk(slices.Collect(maps.Keys(all)), Batch) {
		known, err := collect(ctx, s, s.reader, destinationFields, "SELECT "+destinationColumns+" FROM {destinations} WHERE id IN "+list(chunk))
		if err != nil {
			return nil, err
		}
		for _, d := range known {
			all[d.ID] = d
		}
		if !slices.ContainsFunc(chunk, webhook.DestinationID.IsEndpoint) {
			continue
		}
		endpoints, err := s.endpoints(ctx, s.reader, "WHERE id IN "+list(chunk))
		if err != nil {
			return nil, err
		}
		for _, e := range endpoints {
			d := all[webhook.DestinationID(e.ID)]
			d.Endpoint = &e
			all[d.ID] = d
		}
	}
	return all, nil
}

// DestinationIDs pages through the destinations that have had an attempt.
func (s *Store) DestinationIDs(ctx context.Context, after webhook.DestinationID, limit int) ([]webhook.DestinationID, error) {
	return collect(ctx, s, s.reader, scalar[webhook.DestinationID], "SELECT id FROM {destinations} WHERE id > ? ORDER BY id LIMIT ?", after, limit)
}

// NameDestinations records destinations at their first attempt.
func (s *Store) NameDestinations(ctx context.Context, names map[webhook.DestinationID]string) error {
	if len(names) == 0 {
		return nil
	}
	var args []any
	for _, id := range slices.Sorted(maps.Keys(names)) {
		args = append(args, id, names[id])
	}
	_, err := s.exec(ctx, "{insert_ignore} INTO {destinations} (id, name) VALUES "+marks(len(names), 2), args...)
	return err
}

// HealthChange is a destination before and after UpdateHealth.
type HealthChange struct {
	Before webhook.Destination
	After  webhook.Health
	At     time.Time
}

// UpdateHealth applies observe to each destination under a lock.
// Opening a breaker plans the first probe, and closing one asks for the release of the backlog.
func (s *Store) UpdateHealth(ctx context.Context, ids []webhook.DestinationID,
	observe func(webhook.Destination, time.Time) webhook.Health,
) (changes []HealthChange, err error) {
	if len(ids) == 0 {
		return nil, nil
	}
	err = s.transact(ctx, func(tx *sql.Tx) error {
		changes, err = collect(ctx, s, tx, func(c *HealthChange) []any { return append(destinationFields(&c.Before), moment{&c.At}) },
			"SELECT "+destinationColumns+", {ms} FROM {destinations} WHERE id IN "+list(ids)+" {for_update}")
		for i := 0; i < len(changes) && err == nil; i++ {
			changes[i].After = observe(changes[i].Before, changes[i].At)
			err = s.writeHealth(ctx, tx, changes[i])
		}
		return err
	})
	return changes, err
}

func (s *Store) writeHealth(ctx context.Context, tx *sql.Tx, c HealthChange) error {
	visit := "visit_at"
	switch {
	case c.After.Down() && !c.Before.Down():
		visit = fromNow(s.cfg.RetryDelays.ProbeInterval()) + ", probe_id = 0"
	case c.Before.Down() && !c.After.Down():
		visit = "{ms}"
	}
	strikes, err := json.Marshal(c.After.Strikes)
	if err != nil {
		return err
	}
	_, err = s.execOn(ctx, tx, fmt.Sprintf(
		"UPDATE {destinations} SET down_since = ?, failing_since = ?, strikes = ?, setbacks = ?, last_error = ?, visit_at = %s WHERE id = ?", visit),
		millis(c.After.DownSince), millis(c.After.FailingSince), string(strikes), c.After.Setbacks, c.After.LastError, c.Before.ID)
	return err
}

// Forgive closes a destination's breaker and asks for the release of its backlog.
func (s *Store) Forgive(ctx context.Context, id webhook.DestinationID) error {
	return s.forgive(ctx, s.writer, id)
}

func (s *Store) forgive(ctx context.Context, on runner, id webhook.DestinationID) error {
	_, err := s.execOn(ctx, on, "UPDATE {destinations} SET down_since = 0, failing_since = 0, strikes = NULL, visit_at = {ms} WHERE id = ?", id)
	return err
}
