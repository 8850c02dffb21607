// Package store holds all SQL: the schema, and every step in the life of a row.
//
// Writers first choose rows with a plain SELECT, then change them by primary key under a guard.
// That takes no gap locks, so the INSERTs of a WordPress site never wait for us.
package store

import (
	"context"
	"crypto/cipher"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"

	"github.com/hookqueue/hookqueue/shared/config"
)

// Batch is the most rows that one statement names. At 1,000, MariaDB would rewrite the list as a subquery.
const Batch = 500

// Errors that callers tell apart.
var (
	ErrNotFound = errors.New("not found")
	// ErrRefused means that the database will never take these values, as opposed to not now.
	ErrRefused = errors.New("the database refused it")

	errOvertaken   = errors.New("another writer was first")
	errNotMigrated = errors.New("the tables are not ready; a producer or `hookqueue migrate` sets them up")
)

// Store is one database with one table prefix.
type Store struct {
	cfg     config.Config
	dialect dialect
	pools
	tokens *strings.Replacer
	vault  cipher.AEAD // nil without an encryption key
	limits atomic.Pointer[Limits]
}

type pools struct {
	writer  *sql.DB
	reader  *sql.DB
	glancer *sql.DB // sees uncommitted changes; two connections, so that people's counts leave one for the relay
	walker  *sql.DB // in UTC, where no hour comes twice; small, so that searches cannot crowd out delivery
	schema  *sql.DB // without time-outs
}

// Limits is what this database can hold.
type Limits struct {
	URL          int // bytes
	Payload      int // bytes
	statement    int // bytes of values in one INSERT
	rewritesJSON bool
	returnsIDs   bool // MariaDB has INSERT … RETURNING
}

// Open prepares a store without connecting. It can be used once Migrate or Load has succeeded.
func Open(cfg config.Config) (*Store, error) {
	s := &Store{cfg: cfg, dialect: sqliteDialect}
	open := openSQLite
	if cfg.MySQL != nil {
		s.dialect, open = mysqlDialect, openMySQL
	}
	var err error
	if s.vault, err = newVault(cfg.EncryptionKey); err != nil {
		return nil, err
	}
	if s.pools, err = open(cfg); err != nil {
		return nil, err
	}
	s.tokens = s.newTokens()
	return s, nil
}

// Close closes every connection.
func (s *Store) Close() error {
	return errors.Join(s.reader.Close(), s.glancer.Close(), s.walker.Close(), s.schema.Close(), s.writer.Close())
}

// Limits is known once the store is loaded; before that it is what the settings allow.
func (s *Store) Limits() Limits {
	if limits := s.limits.Load(); limits != nil {
		return *limits
	}
	return Limits{Payload: s.cfg.MaxPayload}
}

// Loaded reports whether the tables have been found in order.
func (s *Store) Loaded() bool { return s.limits.Load() != nil }

// Ready succeeds when the store is loaded and the database answers.
func (s *Store) Ready(ctx context.Context) error {
	if !s.Loaded() {
		return errNotMigrated
	}
	return s.reader.PingContext(ctx)
}

// table is the full name of one of our tables.
func (s *Store) table(name string) string { return s.cfg.TablePrefix + "webhook_" + name }

// newTokens expands what queries write in braces: {queue} and the other tables, {by_due} and the other index hints,
// and the dialect's own.
func (s *Store) newTokens() *strings.Replacer {
	pairs := []string{"{by_id}", s.dialect.primaryHint, "{ms}", s.dialect.nowMillis,
		"{update_queue}", s.dialect.unchecked + "UPDATE `" + s.table("queue") + "` " + s.dialect.primaryHint,
		"{for_update}", s.dialect.forUpdate, "{insert_ignore}", s.dialect.insertIgnore}
	for _, t := range tables {
		pairs = append(pairs, "{"+t.name+"}", "`"+s.table(t.name)+"`")
		for _, i := range t.indexes {
			pairs = append(pairs, "{by_"+i.name+"}", fmt.Sprintf(s.dialect.indexHint, s.indexName(i)))
		}
	}
	return strings.NewReplacer(pairs...)
}
