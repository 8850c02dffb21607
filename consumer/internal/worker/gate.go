package worker

import (
	"slices"
	"sync"
	"time"

	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

const (
	mostWaiting    = 3072
	longestWait    = 2 * time.Second        // shorter than any lease, so that a consumer which was frozen sends nothing that it has lost
	longestStall   = 500 * time.Millisecond // behind a destination that finishes nothing
	manyLanes      = 16
	jobsToDial     = 48
	patienceToDial = 200 * time.Millisecond
)

// gate shares a consumer's concurrency and memory among destinations.
type gate struct {
	concurrency, perDestination int

	mu      sync.Mutex
	all     load
	waiting int
	lanes   map[webhook.DestinationID]*lane
	turns   []*lane   // those with waiting jobs, the next first
	manyAt  time.Time // when many lanes were last on the move
	closed  bool
}

type load struct{ requests, bytes int }

type lane struct {
	load
	id       webhook.DestinationID
	waiting  []*job
	opened   time.Time
	finished time.Time // its last request
}

func newGate(concurrency, perDestination int) *gate {
	return &gate{concurrency: concurrency, perDestination: perDestination, lanes: map[webhook.DestinationID]*lane{}}
}

// enter says whether a job starts now, or waits. If neither, there is no room for it.
func (g *gate) enter(j *job) (starts, waits bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	l := g.lanes[j.Destination]
	if l == nil {
		l = &lane{id: j.Destination, opened: time.Now()}
		if g.lanes[l.id] = l; g.manyMove() {
			g.manyAt = time.Now()
		}
	}
	switch {
	case g.closed:
	case len(l.waiting) == 0 && g.take(l, j):
		return true, false
	case g.waiting+len(l.waiting) < mostWaiting: // Counting its own twice leaves room for the other lanes.
		if len(l.waiting) == 0 {
			g.turns = append(g.turns, l)
		}
		l.waiting = append(l.waiting, j)
		g.waiting++
		return false, true
	}
	g.forgetIfIdle(l)
	return false, false
}

// manyMove does not count the lanes that hang.
func (g *gate) manyMove() bool {
	moving, lately := 0, time.Now().Add(-time.Second)
	for _, l := range g.lanes {
		if l.opened.After(lately) || l.finished.After(lately) {
			if moving++; moving > manyLanes {
				return true
			}
		}
	}
	return false
}

// take gives a job room if there is some. The more a destination has in flight, the more it must leave free for others.
func (g *gate) take(l *lane, j *job) bool {
	free, reserve := g.concurrency-g.all.requests, min(l.requests, (g.concurrency+7)/8)
	bytes := j.bulk()
	if l.requests >= g.perDestination || free <= reserve || g.canShareConnection(l, j) || !store.HasRoom(bytes, l.bytes, g.all.bytes, 1) {
		return false
	}
	l.add(1, bytes)
	g.all.add(1, bytes)
	return true
}

// canShareConnection has a job follow its destination's open requests for a moment, when many destinations are busy.
// No pool keeps several connections to each of those, and a new one costs more than the request.
func (g *gate) canShareConnection(l *lane, j *job) bool {
	return time.Since(g.manyAt) < time.Second && len(l.waiting) < jobsToDial*l.requests &&
		time.Since(j.since) < longestStall && min(time.Since(j.since), time.Since(l.finished)) < patienceToDial
}

func (l *load) add(requests, bytes int) { l.requests, l.bytes = l.requests+requests, l.bytes+bytes }

// leave frees a job's room, and returns the waiting jobs that now start.
func (g *gate) leave(j *job) []*job {
	g.mu.Lock()
	defer g.mu.Unlock()
	left := g.lanes[j.Destination]
	left.add(-1, -j.bulk())
	g.all.add(-1, -j.bulk())
	left.finished = time.Now()
	defer g.forgetIfIdle(left)
	return g.startWaiting()
}

// tick returns the waiting jobs that time alone has let start.
func (g *gate) tick() []*job {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.startWaiting()
}

func (g *gate) startWaiting() (starting []*job) {
	for i := 0; i < len(g.turns); {
		l := g.turns[i]
		if !g.take(l, l.waiting[0]) {
			i++
			continue
		}
		starting = append(starting, g.pop(l, 1)...)
		if g.turns = slices.Delete(g.turns, i, i+1); len(l.waiting) > 0 {
			g.turns = append(g.turns, l)
		}
	}
	return starting
}

// evict removes and returns the waiting jobs that are hopeless, which the oldest of a lane are first.
func (g *gate) evict(hopeless func(*lane, *job) bool) (evicted []*job) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.turns = slices.DeleteFunc(g.turns, func(l *lane) bool {
		n := 0
		for n < len(l.waiting) && hopeless(l, l.waiting[n]) {
			n++
		}
		evicted = append(evicted, g.pop(l, n)...)
		g.forgetIfIdle(l)
		return len(l.waiting) == 0
	})
	return evicted
}

func (g *gate) evictOverdue(now time.Time) []*job {
	return g.evict(func(l *lane, j *job) bool {
		waited := now.Sub(j.since)
		return waited > longestWait || min(waited, now.Sub(l.finished)) > longestStall
	})
}

func (g *gate) evictFor(id webhook.DestinationID) []*job {
	return g.evict(func(l *lane, _ *job) bool { return l.id == id })
}

// close lets no more jobs in, and returns those that were waiting.
func (g *gate) close() []*job {
	g.mu.Lock()
	g.closed = true
	g.mu.Unlock()
	return g.evict(func(*lane, *job) bool { return true })
}

func (g *gate) hasWaiting() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.waiting > 0
}

func (g *gate) inFlight() int {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.all.requests
}

func (g *gate) pop(l *lane, n int) (jobs []*job) {
	jobs, l.waiting = l.waiting[:n:n], l.waiting[n:]
	g.waiting -= n
	return jobs
}

func (g *gate) forgetIfIdle(l *lane) {
	if l.requests == 0 && len(l.waiting) == 0 {
		delete(g.lanes, l.id)
	}
}
