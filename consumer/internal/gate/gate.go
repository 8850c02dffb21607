// Package gate shares one consumer's concurrency and memory among destinations.
//
// A job that finds no room waits in its destination's queue, and the queues take turns. It waits only briefly:
// the backlog belongs in the table, where any consumer can get it. So the caller evicts what has waited too long.
package gate

import (
	"slices"
	"sync"
	"time"

	"github.com/hookqueue/hookqueue/shared/broker"
	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

const (
	// mostWaiting is twice what admission sends ahead of the consumers, since one destination may fill only half.
	mostWaiting = 2 * broker.MostSentAhead
	// LongestWait is under the shortest lease, so that a consumer which was frozen sends nothing that it has lost.
	LongestWait = 2 * time.Second
	// LongestStall is the wait behind a destination that finishes nothing: longer than a usual answer takes.
	LongestStall = 500 * time.Millisecond
)

// Needs is what the gate must know of a job.
type Needs struct {
	Destination webhook.DestinationID
	Tenant      string
	Standing    webhook.Standing
	LargeBytes  int
	Since       time.Time // when it came to the gate
}

// Job is a request that wants to start. Its needs stay the same from Enter to Leave.
type Job interface{ Needs() Needs }

// Entry is what became of a job at the gate.
type Entry int

// The entries.
const (
	Starts Entry = iota
	Waits
	TurnedAway
)

// Gate is safe for concurrent use.
type Gate[J Job] struct {
	concurrency, perDestination int

	mu      sync.Mutex
	all     load
	tenants map[string]int // the requests that each has open; the installation's own are not counted
	waiting int
	queues  map[webhook.DestinationID]*queue[J]
	turns   []*queue[J] // those with waiting jobs, the next first
	crowded time.Time   // when a crowd of destinations was last moving
	closed  bool
}

type load struct{ requests, bytes int }

func (l *load) add(requests, bytes int) { l.requests, l.bytes = l.requests+requests, l.bytes+bytes }

// queue is one destination's open requests and waiting jobs.
type queue[J Job] struct {
	load
	id      webhook.DestinationID
	waiting []J
	moved   time.Time // when it was made, or its last request ended
}

// stalled is how long a job has waited in the queue without seeing a request end.
func (q *queue[J]) stalled(n Needs, now time.Time) time.Duration {
	return min(now.Sub(n.Since), now.Sub(q.moved))
}

// New makes a gate for so many requests at once, and so many of them to one destination.
func New[J Job](concurrency, perDestination int) *Gate[J] {
	return &Gate[J]{
		concurrency: concurrency, perDestination: perDestination, queues: map[webhook.DestinationID]*queue[J]{}, tenants: map[string]int{},
	}
}

// Enter brings a job to the gate. One that starts, now or later, must Leave.
func (g *Gate[J]) Enter(j J) Entry {
	g.mu.Lock()
	defer g.mu.Unlock()
	id := j.Needs().Destination
	if g.queues[id] == nil {
		g.queues[id] = &queue[J]{id: id, moved: time.Now()}
		g.noteCrowd()
	}
	q := g.queues[id]
	defer g.forgetIfIdle(q)
	switch {
	case g.closed:
		return TurnedAway
	case len(q.waiting) == 0 && g.take(q, j.Needs()):
		return Starts
	case g.waiting+len(q.waiting) >= mostWaiting: // Counting its own twice leaves room for the other destinations.
		return TurnedAway
	}
	if len(q.waiting) == 0 {
		g.turns = append(g.turns, q)
	}
	q.waiting = append(q.waiting, j)
	g.waiting++
	return Waits
}

// take starts a job, if it may start now.
func (g *Gate[J]) take(q *queue[J], n Needs) bool {
	hasMemory := store.HasRoom(n.LargeBytes, q.bytes, g.all.bytes, 1)
	if !hasMemory || !g.hasFreeRequest(q, n) || g.sharesConnection(q, n) {
		return false
	}
	g.count(q, n, 1)
	return true
}

// hasFreeRequest applies admission's rules again, since retries and offered rows come without passing a window.
func (g *Gate[J]) hasFreeRequest(q *queue[J], n Needs) bool {
	free := g.concurrency - g.all.requests - n.Standing.MustLeaveFree(g.concurrency)
	most := g.perDestination
	if n.Standing.InDoubt() {
		most = min(most, webhook.MostWhileInDoubt(q.requests, free))
	}
	own := max(q.requests, g.tenants[n.Tenant])
	return q.requests < most && free > webhook.MustLeaveToOthers(own, g.concurrency)
}

// count notes that a request has started, for 1, or ended, for -1.
func (g *Gate[J]) count(q *queue[J], n Needs, change int) {
	q.add(change, change*n.LargeBytes)
	g.all.add(change, change*n.LargeBytes)
	if n.Tenant != "" {
		g.tenants[n.Tenant] += change
	}
	if g.tenants[n.Tenant] == 0 {
		delete(g.tenants, n.Tenant)
	}
}

// Leave frees a job's room, and returns the waiting jobs that now start.
func (g *Gate[J]) Leave(j J) []J {
	g.mu.Lock()
	defer g.mu.Unlock()
	n := j.Needs()
	left := g.queues[n.Destination]
	g.count(left, n, -1)
	left.moved = time.Now()
	defer g.forgetIfIdle(left)
	return g.startWaiting()
}

// StartWaiting returns the jobs that start although none has left, because they have waited long enough for a connection.
func (g *Gate[J]) StartWaiting() []J {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.startWaiting()
}

func (g *Gate[J]) startWaiting() (starting []J) {
	for i := 0; i < len(g.turns); {
		q := g.turns[i]
		if !g.take(q, q.waiting[0].Needs()) {
			i++
			continue
		}
		starting = append(starting, g.pop(q, 1)...)
		g.turns = slices.Delete(g.turns, i, i+1)
		if len(q.waiting) > 0 {
			g.turns = append(g.turns, q)
		}
	}
	return starting
}

// EvictOverdue removes and returns the jobs that will not start soon.
func (g *Gate[J]) EvictOverdue(now time.Time) []J {
	return g.evict(func(q *queue[J], n Needs) bool {
		return now.Sub(n.Since) > LongestWait || q.stalled(n, now) > LongestStall
	})
}

// EvictFor removes and returns one destination's waiting jobs.
func (g *Gate[J]) EvictFor(id webhook.DestinationID) []J {
	return g.evict(func(q *queue[J], _ Needs) bool { return q.id == id })
}

// Close lets no more jobs in, and returns those that were waiting.
func (g *Gate[J]) Close() []J {
	g.mu.Lock()
	g.closed = true
	g.mu.Unlock()
	return g.evict(func(*queue[J], Needs) bool { return true })
}

// evict takes hopeless jobs from the front of each queue, where the oldest are.
func (g *Gate[J]) evict(hopeless func(*queue[J], Needs) bool) (evicted []J) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.turns = slices.DeleteFunc(g.turns, func(q *queue[J]) bool {
		n := 0
		for n < len(q.waiting) && hopeless(q, q.waiting[n].Needs()) {
			n++
		}
		evicted = append(evicted, g.pop(q, n)...)
		g.forgetIfIdle(q)
		return len(q.waiting) == 0
	})
	return evicted
}

// Count says how many requests are open, and how many jobs wait.
func (g *Gate[J]) Count() (open, waiting int) {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.all.requests, g.waiting
}

func (g *Gate[J]) pop(q *queue[J], n int) (jobs []J) {
	jobs, q.waiting = q.waiting[:n:n], q.waiting[n:]
	g.waiting -= n
	return jobs
}

func (g *Gate[J]) forgetIfIdle(q *queue[J]) {
	if q.requests == 0 && len(q.waiting) == 0 {
		delete(g.queues, q.id)
	}
}
