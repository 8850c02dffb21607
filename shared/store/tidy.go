package store

import (
	"context"
	"errors"
	"time"
)

var (
	deleteDeadConsumers = define("deleteDeadConsumers", `DELETE FROM {consumers} WHERE live_until + producer_until < {now} - :age`)
	deleteOldTallies    = define("deleteOldTallies", `DELETE FROM {stats} WHERE minute_ms < {now} - :age`)
)

// Tidy forgets processes that died, canaries that nobody removed, portal links that have expired,
// and tallies older than the week that the dashboard can show.
func (s *Store) Tidy(ctx context.Context) error {
	_, consumers := s.exec(ctx, s.bind(deleteDeadConsumers, args{"age": time.Hour}))
	_, tallies := s.exec(ctx, s.bind(deleteOldTallies, args{"age": 7 * 24 * time.Hour}))
	_, links := s.exec(ctx, s.bind(deleteExpiredLinks, nil))
	return errors.Join(consumers, tallies, unlessMissingTable(links), s.removeOldCanaries(ctx))
}
