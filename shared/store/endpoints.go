package store

import (
	"context"
	"time"

	"github.com/hookqueue/hookqueue/shared/batch"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

var (
	selectEndpoints      = define("selectEndpoints", `SELECT {endpoint} FROM {endpoints} WHERE id IN (:ids)`)
	selectEndpointsAfter = define("selectEndpointsAfter", `
	SELECT {endpoint} FROM {endpoints} WHERE id > :after AND {within tenant} ORDER BY id LIMIT :limit`)
	lockEndpoint = define("lockEndpoint", `SELECT {endpoint} FROM {endpoints} WHERE id IN (:ids) {for_update}`)
)

func (s *Store) endpoints(ctx context.Context, on runner, q query) ([]webhook.Endpoint, error) {
	type row struct {
		subscriberRow
		credentials  string
		bookedMicros int64
	}
	rows, err := collect(ctx, s, on, func(r *row) []any {
		return append(subscriberFields(&r.subscriberRow), &r.Name, &r.Description, &r.credentials, &r.MaxConcurrency, &r.RateLimit,
			&r.bookedMicros, &r.Status, &r.DisabledReason, moment{&r.ResumedAt}, moment{&r.CreatedAt}, &r.Version)
	}, q)
	return batch.Map(rows, func(r row) webhook.Endpoint {
		e := r.parse()
		e.Booked = time.Duration(max(r.bookedMicros, 0)) * time.Microsecond
		e.Credentials = s.openCredentials(r.credentials)
		return e
	}), err
}

type endpointsByID map[webhook.DestinationID]*webhook.Endpoint

// endpointsAmong reads the endpoints of those of the destinations that have one.
func (s *Store) endpointsAmong(ctx context.Context, on runner, ids []webhook.DestinationID) (endpointsByID, error) {
	ids = batch.Keep(ids, webhook.DestinationID.IsEndpoint)
	if len(ids) == 0 {
		return nil, nil
	}
	found, err := s.endpoints(ctx, on, s.bind(selectEndpoints, args{"ids": ids}))
	byID := make(endpointsByID, len(found))
	for i, e := range found {
		byID[webhook.DestinationID(e.ID)] = &found[i]
	}
	return byID, err
}

// Endpoints pages through the endpoints, oldest first.
func (s *Store) Endpoints(ctx context.Context, within Within, after int64, limit int) ([]webhook.Endpoint, error) {
	return s.endpoints(ctx, s.reader, s.bind(selectEndpointsAfter, args{"within": within, "after": after, "limit": limit}))
}

// Endpoint reads one.
func (s *Store) Endpoint(ctx context.Context, id int64) (webhook.Endpoint, error) {
	return s.endpoint(ctx, s.reader, selectEndpoints, id)
}

func (s *Store) endpoint(ctx context.Context, on runner, st *statement, id int64) (webhook.Endpoint, error) {
	found, err := s.endpoints(ctx, on, s.bind(st, args{"ids": id}))
	if err = mustMatch(len(found), err); err != nil {
		return webhook.Endpoint{}, err
	}
	return found[0], nil
}

var selectEndpointURLs = define("selectEndpointURLs", `SELECT id, url FROM {endpoints} WHERE id IN (:ids)`)

// EndpointURLs takes up to a Batch of destinations, and reads the present URL of those that are endpoints.
func (s *Store) EndpointURLs(ctx context.Context, ids []webhook.DestinationID) (map[webhook.DestinationID]string, error) {
	if ids = batch.Keep(ids, webhook.DestinationID.IsEndpoint); len(ids) == 0 {
		return nil, nil
	}
	fields := func(e *webhook.Endpoint) []any { return []any{&e.ID, &e.URL} }
	found, err := collect(ctx, s, s.reader, fields, s.bind(selectEndpointURLs, args{"ids": ids}))
	urls := map[webhook.DestinationID]string{}
	for _, e := range found {
		urls[webhook.DestinationID(e.ID)] = e.URL
	}
	return urls, err
}
