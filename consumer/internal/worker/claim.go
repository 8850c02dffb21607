package worker

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"time"

	"github.com/hookqueue/hookqueue/shared/batch"
	"github.com/hookqueue/hookqueue/shared/broker"
	"github.com/hookqueue/hookqueue/shared/retry"
	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

// bookingHorizon is the longest that a claimed row waits for its place in a rate limit.
const bookingHorizon = time.Second

var (
	send   = store.Move{} // no verdict against it: the attempt decides its move
	noRoom = store.Move{Back: store.NoRoom}
)

func fail(reason webhook.Reason) store.Move {
	return store.Move{Next: retry.Next{Status: webhook.Failed, Reason: reason}}
}

func (w *Worker) take(ctx, drain context.Context, messages []broker.Message) error {
	for run := range store.Split(w.store.Limits(), messages) {
		if err := w.claim(ctx, drain, run); err != nil {
			return err
		}
	}
	return nil
}

// claim takes the rows that the messages still stand for, and sets each on its way.
// The end of ctx stops it trying again, but not in the middle of a try, which would leave rows to their lease.
func (w *Worker) claim(ctx, drain context.Context, messages []broker.Message) error {
	ids := batch.Map(messages, func(m broker.Message) int64 { return m.ID })
	tickets := batch.Map(messages, func(m broker.Message) int64 { return m.Ticket })
	fence := store.NewFence()
	var jobs []*job
	err := w.database.Retry(ctx, func() error {
		began := time.Now()
		claims, err := w.store.Claim(drain, ids, tickets, fence)
		if err != nil {
			return err
		}
		jobs = batch.Map(claims, func(c store.Claim) *job { return &job{Claim: c, claimed: began} })
		return w.judge(drain, jobs)
	})
	if err != nil {
		return err
	}
	w.underway.Add(len(jobs))
	for _, j := range jobs {
		w.held.Store(j, nil)
		switch {
		case j.move != send:
			w.done(j)
		case j.since.IsZero():
			w.submit(drain, j)
		default:
			time.AfterFunc(time.Until(j.since), func() { w.submit(drain, j) })
		}
	}
	return nil
}

// judge has the last word on each row, since a retry comes back without passing a producer.
func (w *Worker) judge(ctx context.Context, jobs []*job) error {
	destinations, err := w.store.Destinations(ctx, batch.Map(jobs, jobDestination))
	if err != nil {
		return err
	}
	keyed := batch.Keep(jobs, func(j *job) bool { return j.Keyed })
	outOfTurn, err := w.store.OutOfTurn(ctx, batch.Map(keyed, jobID))
	if err != nil {
		return err
	}
	unnamed := map[webhook.DestinationID]string{}
	for _, j := range jobs {
		j.to = destinations[j.Destination]
		if j.move = j.verdict(outOfTurn[j.ID], w.store.Limits().Payload); j.move == send && j.to.Name == "" {
			unnamed[j.Destination] = j.target.Origin()
		}
	}
	registered := batch.Keep(jobs, func(j *job) bool { return j.to.Endpoint != nil })
	for _, group := range batch.Group(registered, jobDestination) {
		if err := w.applyEndpoint(ctx, *group[0].to.Endpoint, group); err != nil {
			return err
		}
	}
	return w.store.NameDestinations(ctx, unnamed)
}

// verdict reads the row as it now stands, since SQL may have changed it.
func (j *job) verdict(outOfTurn bool, largestPayload int) store.Move {
	target, destination, err := j.Resolve()
	j.target = target
	switch {
	case err != nil:
		return fail(webhook.InvalidURL)
	case destination != j.Destination:
		return store.Move{Back: store.Rerouted}
	case j.to.Deleted():
		return fail(webhook.EndpointDeleted)
	case outOfTurn:
		return store.Move{Back: store.OutOfTurn}
	case j.to.Held(), j.to.Down() && j.to.ProbeID != j.ID:
		return noRoom
	case j.Size > largestPayload:
		return fail(webhook.PayloadTooLarge)
	case !j.readHeaders():
		return fail(webhook.InvalidHeaders)
	default:
		return send
	}
}

// readHeaders lays the row's own headers over its endpoint's.
func (j *job) readHeaders() bool {
	if j.to.Endpoint != nil {
		j.headers = j.to.Endpoint.Credentials.Headers
	}
	// PHP writes an empty array as [].
	if j.Headers == "" || j.Headers == "[]" {
		return true
	}
	var own map[string]string
	if json.Unmarshal([]byte(j.Headers), &own) != nil || webhook.CheckHeaders(own) != nil {
		return false
	}
	merged := map[string]string{}
	for _, layer := range []map[string]string{j.headers, own} {
		for name, value := range layer {
			merged[http.CanonicalHeaderKey(name)] = value
		}
	}
	j.headers = merged
	return true
}

// applyEndpoint holds one endpoint's claimed rows to its limits, and points them at its present URL.
func (w *Worker) applyEndpoint(ctx context.Context, e webhook.Endpoint, claimed []*job) error {
	going := batch.Keep(claimed, func(j *job) bool { return j.move == send })
	keepFirst := func(n int) {
		n = min(max(n, 0), len(going))
		for _, j := range going[n:] {
			j.move = noRoom
		}
		going = going[:n]
	}
	if e.MaxConcurrency > 0 && len(going) > 0 {
		inFlight, err := w.store.InFlight(ctx, webhook.DestinationID(e.ID))
		if err != nil {
			return err
		}
		keepFirst(e.MaxConcurrency - (inFlight - len(claimed)))
	}
	if e.RateLimit > 0 && len(going) > 0 {
		gap := time.Duration(float64(time.Second) / e.RateLimit)
		booked, wait, err := w.store.BookSlots(ctx, e.ID, len(going), gap, bookingHorizon)
		if err != nil {
			return err
		}
		keepFirst(booked)
		for i, j := range going {
			j.since = time.Now().Add(wait + time.Duration(i)*gap)
		}
	}
	return w.follow(ctx, e, slices.DeleteFunc(going, func(j *job) bool { return j.URL == e.URL }))
}

func (w *Worker) follow(ctx context.Context, e webhook.Endpoint, stale []*job) error {
	if len(stale) == 0 {
		return nil
	}
	target, err := webhook.ParseTarget(e.URL)
	for _, j := range stale {
		if err != nil {
			j.move = fail(webhook.InvalidURL)
		} else {
			j.target = target
		}
	}
	return w.store.Follow(ctx, batch.Map(stale, jobID), batch.Map(stale, jobHolder), webhook.RouteTo(e))
}
