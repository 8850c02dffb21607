package store

import (
	"context"
	"errors"
	"fmt"

	"github.com/hookqueue/hookqueue/shared/batch"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

// Receipt is the row that something published has: a new one, or the one that had its idempotency key first.
type Receipt struct {
	ID          int64
	Status      string
	Fingerprint int64
	Admitted    []Candidate // born admitted, so the caller must publish them; the first new event has those of all
}

// Table is one of the two into which things are published.
type Table struct {
	name                       string
	selectByKeys, selectNewIDs *statement
}

// The tables. New ids are read back by their nonce, since they step by a server setting and interleave with other writers'.
var (
	QueueTable = Table{
		"queue",
		define("selectWebhooksByKeys", `
	SELECT id, COALESCE(status, 'pending'), fingerprint, hookqueue_tenant, idempotency_key FROM {queue} {by_key}
	WHERE idempotency_key IN (:keys) AND hookqueue_tenant = :tenant`),
		define("selectNewWebhooks", `
	SELECT id FROM {queue} {by_id} WHERE id >= :first AND nonce = :nonce ORDER BY id LIMIT :count`),
	}
	EventsTable = Table{
		"events",
		define("selectEventsByKeys", `
	SELECT id, {event_status}, fingerprint, hookqueue_tenant, idempotency_key FROM {events} {by_event_key}
	WHERE idempotency_key IN (:keys) AND hookqueue_tenant = :tenant`),
		define("selectNewEvents", `
	SELECT id FROM {events} {by_id} WHERE id >= :first AND nonce = :nonce ORDER BY id LIMIT :count`),
	}
)

// Identity is what tells a repeat of something published. With no idempotency key, nothing is a repeat.
type Identity struct {
	OwnKey
	Fingerprint int64
}

// Identified is a webhook or an event that is being published.
type Identified interface{ Identity() Identity }

// insertOnce inserts the items whose idempotency key is new, and gives every item its receipt.
func insertOnce[T Identified](
	ctx context.Context, s *Store, table Table, items []T, insert func([]T) ([]Receipt, error),
) ([]Receipt, error) {
	identities := batch.Map(items, T.Identity)
	used, err := s.usedKeys(ctx, s.reader, table, identities)
	for err == nil {
		var (
			fresh   = freshPlaces(identities, used)
			created []Receipt
		)
		if len(fresh) > 0 {
			created, err = insert(batch.Map(fresh, func(i int) T { return items[i] }))
		}
		if err == nil {
			return allReceipts(identities, used, created), nil
		}
		if isDuplicate(err) { // Another writer took a key since we looked, unless a unique index of the user's objects.
			if now, _ := s.usedKeys(ctx, s.reader, table, identities); len(now) > len(used) {
				used, err = now, nil
			}
		}
	}
	return nil, s.blameIfAnswered(ctx, err)
}

// freshPlaces are the places of the items that have no key, or are the first with theirs.
func freshPlaces(items []Identity, used map[OwnKey]Receipt) (places []int) {
	seen := map[OwnKey]bool{}
	for i, item := range items {
		if _, isUsed := used[item.OwnKey]; !isUsed && !seen[item.OwnKey] {
			places = append(places, i)
		}
		seen[item.OwnKey] = item.Key != ""
	}
	return places
}

func allReceipts(items []Identity, used map[OwnKey]Receipt, created []Receipt) []Receipt {
	return batch.Map(items, func(item Identity) Receipt {
		if first, isUsed := used[item.OwnKey]; isUsed {
			return first
		}
		receipt := created[0]
		receipt.Fingerprint, created = item.Fingerprint, created[1:]
		if item.Key != "" {
			used[item.OwnKey] = Receipt{ID: receipt.ID, Status: receipt.Status, Fingerprint: receipt.Fingerprint}
		}
		return receipt
	})
}

func (s *Store) usedKeys(ctx context.Context, on runner, table Table, items []Identity) (map[OwnKey]Receipt, error) {
	var each []args
	keyed := batch.Keep(items, func(item Identity) bool { return item.Key != "" })
	for tenant, own := range batch.Group(keyed, func(item Identity) string { return item.Tenant }) {
		each = append(each, args{"tenant": key(tenant), "keys": batch.Map(own, func(item Identity) key { return key(item.Key) })})
	}
	used := map[OwnKey]Receipt{}
	if len(each) == 0 {
		return used, nil
	}
	type row struct {
		Receipt
		OwnKey
	}
	rows, err := collect(ctx, s, on, func(r *row) []any { return []any{&r.ID, &r.Status, &r.Fingerprint, &r.Tenant, &r.Key} },
		s.bindEach(table.selectByKeys, " UNION ALL ", each))
	for _, r := range rows {
		used[r.OwnKey] = r.Receipt
	}
	return used, err
}

// Repeats gives the receipts of those of the items whose idempotency key is in use.
func (s *Store) Repeats(ctx context.Context, table Table, items []Identity) (map[OwnKey]Receipt, error) {
	return s.usedKeys(ctx, s.reader, table, items)
}

var errKeyLocked = errors.New("an open transaction has inserted a row with this idempotency key")

// CheckKeys gives a *RowError if inserting the items would wait for an open transaction that has one of their keys.
func (s *Store) CheckKeys(ctx context.Context, table Table, items []Identity) error {
	inserted, err := s.usedKeys(ctx, s.uncommitted, table, items)
	if err != nil || len(inserted) == 0 {
		return err
	}
	committed, err := s.usedKeys(ctx, s.reader, table, items)
	if err == nil && len(committed) < len(inserted) {
		return &RowError{Locked: true, Cause: errKeyLocked}
	}
	return err
}

// insertRows runs an INSERT of so many rows, which all have the nonce, and gives each its receipt.
func (s *Store) insertRows(
	ctx context.Context, on runner, table Table, insert func(*fillers) query, nonce int64, count int,
) ([]Receipt, error) {
	first, err := s.insertFilled(ctx, on, table, insert)
	if err != nil {
		return nil, err
	}
	if s.cfg.MySQL == nil {
		first -= int64(count - 1) // SQLite reports the last row's id, MySQL the first's.
	}
	ids := []int64{first}
	if count > 1 {
		ids, err = collect(ctx, s, on, scalar[int64], s.bind(table.selectNewIDs, args{"first": first, "nonce": nonce, "count": count}))
	}
	if err != nil || len(ids) < count {
		// The cause is not wrapped, so that nobody takes this for an INSERT that failed, and repeats it.
		return nil, fmt.Errorf("%d rows were inserted, but only %d could be read back (%v)", count, len(ids), err) //nolint:errorlint
	}
	return batch.Map(ids, func(id int64) Receipt { return Receipt{ID: id, Status: string(webhook.Pending)} }), nil
}
