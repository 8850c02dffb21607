package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"strings"

	"github.com/hookqueue/hookqueue/shared/webhook"
)

var updateEndpoint = define("updateEndpoint", `
	UPDATE {endpoints} SET name = :name, url = :url, description = :description, event_types = :event_types,
		{filter} = :filter, rules = :rules, credentials = :credentials, max_concurrency = :max_concurrency, rate_limit = :rate_limit,
		version = version + 1, next_slot_us = CASE WHEN :same_rate THEN next_slot_us ELSE 0 END
	WHERE id = :id`)

// ChangeEndpoint applies change under a lock. A new rate applies at once. A new URL starts as untried,
// and the webhooks that wait go to it at once.
func (s *Store) ChangeEndpoint(ctx context.Context, id int64, change func(*webhook.Endpoint) error) error {
	defer s.noteDue(webhook.DestinationID(id))
	var moved bool
	err := s.transactForPerson(ctx, func(tx *sql.Tx) error {
		e, err := s.endpoint(ctx, tx, lockEndpoint, id)
		if err != nil {
			return err
		}
		if e.Credentials == nil {
			return ErrWrongKey
		}
		before := e
		if err := change(&e); err != nil {
			return err
		}
		values, err := s.settable(e)
		if err != nil {
			return err
		}
		values["id"], values["same_rate"] = id, e.RateLimit == before.RateLimit
		writes := []query{s.bind(updateEndpoint, values), s.newSubscribersVersion()}
		if moved = e.URL != before.URL; moved {
			writes = append(writes, s.bind(forgetHealth, args{"id": id}))
		}
		return s.execAll(ctx, tx, writes...)
	})
	if err == nil && moved {
		_ = s.forgetRetryAfter(ctx, id) // The change is made. Without this, some rows only wait as long as the old URL asked.
	}
	return err
}

var (
	forgetHealth = define("forgetHealth", `
	UPDATE {destinations} SET name = NULL, down_since = 0, failing_since = 0, streak_since = 0, strikes = NULL, visit_at = {now}
	WHERE id = :id`)

	selectAskedToWait = define("selectAskedToWait", `
	SELECT id FROM {queue} {by_due}
	WHERE status = 'pending' AND parked = 0 AND destination = :id AND next_attempt_at > CURRENT_TIMESTAMP AND not_before > {now}`)

	forgetWaitAsked = define("forgetWaitAsked", `UPDATE {queue} {by_id} SET not_before = 1 WHERE id IN (:ids) AND not_before > {now}`)
)

func (s *Store) forgetRetryAfter(ctx context.Context, endpoint int64) error {
	ids, err := s.ids(ctx, s.bind(selectAskedToWait, args{"id": endpoint}))
	if err == nil {
		_, err = s.updateBySize(ctx, Repairing, forgetWaitAsked, ids, nil)
	}
	if err != nil {
		return err
	}
	return s.CutBackoff(ctx, ids)
}

// settable is the values of the columns that people set.
func (s *Store) settable(e webhook.Endpoint) (args, error) {
	filter, filterErr := json.Marshal(e.Filter)
	rules, rulesErr := json.Marshal(e.Rules)
	return args{
		"url": e.URL, "description": e.Description, "event_types": strings.Join(e.EventTypes, " "), "filter": string(filter),
		"credentials": s.sealCredentials(e.Credentials), "max_concurrency": e.MaxConcurrency, "rate_limit": e.RateLimit,
		"name": orNull(key(e.Name)), "rules": string(rules), "tenant": key(e.Tenant),
	}, errors.Join(filterErr, rulesErr)
}

var insertEndpoint = define("insertEndpoint", `
	INSERT INTO {endpoints} (tenant, name, url, description, event_types, {filter}, rules, credentials, max_concurrency, rate_limit,
		idempotency_key, status, created_ms)
	VALUES (:tenant, :name, :url, :description, :event_types, :filter, :rules, :credentials, :max_concurrency, :rate_limit,
		:idempotency_key, 'active', {now})`)

var selectEndpointByKey = define("selectEndpointByKey", `
	SELECT id FROM {endpoints} WHERE idempotency_key = :idempotency_key AND tenant = :tenant`)

// CreateEndpoint stores an active endpoint, and returns its id: or that of the one which was made with this key before.
func (s *Store) CreateEndpoint(ctx context.Context, e webhook.Endpoint, idempotencyKey string) (id int64, err error) {
	values, err := s.settable(e)
	if err != nil {
		return 0, err
	}
	values["idempotency_key"] = orNull(key(idempotencyKey))
	err = s.transactForPerson(ctx, func(tx *sql.Tx) error {
		if err := s.checkRoomForEndpoint(ctx, tx, e.Tenant); err != nil {
			return err
		}
		if id, err = s.insert(ctx, tx, s.bind(insertEndpoint, values)); err != nil {
			return err
		}
		return s.execAll(ctx, tx, s.newSubscribersVersion())
	})
	if err != nil && idempotencyKey != "" {
		if first, unknown := one(ctx, s, s.reader, scalar[int64], s.bind(selectEndpointByKey, values)); unknown == nil {
			return first, nil
		}
	}
	return id, err
}

var (
	deleteEndpoint    = define("deleteEndpoint", `DELETE FROM {endpoints} WHERE id = :id`)
	deleteDestination = define("deleteDestination", `DELETE FROM {destinations} WHERE id = :id`)
)

// DeleteEndpoint leaves the endpoint's waiting rows to FailOrphans.
func (s *Store) DeleteEndpoint(ctx context.Context, id int64) error {
	return s.transactForPerson(ctx, func(tx *sql.Tx) error {
		if err := mustMatch(s.execOn(ctx, tx, s.bind(deleteEndpoint, args{"id": id}))); err != nil {
			return err
		}
		return s.execAll(ctx, tx, s.newSubscribersVersion(), s.bind(deleteDestination, args{"id": id}))
	})
}
