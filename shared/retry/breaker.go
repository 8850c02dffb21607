package retry

import (
	"net/http"
	"slices"
	"time"

	"github.com/hookqueue/hookqueue/shared/webhook"
)

// strikesToOpen is how many different rows must fail in a run, so that a few bad rows cannot hold up the rest.
const strikesToOpen = 20

// tooManyWeight makes a 429 count for several setbacks, since no breaker will open for it.
const tooManyWeight = 4

// Observe is a destination's health after one more attempt, made for the given row.
func Observe(h webhook.Health, rowID int64, got webhook.Outcome, now time.Time) webhook.Health {
	if got.Succeeded() {
		h.FailingSince = time.Time{}
	} else {
		h.LastError = got.Summary()
		if h.FailingSince.IsZero() {
			h.FailingSince = now
		}
	}
	if got.Unreachable() {
		h.Setbacks++
	} else if got.StatusCode == http.StatusTooManyRequests {
		h.Setbacks += tooManyWeight
	}
	switch {
	case !got.Unreachable():
		h.DownSince, h.Strikes = time.Time{}, nil
	case h.Down() || slices.Contains(h.Strikes, rowID):
	case len(h.Strikes)+1 == strikesToOpen:
		h.DownSince, h.Strikes = now, nil
	default:
		h.Strikes = append(slices.Clip(h.Strikes), rowID)
	}
	return h
}

// Outlasted reports whether a row that an open breaker holds has waited for the whole schedule's time.
// Time spent paused, or queueing for a first attempt at a destination that was still up, does not count.
func (s Schedule) Outlasted(d webhook.Destination, dueSince time.Time, attempts int, now time.Time) bool {
	over := func(start time.Time) bool { return now.Sub(start) >= s.Total() }
	return d.Down() && !d.Paused() && over(dueSince) &&
		(attempts > 0 || over(d.DownSince)) &&
		(d.Endpoint == nil || over(d.Endpoint.ResumedAt))
}
