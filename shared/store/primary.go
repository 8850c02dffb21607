package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
)

// ErrSplitReads means that a proxy sends SELECTs to another server than the one that takes our writes.
// We read back what we have just written, such as a claim, and a replica may not have it yet.
var ErrSplitReads = errors.New("a proxy sends SELECTs to a replica, so webhooks can be late or be sent twice")

// readsCompared allows for a proxy that shares reads between the primary and one replica: it is missed once in 1,024 checks.
const readsCompared = 10

var (
	selectServer = define("selectServer", `SELECT @@hostname, @@port, @@server_id`)
	// Proxies send a transaction to the primary, or at least its locking reads.
	selectWritingServer = define("selectWritingServer", `SELECT @@hostname, @@port, @@server_id FROM DUAL FOR UPDATE`)
)

type server struct{ host, port, id string }

func serverFields(s *server) []any { return []any{&s.host, &s.port, &s.id} }

func (s server) String() string { return fmt.Sprintf("%s:%s (server_id %s)", s.host, s.port, s.id) }

// CheckReadsReachThePrimary gives ErrSplitReads, with its cure, if they do not. It needs neither Load nor the tables.
func (s *Store) CheckReadsReachThePrimary(ctx context.Context) error {
	if s.cfg.MySQL == nil {
		return nil
	}
	var primary server
	err := s.transact(ctx, func(tx *sql.Tx) (err error) {
		primary, err = one(ctx, s, tx, serverFields, s.bind(selectWritingServer, nil))
		return err
	})
	if err != nil {
		return err
	}
	for range readsCompared {
		reader, err := one(ctx, s, s.reader, serverFields, s.bind(selectServer, nil))
		if err != nil {
			return err
		}
		if reader != primary {
			return fmt.Errorf("%w: reads go to %s, and writes to %s; point HOOKQUEUE_DATABASE_URL at the primary, "+
				"or have the proxy send every statement of the user %s there", ErrSplitReads, reader, primary, s.cfg.MySQL.User)
		}
	}
	return nil
}
