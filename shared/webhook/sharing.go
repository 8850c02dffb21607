package webhook

import (
	"strings"
)

// Standing says how long a request to a destination is likely to keep a consumer busy.
type Standing uint8

// The standings, from the best.
const (
	Responsive Standing = iota // its last attempt ended in time, with an answer or a quick error
	Untried                    // no attempt has ended yet
	Hanging                    // its last attempt timed out
)

// InDoubt reports that a request may keep a consumer busy for a whole time-out.
func (s Standing) InDoubt() bool { return s != Responsive }

// Standing is what the destination's last attempt has shown.
func (d Destination) Standing() Standing {
	switch {
	case d.Name == "" && d.ID != CanaryDestination:
		return Untried
	case len(d.Strikes) > 0 && strings.HasPrefix(d.LastError, timedOut):
		return Hanging
	default:
		return Responsive
	}
}

// Admission and a consumer's gate share out requests by the same three rules, which follow.

// MustLeaveFree is how many requests are kept for destinations with a better standing.
// Each step of standing keeps 1/32 of the concurrency: 16 requests by default, which at 50 ms each send 300 webhooks a second.
func (s Standing) MustLeaveFree(concurrency int) int {
	return min(int(s)*((concurrency+31)/32), concurrency-1)
}

// MustLeaveToOthers is how many requests a destination or a tenant must leave free, so that the next one can start.
// It is as many as it has open, up to an eighth of the concurrency.
func MustLeaveToOthers(open, concurrency int) int { return min(open, (concurrency+7)/8) }

// MostWhileInDoubt is how many requests an untried or hanging destination may have open: a quarter of its own and
// the free ones together, and at least one. So each new destination finds some free, even if all those before it hang.
func MostWhileInDoubt(open, free int) int { return max((open+free)/4, 1) }
