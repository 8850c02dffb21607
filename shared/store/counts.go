package store

import (
	"context"
	"database/sql"
	"time"

	"github.com/hookqueue/hookqueue/shared/batch"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

// CountCap is where Count stops: about a tenth of a second's reading, on a table of any size.
const CountCap = 100_000

var (
	countByStatus = define("countByStatus", `
	SELECT COUNT(*) FROM (SELECT 1 FROM {queue} {by_status} WHERE status = :status AND hookqueue_tenant = :within LIMIT :limit) counted`)

	countByTenant = define("countByTenant", `
	SELECT COUNT(*) FROM (SELECT 1 FROM {queue} {by_tenant} WHERE hookqueue_tenant = :within AND status = :status LIMIT :limit) counted`)

	countAllByStatus = define("countAllByStatus", `
	SELECT COUNT(*) FROM (SELECT 1 FROM {queue} {by_status} WHERE status = :status LIMIT :limit) counted`)
)

// Count is how many rows have a status, up to CountCap. Like Processing, it may count a change that is not committed yet.
func (s *Store) Count(ctx context.Context, within Within, status webhook.Status) (int, error) {
	st := countAllByStatus
	if within != Everywhere {
		rare, err := s.isRare(ctx, status)
		if err != nil {
			return 0, err
		}
		if st = countByTenant; rare {
			st = countByStatus
		}
	}
	return one(ctx, s, s.uncommitted, scalar[int], s.bind(st, args{"within": within, "status": string(status), "limit": CountCap}))
}

// isRare reports that so few rows have the status that a tenant's are quickly found among them, however many others it has.
// No index has both columns, since every step of every row would have to write it.
func (s *Store) isRare(ctx context.Context, status webhook.Status) (bool, error) {
	const few = 10 * Batch // about 20 ms of the database's time
	rows, err := one(ctx, s, s.uncommitted, scalar[int], s.bind(countAllByStatus, args{"status": string(status), "limit": few}))
	return rows < few, err
}

var countOpenBreakers = define("countOpenBreakers", `
	SELECT COUNT(*) FROM {destinations} {by_visit} WHERE visit_at > 0 AND down_since <> 0 AND {within tenant}`)

// OpenBreakers is how many destinations are down.
func (s *Store) OpenBreakers(ctx context.Context, within Within) (int, error) {
	return one(ctx, s, s.reader, scalar[int], s.bind(countOpenBreakers, args{"within": within}))
}

// DueCount is the unfinished rows whose time has come.
type DueCount struct {
	Rows   int
	Capped bool          // there may be more
	Oldest time.Duration // how long the longest-due has been due
}

// countDue reads at most CountCap entries of one index. A row with no next_attempt_at has its date in another index,
// so the first Batch of that one is read too, with its rows.
var countDue = define("countDue", `
	SELECT COUNT(*), COALESCE(SUM({due}), 0),
		{now} - MIN(CASE WHEN next_attempt_at > '1971-01-01' AND {past} THEN {millis next_attempt_at} END),
		{now} - (SELECT MIN({millis {due_at}}) FROM (
			SELECT next_attempt_at, created_at FROM {queue} {by_status} WHERE status {is} :status LIMIT :batch) first_made WHERE {due})
	FROM (SELECT next_attempt_at FROM {queue} {by_due} WHERE status {is} :status LIMIT :cap) counted`)

// CountDue has the same bounded cost on a table of any size.
func (s *Store) CountDue(ctx context.Context) (total DueCount, err error) {
	type count struct {
		read, due          int
		byPlan, byCreation sql.NullFloat64 // milliseconds
	}
	fields := func(c *count) []any { return []any{&c.read, &c.due, &c.byPlan, &c.byCreation} }
	for _, status := range []any{string(webhook.Pending), string(webhook.Processing), nil} {
		c, err := one(ctx, s, s.uncommitted, fields, s.bind(countDue, args{"status": status, "cap": CountCap, "batch": Batch}))
		if err != nil {
			return total, err
		}
		total.Rows += c.due
		total.Capped = total.Capped || c.read == CountCap
		total.Oldest = max(total.Oldest, time.Duration(max(c.byPlan.Float64, c.byCreation.Float64))*time.Millisecond)
	}
	return total, nil
}

var countInFlight = define("countInFlight", `
	SELECT
		(SELECT COUNT(*) FROM {queue} {by_due}
		WHERE status = 'processing' AND parked = 0 AND destination = :destination AND {in_flight} AND id NOT IN (:aside))
		+ (SELECT COUNT(*) FROM {queue} {by_due}
		WHERE status = 'failed' AND parked = 0 AND destination = :destination AND next_attempt_at IS NULL AND {in_flight})`)

// InFlight counts the rows of a destination that consumers hold, cancelled ones included, but not those that they
// only cannot record. Every consumer counts after its own claim is committed, so of two that race, the later sees both.
func (s *Store) InFlight(ctx context.Context, destination webhook.DestinationID) (int, error) {
	consumers, err := s.Consumers(ctx)
	if err != nil {
		return 0, err
	}
	unrecorded := queueIDs(batch.Keep(s.AllSetAside(consumers), func(row SetAside) bool { return row.Step == Recording }))
	s.aside.each(func(k asideKey, _ asideRow) {
		if k.step == Recording {
			unrecorded = append(unrecorded, k.id)
		}
	})
	return one(ctx, s, s.reader, scalar[int], s.bind(countInFlight, args{"destination": destination, "aside": unrecorded}))
}
