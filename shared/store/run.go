package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"encoding/binary"
	"errors"
	"strconv"
	"strings"
	"time"
)

const deadlockTries = 5

// runner is a pool, a connection or a transaction.
type runner interface {
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// exec runs one statement by itself, and returns how many rows it matched.
func (s *Store) exec(ctx context.Context, query string, args ...any) (matched int, err error) {
	err = pastDeadlocks(func() error { matched, err = s.execOn(ctx, s.writer, query, args...); return err })
	return matched, err
}

func (s *Store) execOn(ctx context.Context, on runner, query string, args ...any) (int, error) {
	result, err := on.ExecContext(ctx, s.tokens.Replace(query), args...)
	if err != nil {
		return 0, s.explain(err)
	}
	matched, err := result.RowsAffected()
	return int(matched), err
}

// insert runs an INSERT, and returns the id that the database reports.
func (s *Store) insert(ctx context.Context, query string, args ...any) (int64, error) {
	result, err := s.writer.ExecContext(ctx, s.tokens.Replace(query), args...)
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
		if err = op(); !isDeadlock(err) {
			break
		}
	}
	return err
}

// collect scans each row into the fields that fields names.
func collect[T any](ctx context.Context, s *Store, on runner, fields func(*T) []any, query string, args ...any) ([]T, error) {
	rows, err := on.QueryContext(ctx, s.tokens.Replace(query), args...)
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
func one[T any](ctx context.Context, s *Store, on runner, fields func(*T) []any, query string, args ...any) (item T, err error) {
	items, err := collect(ctx, s, on, fields, query, args...)
	if err != nil {
		return item, err
	}
	if len(items) == 0 {
		return item, ErrNotFound
	}
	return items[0], nil
}

// scalar is the fields of a query with one column.
func scalar[T any](value *T) []any { return []any{value} }

// mustMatch turns a statement that matched nothing into ErrNotFound.
func mustMatch(matched int, err error) error {
	if err == nil && matched == 0 {
		return ErrNotFound
	}
	return err
}

// list writes numbers for IN. An empty list matches nothing.
func list[T ~int64](numbers []T) string { return listOf(numbers, func(n T) int64 { return int64(n) }) }

func listOf[T any](items []T, number func(T) int64) string {
	if len(items) == 0 {
		return "(NULL)"
	}
	text := make([]byte, 0, 12*len(items))
	for _, item := range items {
		text = strconv.AppendInt(append(text, ','), number(item), 10)
	}
	text[0] = '('
	return string(append(text, ')'))
}

// marks writes placeholders for rows of the given width.
func marks(rows, width int) string { return repeat("("+repeat("?", width)+")", rows) }

func repeat(item string, times int) string { return strings.Repeat(","+item, times)[1:] }

// NewFence is a random number, to which a row's id is added to make its ticket or holder.
// The sum stays under 2^53, so any JSON reader shows it exactly.
func NewFence() int64 {
	var random [8]byte
	rand.Read(random[:])
	return int64(binary.BigEndian.Uint64(random[:])>>12) + 1
}

// orNull stores a zero value as NULL.
func orNull[T comparable](value T) any {
	var zero T
	if value == zero {
		return nil
	}
	return value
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
	if *m.into = (time.Time{}); ms.Int64 != 0 {
		*m.into = time.UnixMilli(ms.Int64).UTC()
	}
	return nil
}
