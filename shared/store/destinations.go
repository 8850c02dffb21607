package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"slices"

	"github.com/hookqueue/hookqueue/shared/batch"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

// Destinations is a set of destinations by id.
type Destinations map[webhook.DestinationID]webhook.Destination

func destinationFields(d *webhook.Destination) []any {
	return []any{&d.ID, &d.Name, moment{&d.DownSince}, moment{&d.FailingSince}, jsonColumn[[]int64]{&d.Strikes},
		&d.Setbacks, &d.LastError, &d.ProbeID, &d.Tenant, moment{&d.StreakSince}, moment{&d.LastFailure}}
}

// jsonColumn scans JSON text, or NULL, into a fresh value.
type jsonColumn[T any] struct{ into *T }

func (c jsonColumn[T]) Scan(value any) error {
	var text sql.NullString
	*c.into = *new(T)
	if err := text.Scan(value); err != nil || !text.Valid {
		return err
	}
	return json.Unmarshal([]byte(text.String), c.into)
}

var selectDestinations = define("selectDestinations", `SELECT {destination} FROM {destinations} WHERE id IN (:ids)`)

// Destinations returns every one asked for, with its endpoint. One that has had no attempt yet is healthy.
func (s *Store) Destinations(ctx context.Context, ids []webhook.DestinationID) (Destinations, error) {
	all := Destinations{}
	for chunk := range slices.Chunk(batch.Distinct(ids), Batch) {
		known, err := collect(ctx, s, s.reader, destinationFields, s.bind(selectDestinations, args{"ids": chunk}))
		if err != nil {
			return nil, err
		}
		endpoints, err := s.endpointsAmong(ctx, s.reader, chunk)
		if err != nil {
			return nil, err
		}
		for _, id := range chunk {
			all[id] = webhook.Destination{ID: id}.With(endpoints[id])
		}
		for _, d := range known {
			all[d.ID] = d.With(endpoints[d.ID])
		}
	}
	return all, nil
}

var selectDestinationIDs = define("selectDestinationIDs", `
	SELECT id FROM {destinations} WHERE id > :after AND {within tenant} ORDER BY id LIMIT :limit`)

// DestinationIDs pages through the destinations that have had an attempt.
func (s *Store) DestinationIDs(
	ctx context.Context, within Within, after webhook.DestinationID, limit int,
) ([]webhook.DestinationID, error) {
	named := args{"within": within, "after": after, "limit": limit}
	return collect(ctx, s, s.reader, scalar[webhook.DestinationID], s.bind(selectDestinationIDs, named))
}
