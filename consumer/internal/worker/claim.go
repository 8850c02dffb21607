package worker

import (
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/hookqueue/hookqueue/shared/batch"
	"github.com/hookqueue/hookqueue/shared/broker"
	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

// bookingHorizon is the longest that a claimed row waits for its place in a rate limit, which is counted by the second.
const bookingHorizon = time.Second

// claimer turns messages into jobs.
type claimer struct {
	Services
	// Shutdown stops the claimer trying again, but not in the middle of a try, which would leave rows to their lease.
	drain      context.Context
	held       *leases
	dispatcher *dispatcher
	aside      *retrier[broker.Message]
}

func newClaimer(drain context.Context, s Services, held *leases, d *dispatcher) *claimer {
	c := &claimer{Services: s, drain: drain, held: held, dispatcher: d}
	c.aside = newRetrier(func(m broker.Message) bool { return s.Store.Resting(store.Claiming, m.ID) }, c.pass)
	return c
}

func (c *claimer) run(ctx context.Context) error {
	both, ctx := errgroup.WithContext(ctx)
	both.Go(func() error { return c.aside.run(ctx) })
	both.Go(func() error {
		return c.Transport.Consume(ctx, func(messages []broker.Message) error { return c.pass(ctx, messages) })
	})
	return both.Wait()
}

// pass takes the rows that the messages still stand for, and sets each on its way.
func (c *claimer) pass(ctx context.Context, messages []broker.Message) error {
	for run := range store.Split(c.Store.Limits(), messages) {
		var jobs []*job
		fence := store.NewFence()
		err := c.Database.Retry(ctx, func() (err error) {
			if jobs, err = c.claim(c.drain, run, fence); err != nil {
				return err
			}
			return c.judge(c.drain, jobs)
		})
		if err != nil {
			return err
		}
		c.held.add(jobs)
		c.dispatcher.dispatch(jobs)
	}
	return nil
}

func messageID(m broker.Message) int64 { return m.ID }

func (c *claimer) claim(ctx context.Context, messages []broker.Message, fence int64) ([]*job, error) {
	ids := batch.Map(messages, messageID)
	tickets := batch.Map(messages, func(m broker.Message) int64 { return m.Ticket })
	began := time.Now()
	claims, aside, err := c.Store.Claim(ctx, ids, tickets, fence)
	c.aside.keep(batch.Keep(messages, func(m broker.Message) bool { return slices.Contains(aside, m.ID) })...)
	jobs := batch.Map(claims, func(claim store.Claim) *job { return newJob(claim, began) })
	offered := batch.Group(batch.Keep(messages, func(m broker.Message) bool { return m.Offered }), messageID)
	for _, j := range jobs {
		j.offered = offered[j.ID] != nil
	}
	return jobs, err
}

// judge gives its move to each job that may not be sent now.
func (c *claimer) judge(ctx context.Context, jobs []*job) error {
	destinations, err := c.Store.Destinations(ctx, batch.Map(jobs, jobDestination))
	if err != nil {
		return err
	}
	tenants, err := c.Store.TenantsAmong(ctx, batch.Map(jobs, func(j *job) string { return j.Tenant }))
	if err != nil {
		return err
	}
	outOfTurn, err := c.Store.OutOfTurn(ctx, batch.Map(jobs, jobClaim))
	if err != nil {
		return err
	}
	for id, group := range batch.Group(jobs, jobDestination) {
		for _, j := range group {
			j.to, j.owner, j.policy = destinations[id], tenants[j.Tenant], c.Config.Policy().For(destinations[id])
			j.move = j.decide(outOfTurn[j.ID], c.Store.Limits().Payload)
		}
		if err := c.applyLimits(ctx, group); err != nil {
			return err
		}
		if moved := batch.Keep(toSend(group), (*job).hasOldURL); len(moved) > 0 {
			if err := c.Store.RerouteIfHeld(ctx, batch.Map(moved, jobClaim), webhook.RouteTo(*destinations[id].Endpoint)); err != nil {
				return err
			}
		}
	}
	return nil
}

func toSend(jobs []*job) []*job { return batch.Keep(jobs, func(j *job) bool { return j.move == send }) }

// applyLimits holds the rows that were claimed for one destination to the limits that the whole cluster shares.
func (c *claimer) applyLimits(ctx context.Context, claimed []*job) error {
	policy, id, going := claimed[0].policy, claimed[0].Destination, toSend(claimed)
	if policy.MaxConcurrency > 0 && len(going) > 0 {
		inFlight, err := c.Store.InFlight(ctx, id)
		if err != nil {
			return err
		}
		others := inFlight - len(claimed)
		going = sendOnly(policy.MaxConcurrency-others, going)
	}
	if policy.RateLimit > 0 && len(going) > 0 {
		gap := time.Duration(float64(time.Second) / policy.RateLimit)
		booked, wait, err := c.Store.BookSlots(ctx, int64(id), len(going), gap, bookingHorizon)
		if err != nil {
			return err
		}
		for i, j := range sendOnly(booked, going) {
			j.since = time.Now().Add(wait + time.Duration(i)*gap)
		}
	}
	return nil
}

// sendOnly returns the first n jobs, and has the others handed back.
func sendOnly(n int, jobs []*job) []*job {
	n = min(max(n, 0), len(jobs))
	for _, j := range jobs[n:] {
		j.move = handBack
	}
	return jobs[:n]
}
