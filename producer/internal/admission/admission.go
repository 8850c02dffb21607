package admission

import (
	"context"
	"slices"
	"time"

	"github.com/hookqueue/hookqueue/shared/batch"
	"github.com/hookqueue/hookqueue/shared/loop"
	"github.com/hookqueue/hookqueue/shared/retry"
	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

// The pause between two looks at a backlog.
const (
	shortestPause = time.Millisecond
	// longestPause is what a row with an ordering key may lose after a slow one before it. A look costs about a millisecond.
	longestPause = 50 * time.Millisecond
	// pausePerRow is a tenth of the least time that a consumer takes for a row. So the rows on their way keep
	// consumers busy through the pause, and the next batch is larger and cheaper.
	pausePerRow = 15 * time.Microsecond
)

// Admission serves the destinations in turn, each up to its window.
type Admission struct {
	Woken loop.Signal

	policy    retry.Policy
	store     *store.Store
	fleet     *Fleet
	publisher *Publisher
	windows   windows

	pause     time.Duration
	lastSlack time.Time
}

// New makes an Admission, and has the store wake it.
func New(policy retry.Policy, st *store.Store, fleet *Fleet, publisher *Publisher) *Admission {
	a := &Admission{Woken: loop.NewSignal(), policy: policy, store: st, fleet: fleet, publisher: publisher}
	a.windows.all = map[webhook.DestinationID]*window{}
	st.OnDue(a.Wake)
	return a
}

func (a *Admission) change(id webhook.DestinationID, f func(*window)) {
	if a.windows.change(id, f) {
		a.Woken.Raise()
	}
}

// Introduce says whose a bare URL's destination is. The table knows that only once an attempt has ended.
func (a *Admission) Introduce(id webhook.DestinationID, tenant string) {
	if tenant != "" && !id.IsEndpoint() {
		a.change(id, func(w *window) { w.tenant = tenant })
	}
}

// Wake says that destinations may have due rows.
func (a *Admission) Wake(destinations ...webhook.DestinationID) {
	for _, id := range destinations {
		a.change(id, func(w *window) { w.woken = true })
	}
}

// Watch says that a destination has parked rows. A consumer will let them out, and cannot tell a producer.
func (a *Admission) Watch(id webhook.DestinationID) {
	a.change(id, func(w *window) {
		w.woken = w.woken || w.watchUntil.IsZero()
		w.watchUntil = time.Now().Add(watchFor)
	})
}

// Reserve gives room for up to n rows that are about to be inserted, and says for how many.
// The caller inserts them admitted, and gives them to the Publisher.
func (a *Admission) Reserve(id webhook.DestinationID, n int) (reserved int) {
	if a.publisher.Up() {
		a.change(id, func(w *window) { reserved = w.reserve(n, time.Now()) })
	}
	return reserved
}

// Pass looks at the destinations whose turn it is, and admits their due rows.
func (a *Admission) Pass(ctx context.Context) (time.Duration, error) {
	if some, _ := a.windows.pending(); !some {
		return loop.UntilWoken, nil
	}
	if !a.publisher.Up() {
		return longestPause, nil
	}
	// The counts are read before the setbacks, which consumers write first. So a row that ended badly is never taken for a success.
	processing, err := a.fleet.Processing(ctx)
	if err != nil {
		return 0, err
	}
	s := a.windows.beginTurn(processing, time.Now())
	admitted, err := a.serveTurn(ctx, s)
	if err != nil {
		a.Wake(batch.Map(s.turn, windowID)...)
		return 0, err
	}
	a.pause = nextPause(a.pause, admitted, processing.Total())
	if _, urgent := a.windows.pending(); urgent {
		return 0, nil
	}
	return a.pause, nil
}

func (a *Admission) serveTurn(ctx context.Context, s snapshot) (admitted int, err error) {
	if s.destinations, err = a.store.Destinations(ctx, batch.Map(s.turn, windowID)); err != nil {
		return 0, err
	}
	s.policy, s.capacity = a.policy, a.fleet.capacity()
	if s.slack() > 0 {
		a.lastSlack = time.Now()
	}
	s.lastSlack = a.lastSlack
	planned := plan(s, time.Now())
	a.windows.apply(s.turn, planned)

	// Destinations with a few rows go by themselves, so that they do not wait for a backlog's batch.
	byBacklog := batch.Group(planned, func(w window) bool { return w.backlogged })
	for _, group := range [][]window{byBacklog[false], byBacklog[true]} {
		n, err := a.serve(ctx, group)
		if err != nil {
			return 0, err
		}
		admitted += n
	}
	return admitted, nil
}

func (a *Admission) serve(ctx context.Context, group []window) (int, error) {
	room := store.Counts{}
	for _, w := range group {
		if w.room > 0 {
			room[w.id] = w.room
		}
	}
	due, err := a.store.Due(ctx, room, a.publisher.ClaimTimeout())
	if err != nil {
		return 0, err
	}
	inMemory, err := a.keepWithinMemory(ctx, due)
	if err != nil {
		return 0, err
	}
	var going []store.Candidate
	found, fitting := batch.Group(due, rowDestination), batch.Group(inMemory, rowDestination)
	for _, planned := range group {
		id := planned.id
		a.windows.change(id, func(w *window) {
			taken := w.take(len(fitting[id]))
			going = append(going, fitting[id][:taken]...)
			// With no room, nothing was read, so the rows that woke it are still there.
			mayHaveMore := len(found[id]) == planned.room || taken < len(found[id])
			w.served(mayHaveMore, slices.ContainsFunc(found[id], func(c store.Candidate) bool { return c.Keyed }), time.Now())
		})
	}
	return len(going), a.publisher.Admit(ctx, going)
}

func (a *Admission) keepWithinMemory(ctx context.Context, due []store.Candidate) ([]store.Candidate, error) {
	if !slices.ContainsFunc(due, isLarge) {
		return due, nil
	}
	processing, err := a.store.ProcessingLargeBytes(ctx, a.fleet.setAside())
	return withinMemory(due, processing, max(a.fleet.consumers(), 1)), err
}

// nextPause backs off while nothing can be admitted.
func nextPause(last time.Duration, admitted, processing int) time.Duration {
	next := time.Duration(processing+admitted) * pausePerRow
	if admitted == 0 {
		next = last + last/2 + shortestPause
	}
	return min(max(next, shortestPause), longestPause)
}

func windowID(w window) webhook.DestinationID                { return w.id }
func rowDestination(c store.Candidate) webhook.DestinationID { return c.Destination }
