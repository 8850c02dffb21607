package retry

import (
	"cmp"
	"time"

	"github.com/hookqueue/hookqueue/shared/batch"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

// Policy is the rules for delivering to one destination.
type Policy struct {
	Timeout         time.Duration
	Schedule        Schedule
	DisableAfter    time.Duration  // of failures without a success; an endpoint's own schedule only lengthens it
	LongestQuiet    time.Duration  // between two of those failures: the longest delay of the schedule
	Success         webhook.Filter // what the JSON of a 2xx answer must pass
	SuccessStatuses []int          // beside 2xx
	FinalStatuses   []int
	MaxConcurrency  int     // in the whole cluster; zero for no limit
	RateLimit       float64 // requests a second, in the whole cluster; zero for no limit
}

// For lays a destination's own rules over these, which are the installation's.
func (p Policy) For(d webhook.Destination) Policy {
	e := d.Endpoint
	if e == nil {
		return p
	}
	p.MaxConcurrency, p.RateLimit = e.MaxConcurrency, e.RateLimit
	p.Success, p.SuccessStatuses, p.FinalStatuses = e.Rules.Success, e.Rules.SuccessStatuses, e.Rules.FinalStatuses
	p.Timeout = cmp.Or(e.Rules.Timeout.Duration(), p.Timeout)
	if delays := e.Rules.RetryDelays; len(delays) > 0 {
		p.Schedule = batch.Map(delays, webhook.Seconds.Duration)
		p.DisableAfter = max(p.DisableAfter, p.Schedule.Total())
		p.LongestQuiet = max(p.LongestQuiet, p.Schedule.Longest())
	}
	return p
}
