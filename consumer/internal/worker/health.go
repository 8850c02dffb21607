package worker

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/hookqueue/hookqueue/shared/batch"
	"github.com/hookqueue/hookqueue/shared/retry"
	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

const (
	// mostFailing bounds the set of failing destinations. Clearing it does little harm: only rows that were claimed
	// before the failure need it, since later claims read the health themselves. It is several times what a consumer can hold.
	mostFailing = 10_000
	// staleAfter is how long a request may take before what its claim knew of the destination is too old to trust.
	staleAfter = time.Second
)

// healthReporter tells the cluster what attempts have shown about their destinations.
type healthReporter struct {
	Services
	evict     func(webhook.DestinationID) // hands back the jobs that wait for it
	toDisable *retrier[disabling]
	failing   map[webhook.DestinationID]bool // those whose last attempt here failed
}

func newHealthReporter(s Services) *healthReporter {
	h := &healthReporter{Services: s, failing: map[webhook.DestinationID]bool{}}
	resting := func(d disabling) bool { return s.Store.Resting(store.Disabling, d.endpoint) }
	h.toDisable = newRetrier(resting, func(ctx context.Context, all []disabling) error {
		for _, d := range all {
			h.disable(ctx, d)
		}
		return nil
	})
	return h
}

// observe tries once: results matter more, and the next attempts will show the same.
func (h *healthReporter) observe(ctx context.Context, jobs []*job) {
	groups := batch.Group(jobs, jobDestination)
	maps.DeleteFunc(groups, func(id webhook.DestinationID, group []*job) bool {
		return !h.failing[id] && !slices.ContainsFunc(group, (*job).isNews)
	})
	h.dropLateAnswers(ctx, groups)
	observations := batch.Map(slices.Collect(maps.Values(groups)), observation)
	changes, _ := h.Store.UpdateHealth(ctx, observations)
	for _, change := range changes {
		h.react(ctx, change, groups[change.Before.ID])
	}
}

// dropLateAnswers leaves out the jobs whose endpoint got a new URL while their request was open, since the old URL's
// answer says nothing about the new one. A webhook that failed there goes again at once, and spends no attempt.
func (h *healthReporter) dropLateAnswers(ctx context.Context, groups map[webhook.DestinationID][]*job) {
	urls, _ := h.Store.EndpointURLs(ctx, slices.Collect(maps.Keys(groups)))
	for id, url := range urls {
		byLate := batch.Group(groups[id], func(j *job) bool { return j.attempt != nil && j.to.Endpoint.URL != url })
		for _, j := range byLate[true] {
			if !j.attempt.Succeeded() {
				j.move, j.attempt.Kind, j.attempt.Counted = handBack, webhook.Superseded, false
			}
		}
		if groups[id] = byLate[false]; len(groups[id]) == 0 {
			delete(groups, id)
		}
	}
}

// isNews is false for the common case, which then costs no write: a quick success at a destination known to be well.
func (j *job) isNews() bool {
	if j.attempt == nil || j.attempt.Fault.IsOurs() {
		return j.crowded
	}
	knownWell := j.to.Standing() == webhook.Responsive && j.to.FailingSince.IsZero() && !j.to.Down()
	return !knownWell || !j.attempt.Succeeded() || j.attempt.Duration > staleAfter
}

// observation is what some jobs of one destination showed, in the order in which they ended.
func observation(jobs []*job) store.Observation {
	o := store.Observation{Destination: jobs[0].Destination, ProbeInterval: jobs[0].policy.Schedule.ProbeInterval()}
	for _, j := range jobs {
		if j.attempt != nil && !j.attempt.Fault.IsOurs() && j.to.Standing() == webhook.Untried {
			o.FirstName, o.Tenant = j.target.Origin(), j.Tenant
		}
	}
	o.Apply = func(health webhook.Health, now time.Time) webhook.Health {
		for _, j := range jobs {
			if j.attempt != nil {
				health = retry.Observe(j.policy.Streak(health, *j.attempt, now), j.ID, j.attempt.Outcome, now)
			} else if j.crowded {
				health.Setbacks++
			}
		}
		return health
	}
	return o
}

func (h *healthReporter) react(ctx context.Context, change store.HealthChange, jobs []*job) {
	d := jobs[0].to
	d.Name, d.Tenant, d.Health = change.Before.Name, change.Before.Tenant, change.After
	h.remember(d)
	if d.Down() {
		h.evict(d.ID)
	}
	log := h.Log.WithField("destination", d.Origin())
	switch {
	case d.Down() && !change.Before.Down():
		log.WithField("error", d.LastError).Warn("destination down; its webhooks wait while it is probed")
		h.announce(ctx, []webhook.Notice{webhook.NewNotice(webhook.EventDestinationDown, d, "last_error", d.LastError)})
		h.alert(ctx, webhook.NewIncident(webhook.EventDestinationDown, d, lastAnswer(jobs)))
	case change.Before.Down() && !d.Down():
		log.Info("destination up; sending its backlog")
		h.announce(ctx, []webhook.Notice{webhook.NewNotice(webhook.EventDestinationUp, d, "down_since", change.Before.DownSince)})
		h.alert(ctx, webhook.NewIncident(webhook.EventDestinationUp, d, lastAnswer(jobs)))
	}
	if decision, should := shouldDisable(change, jobs); should {
		decision.lastAnswer = lastAnswer(jobs)
		h.disable(ctx, decision)
	}
}

func (h *healthReporter) remember(d webhook.Destination) {
	if len(h.failing) >= mostFailing {
		clear(h.failing)
	}
	if d.FailingSince.IsZero() {
		delete(h.failing, d.ID)
	} else {
		h.failing[d.ID] = true
	}
}
