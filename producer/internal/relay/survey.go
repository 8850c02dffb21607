package relay

import (
	"context"
	"time"

	"github.com/hookqueue/hookqueue/shared/webhook"
)

// survey finds the destinations with due rows that nobody told us of, such as those whose wait in the table is over.
type survey struct {
	*Relay
	notBefore time.Time // so that it takes about a fiftieth of the database's time, however often it is woken
}

func (s *survey) pass(ctx context.Context) (time.Duration, error) {
	var (
		started = time.Now()
		after   webhook.DestinationID
		oldest  int64
	)
	if started.Before(s.notBefore) {
		return s.notBefore.Sub(started), nil
	}
	for {
		backlogs, err := s.store.Backlogs(ctx, after)
		if err != nil {
			return 0, err
		}
		if len(backlogs) == 0 {
			break
		}
		for _, b := range backlogs {
			if after = b.Destination; !b.Due {
				continue
			}
			s.NoteDue(b.Destination)
			if since := b.Oldest.UnixMilli(); since > 0 && (oldest == 0 || since < oldest) {
				oldest = since
			}
		}
	}
	s.oldestDue.Store(oldest)
	s.notBefore = time.Now().Add(min(50*time.Since(started), 5*time.Second))
	if oldest == 0 {
		return untilWoken, nil
	}
	return time.Second, nil // Nothing wakes it when the last due row has gone.
}
