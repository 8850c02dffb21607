package relay

import (
	"context"
	"time"
)

const (
	// pollInterval is how soon a row or an event that was inserted by SQL is noticed.
	pollInterval = 200 * time.Millisecond
	// untilWoken is the pause of a loop that has nothing to do.
	untilWoken = time.Hour
)

// lookOut wakes the loops that have work, so that an idle engine polls with one query.
func (r *Relay) lookOut(ctx context.Context) (time.Duration, error) {
	work, err := r.store.Work(ctx)
	r.unfinished.Store(work.Unfinished)
	for loop, found := range map[signal]bool{r.rows: work.Unsorted, r.events: work.Events, r.backlogs: work.Waiting, r.visits: work.Visits} {
		if found {
			loop.raise()
		}
	}
	return pollInterval, err
}
