package store

import (
	"context"
	"fmt"

	"github.com/hookqueue/hookqueue/shared/batch"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

// Receipt is the row that something published has: a new one, or the one that had its idempotency key first.
type Receipt struct {
	ID          int64
	Status      string
	Fingerprint int64
}

// insertOnce inserts the items whose idempotency key is new, and gives every item its receipt.
func insertOnce[T any](ctx context.Context, s *Store, table string, items []T, content func(T) Content,
	statement func([]T, int64) (string, []any),
) (receipts []Receipt, err error) {
	contents := batch.Map(items, content)
	// A duplicate means that another writer took one of the keys since we looked, and will be found next time.
	for range len(items) + 1 {
		var used map[string]*Receipt
		if used, err = s.usedKeys(ctx, table, contents); err != nil {
			return nil, err
		}
		var (
			fresh         []T
			freshReceipts []*Receipt
		)
		all := make([]*Receipt, len(items))
		for i, c := range contents {
			if all[i] = used[c.IdempotencyKey]; all[i] == nil {
				all[i] = &Receipt{Status: string(webhook.Pending), Fingerprint: c.Fingerprint}
				fresh, freshReceipts = append(fresh, items[i]), append(freshReceipts, all[i])
			}
			if c.IdempotencyKey != "" {
				used[c.IdempotencyKey] = all[i]
			}
		}
		if len(fresh) > 0 {
			nonce := NewFence()
			query, args := statement(fresh, nonce)
			err = s.insertRows(ctx, table, nonce, freshReceipts, query, args)
		}
		if !isDuplicate(err) {
			return batch.Map(all, func(r *Receipt) Receipt { return *r }), err
		}
	}
	return nil, err
}

func (s *Store) usedKeys(ctx context.Context, table string, contents []Content) (map[string]*Receipt, error) {
	var keys []any
	for _, c := range contents {
		if c.IdempotencyKey != "" {
			keys = append(keys, c.IdempotencyKey)
		}
	}
	used := map[string]*Receipt{}
	if len(keys) == 0 {
		return used, nil
	}
	type row struct {
		Receipt
		key string
	}
	rows, err := collect(ctx, s, s.reader, func(r *row) []any { return []any{&r.ID, &r.Status, &r.Fingerprint, &r.key} },
		"SELECT id, COALESCE(status, 'pending'), fingerprint, idempotency_key FROM "+table+" WHERE idempotency_key IN "+marks(1, len(keys)), keys...)
	for _, r := range rows {
		used[r.key] = &r.Receipt
	}
	return used, err
}

// insertRows runs an INSERT whose rows all have the nonce, and gives each receipt its id.
func (s *Store) insertRows(ctx context.Context, table string, nonce int64, receipts []*Receipt, query string, args []any) error {
	var (
		ids      []int64
		reported int64
	)
	returning := s.Limits().returnsIDs
	err := pastDeadlocks(func() (err error) {
		if returning {
			ids, err = collect(ctx, s, s.writer, scalar[int64], query+" RETURNING id", args...)
		} else {
			reported, err = s.insert(ctx, query, args...)
		}
		return err
	})
	if err == nil && !returning {
		ids, err = s.newIDs(ctx, table, nonce, reported, len(receipts))
	}
	if err == nil && len(ids) != len(receipts) {
		return fmt.Errorf("%d new rows were deleted at once", len(receipts)-len(ids))
	}
	for i, id := range ids {
		receipts[i].ID = id
	}
	return err
}

// newIDs reads ids back by the nonce, since they step by a server setting and interleave with other writers'.
func (s *Store) newIDs(ctx context.Context, table string, nonce, reported int64, count int) ([]int64, error) {
	if count == 1 {
		return []int64{reported}, nil
	}
	first := reported
	if s.cfg.MySQL == nil {
		first -= int64(count - 1) // SQLite reports the last row's id, MySQL the first's.
	}
	return collect(ctx, s, s.reader, scalar[int64], "SELECT id FROM "+table+" {by_id} WHERE id >= ? AND nonce = ? ORDER BY id LIMIT ?", first, nonce, count)
}
