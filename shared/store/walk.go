package store

import (
	"context"
	"time"

	"github.com/hookqueue/hookqueue/shared/batch"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

// Scope is the part of a search that an index can serve.
type Scope struct {
	Events     bool // it is over the events, which have no endpoint and other statuses
	Within     Within
	Status     webhook.Status
	EndpointID int64
	Since      time.Time // inclusive
	Until      time.Time // exclusive
}

// Position is a row's place in a walk. The zero value is before the newest row.
type Position struct {
	CreatedAt string // in UTC, as the database prints it; empty for NULL
	ID        int64
}

// PositionIDs lists the rows' ids.
func PositionIDs(rows []Position) []int64 {
	return batch.Map(rows, func(at Position) int64 { return at.ID })
}

// Walk returns the next rows after a position, newest first, reading an index only.
// So it may also return rows with another endpoint or status than the scope's. Fewer rows than limit mean the end.
func (s *Store) Walk(ctx context.Context, scope Scope, after Position, limit int) ([]Position, error) {
	from, values, err := s.indexFor(ctx, scope)
	if err != nil {
		return nil, err
	}
	var found []Position
	for _, r := range indexRanges(scope, after) {
		rows, err := collect(ctx, s, s.searcher, func(p *Position) []any { return []any{&p.CreatedAt, &p.ID} },
			s.compose("SELECT COALESCE(CAST(created_at AS CHAR), ''), id FROM "+from+r.where+" ORDER BY "+r.order+" LIMIT ?",
				append(append(values, r.args...), limit-len(found))...))
		if found = append(found, rows...); err != nil || len(found) == limit {
			return found, err
		}
	}
	return found, nil
}

// indexFor gives the start of a walk's query, from the table's name.
func (s *Store) indexFor(ctx context.Context, scope Scope) (from string, values []any, err error) {
	if scope.Events && scope.Within == Everywhere {
		return "{events} {by_event_created} WHERE ", nil, nil
	}
	if scope.Events {
		return "{events} {by_event_tenant} WHERE hookqueue_tenant = ? AND ", []any{string(scope.Within)}, nil
	}
	switch {
	case scope.Within != Everywhere:
		return s.indexForTenant(ctx, scope)
	case scope.EndpointID != 0:
		return "{queue} {by_endpoint} WHERE endpoint_id = ? AND ", []any{scope.EndpointID}, nil
	case scope.Status != "":
		return "{queue} {by_status} WHERE status = ? AND ", []any{scope.Status}, nil
	default:
		return "{queue} {by_created} WHERE ", nil, nil
	}
}

var countOwnEndpoint = define("countOwnEndpoint", `SELECT COUNT(*) FROM {endpoints} WHERE id = :id AND tenant = :within`)

// indexForTenant never walks over many rows of another tenant: the time that it took, and its cursor, would tell of them.
func (s *Store) indexForTenant(ctx context.Context, scope Scope) (from string, values []any, err error) {
	tenant := string(scope.Within)
	if scope.EndpointID != 0 {
		own, err := one(ctx, s, s.reader, scalar[bool], s.bind(countOwnEndpoint, args{"id": scope.EndpointID, "within": scope.Within}))
		if err != nil || own {
			return "{queue} {by_endpoint} WHERE endpoint_id = ? AND ", []any{scope.EndpointID}, err
		}
	}
	if scope.Status != "" {
		if rare, err := s.isRare(ctx, scope.Status); err != nil || rare {
			return "{queue} {by_status} WHERE status = ? AND hookqueue_tenant = ? AND ", []any{scope.Status, tenant}, err
		}
	}
	return "{queue} {by_tenant} WHERE hookqueue_tenant = ? AND ", []any{tenant}, nil
}

type indexRange struct {
	where, order string
	args         []any
}

// indexRanges splits a walk into plain index ranges: the rest of one second, the earlier seconds, and rows with no time.
// No database handles them well as one condition.
func indexRanges(scope Scope, after Position) (all []indexRange) {
	started := after != Position{}
	if after.CreatedAt != "" {
		all = append(all, indexRange{"created_at = ? AND id < ?", "id DESC", []any{after.CreatedAt, after.ID}})
	}
	if !started || after.CreatedAt != "" {
		earlier := indexRange{where: "created_at IS NOT NULL", order: "created_at DESC, id DESC"}
		bound := func(condition, value string) {
			earlier.where, earlier.args = earlier.where+condition, append(earlier.args, value)
		}
		if started {
			bound(" AND created_at < ?", after.CreatedAt)
		} else if !scope.Until.IsZero() {
			bound(" AND created_at < ?", timestamp(scope.Until.Add(time.Second-1)))
		}
		if !scope.Since.IsZero() {
			bound(" AND created_at >= ?", timestamp(scope.Since))
		}
		all = append(all, earlier)
	}
	switch {
	case !scope.Since.IsZero() || !scope.Until.IsZero():
		return all
	case started && after.CreatedAt == "":
		return append(all, indexRange{"created_at IS NULL AND id < ?", "id DESC", []any{after.ID}})
	default:
		return append(all, indexRange{"created_at IS NULL", "id DESC", nil})
	}
}

// timestamp writes a bound for created_at, within the years that every server's TIMESTAMP has.
func timestamp(t time.Time) string {
	return time.Unix(min(max(t.Unix(), 1), 1<<31-1), 0).UTC().Format(time.DateTime)
}
