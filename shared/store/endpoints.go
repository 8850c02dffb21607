package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"github.com/hookqueue/hookqueue/shared/batch"
	"github.com/hookqueue/hookqueue/shared/config"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

func (s *Store) endpoints(ctx context.Context, on runner, clauses string, args ...any) ([]webhook.Endpoint, error) {
	type row struct {
		webhook.Endpoint
		eventTypes, filter, credentials string
		bookedMicros                    int64
	}
	rows, err := collect(ctx, s, on, func(r *row) []any {
		return []any{&r.ID, &r.URL, &r.Description, &r.eventTypes, &r.filter, &r.credentials, &r.MaxConcurrency, &r.RateLimit,
			&r.bookedMicros, &r.Status, &r.DisabledReason, moment{&r.ResumedAt}, moment{&r.CreatedAt}}
	}, "SELECT id, url, description, event_types, `filter`, credentials, max_concurrency, rate_limit, "+
		"next_slot_us - {ms} * 1000, status, COALESCE(disabled_reason, ''), resumed_ms, created_ms FROM {endpoints} "+clauses, args...)
	return batch.Map(rows, func(r row) webhook.Endpoint {
		r.EventTypes = strings.Fields(r.eventTypes)
		r.Filter, _ = webhook.Decode([]byte(r.filter)).(map[string]any)
		r.Booked = time.Duration(max(r.bookedMicros, 0)) * time.Microsecond
		if plain, err := s.unseal(r.credentials); err != nil || json.Unmarshal([]byte(plain), &r.Credentials) != nil {
			r.Credentials = nil
		}
		return r.Endpoint
	}), err
}

// Endpoints pages through the endpoints, oldest first.
func (s *Store) Endpoints(ctx context.Context, after int64, limit int) ([]webhook.Endpoint, error) {
	return s.endpoints(ctx, s.reader, "WHERE id > ? ORDER BY id LIMIT ?", after, limit)
}

// Endpoint reads one.
func (s *Store) Endpoint(ctx context.Context, id int64) (webhook.Endpoint, error) {
	return s.endpoint(ctx, s.reader, "WHERE id = ?", id)
}

func (s *Store) endpoint(ctx context.Context, on runner, clauses string, id int64) (webhook.Endpoint, error) {
	found, err := s.endpoints(ctx, on, clauses, id)
	if err = mustMatch(len(found), err); err != nil {
		return webhook.Endpoint{}, err
	}
	return found[0], nil
}

// settable is the values of the columns that people set.
func (s *Store) settable(e webhook.Endpoint) ([]any, error) {
	filter, filterErr := json.Marshal(e.Filter)
	credentials, credentialsErr := json.Marshal(e.Credentials) //nolint:gosec // Sealed below.
	return []any{e.URL, e.Description, strings.Join(e.EventTypes, " "), string(filter), s.seal(string(credentials)), e.MaxConcurrency, e.RateLimit},
		errors.Join(filterErr, credentialsErr)
}

// CreateEndpoint stores an active endpoint, and returns its id.
func (s *Store) CreateEndpoint(ctx context.Context, e webhook.Endpoint) (int64, error) {
	values, err := s.settable(e)
	if err != nil {
		return 0, err
	}
	return s.insert(ctx, "INSERT INTO {endpoints} (url, description, event_types, `filter`, credentials, max_concurrency, rate_limit, status, created_ms)"+
		" VALUES (?, ?, ?, ?, ?, ?, ?, 'active', {ms})", values...)
}

// ChangeEndpoint applies change under a lock. A new URL starts with a clean record, and a new rate at once.
func (s *Store) ChangeEndpoint(ctx context.Context, id int64, change func(*webhook.Endpoint) error) error {
	return s.transact(ctx, func(tx *sql.Tx) error {
		e, err := s.endpoint(ctx, tx, "WHERE id = ? {for_update}", id)
		if err != nil {
			return err
		}
		if e.Credentials == nil {
			return &config.Error{Setting: "ENCRYPTION_KEY", Problem: errWrongKey}
		}
		before := e
		if err := change(&e); err != nil {
			return err
		}
		values, err := s.settable(e)
		if err != nil {
			return err
		}
		_, err = s.execOn(ctx, tx, "UPDATE {endpoints} SET url = ?, description = ?, event_types = ?, `filter` = ?, credentials = ?, max_concurrency = ?,"+
			" rate_limit = ?, next_slot_us = CASE WHEN ? THEN next_slot_us ELSE 0 END WHERE id = ?", append(values, e.RateLimit == before.RateLimit, id)...)
		if err != nil || e.URL == before.URL {
			return err
		}
		return s.forgive(ctx, tx, webhook.DestinationID(id))
	})
}

// PauseEndpoint makes an endpoint's rows wait.
func (s *Store) PauseEndpoint(ctx context.Context, id int64) error {
	return mustMatch(s.exec(ctx, "UPDATE {endpoints} SET status = 'paused', disabled_reason = NULL WHERE id = ?", id))
}

// ResumeEndpoint ends a pause, whether a person or the engine began it.
func (s *Store) ResumeEndpoint(ctx context.Context, id int64) error {
	return s.transact(ctx, func(tx *sql.Tx) error {
		resumed, err := s.execOn(ctx, tx, "UPDATE {endpoints} SET status = 'active', disabled_reason = NULL, resumed_ms = {ms} WHERE id = ? AND status <> 'active'", id)
		if err != nil || resumed == 0 {
			return err
		}
		_, err = s.execOn(ctx, tx, "UPDATE {destinations} SET failing_since = 0, strikes = NULL, visit_at = CASE WHEN down_since = 0 THEN visit_at ELSE {ms} END WHERE id = ?", id)
		return err
	})
}

// DisableEndpoint reports whether the endpoint was active until now, and still has the URL that is to blame.
func (s *Store) DisableEndpoint(ctx context.Context, id int64, url, reason string) (bool, error) {
	disabled, err := s.exec(ctx, "UPDATE {endpoints} SET status = 'disabled', disabled_reason = ? WHERE id = ? AND url = ? AND status = 'active'", reason, id, url)
	return disabled > 0, err
}

// DeleteEndpoint leaves the endpoint's waiting rows to FailOrphans.
func (s *Store) DeleteEndpoint(ctx context.Context, id int64) error {
	return s.transact(ctx, func(tx *sql.Tx) error {
		if err := mustMatch(s.execOn(ctx, tx, "DELETE FROM {endpoints} WHERE id = ?", id)); err != nil {
			return err
		}
		_, err := s.execOn(ctx, tx, "DELETE FROM {destinations} WHERE id = ?", id)
		return err
	})
}

// FailOrphans fails a batch of the pending rows of a deleted endpoint, and says how many.
func (s *Store) FailOrphans(ctx context.Context, id int64) (int, error) {
	// Given parked IN (0, 1), MySQL may read the whole index.
	const orphans = "SELECT id FROM {queue} {by_due} WHERE status = 'pending' AND destination = ? AND parked = "
	ids, err := collect(ctx, s, s.reader, scalar[int64],
		"SELECT * FROM ("+orphans+"0 LIMIT ?) free UNION ALL SELECT * FROM ("+orphans+"1 LIMIT ?) parked LIMIT ?", id, Batch, id, Batch, Batch)
	if err != nil {
		return 0, err
	}
	return s.Fail(ctx, ids, webhook.EndpointDeleted)
}
