package retry

import (
	"net/http"
	"slices"
	"time"

	"github.com/hookqueue/hookqueue/shared/webhook"
)

// strikesToOpen is how many different rows must fail in a run. It is over twice a new destination's window,
// so that neither a few bad rows nor one round of bad luck can hold up the rest.
const strikesToOpen = 20

// tooManySetbacks is what one 429 counts for. The receiver has asked for less, and no breaker will open for it.
// With four, a window stops growing when one request in twelve gets this answer.
const tooManySetbacks = 4

// Observe is a destination's health after one more attempt, made for the given row.
func Observe(h webhook.Health, rowID int64, got webhook.Outcome, now time.Time) webhook.Health {
	if got.Fault.IsOurs() {
		return h
	}
	if got.Succeeded() {
		h.FailingSince, h.StreakSince = time.Time{}, time.Time{}
	} else {
		h.LastError = got.Summary()
		if h.FailingSince.IsZero() {
			h.FailingSince = now
		}
	}
	if got.Unreachable() {
		h.Setbacks++
	} else if got.StatusCode == http.StatusTooManyRequests {
		h.Setbacks += tooManySetbacks
	}
	switch {
	case !got.Unreachable():
		h.DownSince, h.Strikes = time.Time{}, nil
	case !slices.Contains(h.Strikes, rowID):
		h.Strikes = append(slices.Clip(h.Strikes), rowID)
		h.Strikes = h.Strikes[max(len(h.Strikes)-strikesToOpen, 0):]
	}
	if len(h.Strikes) == strikesToOpen && !h.Down() {
		h.DownSince = now
	}
	return h
}

// Streak notes since when a destination has been failing without a break. Call it before Observe.
// If nothing was sent for a long time, the receiver may have been well meanwhile, so the next failure starts a new streak.
func (p Policy) Streak(h webhook.Health, a webhook.Attempt, now time.Time) webhook.Health {
	if a.Succeeded() || a.Fault.IsOurs() {
		return h
	}
	// A retry comes a little after its delay, whose end is rounded up to a second.
	quiet := now.Sub(h.LastFailure)-a.Duration > p.LongestQuiet+p.LongestQuiet/4+time.Second
	if quiet || h.FailingSince.IsZero() || h.StreakSince.IsZero() {
		h.StreakSince = now
	}
	h.LastFailure = now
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
