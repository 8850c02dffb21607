package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"encoding/binary"
	"errors"
	"time"
)

// deadlockTries is ample: a deadlock's victim gets through once the winner has committed.
const deadlockTries = 5

// runner is a pool, a connection or a transaction.
type runner interface {
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// exec runs one statement by itself, and returns how many rows it matched.
func (s *Store) exec(ctx context.Context, q query) (matched int, err error) {
	err = pastDeadlocks(func() error {
		matched, err = s.execOn(ctx, s.writer, q)
		return err
	})
	return matched, err
}

func (s *Store) execOn(ctx context.Context, on runner, q query) (int, error) {
	result, err := on.ExecContext(ctx, q.text, q.values...)
	if err != nil {
		return 0, s.explain(err)
	}
	matched, err := result.RowsAffected()
	return int(matched), err
}

// execAll runs statements in their order, and stops at an error.
func (s *Store) execAll(ctx context.Context, tx *sql.Tx, queries ...query) error {
	for _, q := range queries {
		if _, err := s.execOn(ctx, tx, q); err != nil {
			return err
		}
	}
	return nil
}

// insert runs an INSERT, and returns the id that the database reports.
func (s *Store) insert(ctx context.Context, on runner, q query) (int64, error) {
	result, err := on.ExecContext(ctx, q.text, q.values...)
	if err != nil {
		return 0, s.explain(err)
	}
	return result.LastInsertId()
}

// transact runs body in a transaction, more than once if it deadlocks.
func (s *Store) transact(ctx context.Context, body func(*sql.Tx) error) error {
	return pastDeadlocks(func() error {
		tx, err := s.writer.BeginTx(ctx, nil)
		if err != nil {
			return s.explain(err)
		}
		if err := body(tx); err != nil {
			_ = tx.Rollback()
			return err
		}
		return s.explain(tx.Commit())
	})
}

func pastDeadlocks(op func() error) (err error) {
	for range deadlockTries {
		if err = op(); !isCode(err, deadlocked) {
			break
		}
	}
	return err
}

// collect scans each row into the fields that fields names.
func collect[T any](ctx context.Context, s *Store, on runner, fields func(*T) []any, q query) ([]T, error) {
	rows, err := on.QueryContext(ctx, q.text, q.values...)
	if err != nil {
		return nil, s.explain(err)
	}
	defer rows.Close()
	var (
		items []T
		item  T
	)
	targets := fields(&item)
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	return items, s.explain(rows.Err())
}

// one is collect for a single row; it gives ErrNotFound for none.
func one[T any](ctx context.Context, s *Store, on runner, fields func(*T) []any, q query) (item T, err error) {
	items, err := collect(ctx, s, on, fields, q)
	if err != nil {
		return item, err
	}
	if len(items) == 0 {
		return item, ErrNotFound
	}
	return items[0], nil
}

// ids runs a query that gives one id in each row.
func (s *Store) ids(ctx context.Context, q query) ([]int64, error) {
	return collect(ctx, s, s.reader, scalar[int64], q)
}

// scalar is the fields of a query with one column, and pair those of one with two.
func scalar[T any](value *T) []any   { return []any{value} }
func pair[T any](values *[2]T) []any { return []any{&values[0], &values[1]} }

// mustMatch turns a statement that matched nothing into ErrNotFound.
func mustMatch(matched int, err error) error {
	if err == nil && matched == 0 {
		return ErrNotFound
	}
	return err
}

// NewFence is a random number, to which a row's id is added to make its ticket or holder.
// The sum stays under 2^53, so any JSON reader shows it exactly.
func NewFence() int64 {
	var random [8]byte
	rand.Read(random[:])
	return int64(binary.BigEndian.Uint64(random[:])>>12) + 1
}

// millis is a time as the tables keep it: Unix milliseconds, zero for none.
func millis(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMilli()
}

// moment scans what millis wrote, and NULL.
type moment struct{ into *time.Time }

func (m moment) Scan(value any) error {
	var ms sql.NullInt64
	if err := ms.Scan(value); err != nil {
		return errors.Join(errors.New("reading a time"), err)
	}
	*m.into = time.Time{}
	if ms.Int64 != 0 {
		*m.into = time.UnixMilli(ms.Int64).UTC()
	}
	return nil
}

// transactForPerson says whose fault an error is, so that a locked endpoint is not reported as an outage.
func (s *Store) transactForPerson(ctx context.Context, body func(*sql.Tx) error) error {
	err := s.transact(ctx, body)
	if isDuplicate(err) {
		return ErrNameTaken
	}
	return s.blameIfAnswered(ctx, err)
}
