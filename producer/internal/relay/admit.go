package relay

import (
	"context"
	"slices"
	"time"

	"github.com/hookqueue/hookqueue/shared/batch"
	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/telemetry"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

const (
	mostLanes    = 64   // in one pass
	mostAdmitted = 1000 // in one pass
	mostOfOne    = 256  // of those, for one destination: a row for another may have to wait the pass out
	headroom     = 1408 // rows on their way to and from consumers, beyond those that they are sending
	leastShare   = 32   // a destination's share of them, however many have a backlog
	forgetAfter  = time.Minute
	longestPoll  = 100 * time.Millisecond
)

// admission serves the destinations in turn, each up to its window. So the backlog stays in the table,
// and the broker holds only what can be sent soon.
type admission struct {
	*Relay
	lanes     map[webhook.DestinationID]*lane
	poll      time.Duration
	nextPoll  time.Time
	lastSlack time.Time // when the budget last had room
}

func newAdmission(r *Relay) *admission {
	return &admission{Relay: r, lanes: map[webhook.DestinationID]*lane{}}
}

func (a *admission) pass(ctx context.Context) (time.Duration, error) {
	awake := a.awakeLanes()
	if len(awake) == 0 {
		return forgetAfter, nil
	}
	// More rows for lanes that have no room are no reason to look early.
	if wait := time.Until(a.nextPoll); wait > 0 && awake[0].backlogged {
		return wait, nil
	}
	if !a.broker.Up() {
		return longestPoll, nil
	}
	turn := awake[:min(len(awake), mostLanes)]
	for _, l := range turn {
		a.collectCredit(l)
	}
	processing, err := a.store.Processing(ctx)
	if err != nil {
		return 0, err
	}
	destinations, err := a.store.Destinations(ctx, batch.Map(turn, func(l *lane) webhook.DestinationID { return l.id }))
	if err != nil {
		return 0, err
	}
	budget := int(a.capacity.Load()) + headroom
	share := max(budget*3/4/max(len(batch.Keep(awake, isBacklogged)), 1), leastShare)
	first := startingWindow(processing)
	for _, l := range turn {
		l.adapt(processing[l.id], destinations[l.id].Setbacks, first, share)
	}
	slack := min(budget-sum(processing), mostAdmitted)
	if slack > 0 {
		a.lastSlack = time.Now()
	}
	// The lanes with a few rows go by themselves: they do not wait for a backlog's batch, and leave it the room that they do not use.
	// They keep that room as credit too, so a burst can pass the budget by the slack, once.
	admitted, byBacklog := 0, batch.Group(turn, isBacklogged)
	for _, lanes := range [][]*lane{byBacklog[false], byBacklog[true]} {
		n, err := a.serve(ctx, lanes, a.allot(lanes, destinations, slack-admitted))
		if err != nil {
			return 0, err
		}
		admitted += n
	}
	pause := a.pause(admitted, sum(processing))
	a.nextPoll = time.Now().Add(pause)
	return pause, nil
}

// serve admits the lanes' due rows, gives them credit for the rest of their room, and says how many rows it found.
func (a *admission) serve(ctx context.Context, lanes []*lane, room map[webhook.DestinationID]int) (int, error) {
	due, err := a.store.Due(ctx, room, a.patience())
	if err != nil {
		return 0, err
	}
	due, deferred, err := a.bearable(ctx, due)
	if err != nil {
		return 0, err
	}
	for rows := range slices.Chunk(due, store.Batch) {
		if err := a.admit(ctx, rows); err != nil {
			return 0, err
		}
	}
	found := batch.Group(due, func(c store.Candidate) webhook.DestinationID { return c.Destination })
	for _, l := range lanes {
		rows, spare := found[l.id], 0
		if room[l.id] > 0 {
			l.took(len(rows), room[l.id], slices.ContainsFunc(rows, func(c store.Candidate) bool { return c.Keyed }), time.Now())
		}
		if deferred[l.id] {
			l.awake, l.backlogged = true, true
		}
		if !l.limited {
			spare = room[l.id] - len(rows)
		}
		a.grantCredit(l.id, spare)
	}
	return len(due), nil
}

// awakeLanes puts those first that have only a few rows, and then those that were served longest ago.
func (a *admission) awakeLanes() []*lane {
	a.mu.Lock()
	for id, since := range a.hints {
		if a.lanes[id] == nil {
			a.lanes[id] = newLane(id, since)
		}
		a.lanes[id].awake = true
	}
	clear(a.hints)
	var awake []*lane
	for id, l := range a.lanes {
		if l.awake {
			awake = append(awake, l)
		} else if time.Since(l.served) > forgetAfter {
			delete(a.lanes, id)
			delete(a.credits, id)
		}
	}
	a.mu.Unlock()

	slices.SortFunc(awake, func(x, y *lane) int {
		switch {
		case x.backlogged == y.backlogged:
			return x.served.Compare(y.served)
		case x.backlogged:
			return 1
		default:
			return -1
		}
	})
	// However many lanes trickle, the backlogged ones keep a quarter of each pass.
	if first := slices.IndexFunc(awake, isBacklogged); first > mostLanes*3/4 {
		awake = slices.Concat(awake[:mostLanes*3/4], awake[first:], awake[mostLanes*3/4:first])
	}
	return awake
}

func isBacklogged(l *lane) bool { return l.backlogged }

// allot shares out what the consumers can take.
func (a *admission) allot(lanes []*lane, destinations store.Destinations, left int) map[webhook.DestinationID]int {
	// Receivers that hang may hold all of the budget, but cannot shut out another.
	jammed := time.Since(a.lastSlack) > longestPoll
	room := map[webhook.DestinationID]int{}
	for _, l := range lanes {
		d := destinations[l.id]
		if d.Held() || d.Down() {
			l.awake, l.backlogged, l.served = false, false, time.Now()
			continue
		}
		if left <= 0 && !jammed {
			continue
		}
		l.limited = d.Endpoint != nil && (d.Endpoint.MaxConcurrency > 0 || d.Endpoint.RateLimit > 0)
		n := min(l.room(d.Endpoint), left, mostOfOne)
		if l.processing == 0 && n < firstWindow {
			n = min(l.room(d.Endpoint), firstWindow)
		}
		if l.served = time.Now(); n > 0 {
			room[l.id], left = n, left-n
		} else {
			l.backlogged = true
		}
	}
	return room
}

// admit leases the rows to the broker. Those that SQL has changed are sorted afresh instead.
func (r *Relay) admit(ctx context.Context, due []store.Candidate) error {
	if changed := batch.Keep(due, wasChanged); len(changed) > 0 {
		defer r.rows.raise()
		if err := r.store.Unsort(ctx, batch.Map(changed, candidateID)); err != nil {
			return err
		}
		due = batch.Keep(due, func(c store.Candidate) bool { return !wasChanged(c) })
	}
	admitted, err := r.store.Admit(ctx, due, r.patience())
	if err != nil || len(admitted) == 0 {
		return err
	}
	telemetry.Admitted.Add(float64(len(admitted)))
	telemetry.Rescues.Add(float64(len(batch.Keep(admitted, func(c store.Candidate) bool { return c.InBroker }))))
	r.outbox <- admitted
	return nil
}

func wasChanged(c store.Candidate) bool {
	_, destination, _ := c.Resolve()
	return c.Edited || destination != c.Destination
}

// pause is the time until the next look for room. The more rows are on their way, the longer they keep consumers busy,
// and the larger and cheaper the next batch.
func (a *admission) pause(admitted, processing int) time.Duration {
	if admitted == 0 {
		a.poll = min(a.poll+a.poll/2+time.Millisecond, longestPoll)
	} else {
		a.poll = min(max(time.Duration(processing+admitted)*15*time.Microsecond, time.Millisecond), longestPoll/2)
	}
	return a.poll
}

func sum(counts map[webhook.DestinationID]int) (total int) {
	for _, n := range counts {
		total += n
	}
	return total
}
