package worker

import (
	"context"
	"sync"
	"time"

	"github.com/hookqueue/hookqueue/consumer/internal/gate"
	"github.com/hookqueue/hookqueue/shared/loop"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

// dispatcher takes jobs through the gate and their attempt, and passes each on with its move.
type dispatcher struct {
	gate      *gate.Gate[*job]
	deliverer *deliverer
	results   chan<- *job

	waiting  loop.Signal    // a job has had to wait at the gate
	underway sync.WaitGroup // of the jobs that have not been passed on
}

func newDispatcher(g *gate.Gate[*job], c *deliverer, results chan<- *job) *dispatcher {
	return &dispatcher{gate: g, deliverer: c, results: results, waiting: loop.NewSignal()}
}

func (d *dispatcher) dispatch(jobs []*job) {
	d.underway.Add(len(jobs))
	for _, j := range jobs {
		switch {
		case j.move != send:
			d.passOn(j)
		case j.since.IsZero():
			j.since = time.Now()
			d.enter(j)
		default:
			time.AfterFunc(time.Until(j.since), func() { d.enter(j) })
		}
	}
}

func (d *dispatcher) enter(j *job) {
	switch d.gate.Enter(j) {
	case gate.Starts:
		go d.work(j)
	case gate.Waits:
		d.waiting.Raise()
	case gate.TurnedAway:
		d.turnAway(j)
	}
}

// work sends a job, and then whichever takes its place at the gate.
func (d *dispatcher) work(j *job) {
	for {
		j.move = d.deliverer.deliver(j)
		next := d.gate.Leave(j)
		d.passOn(j)
		if len(next) == 0 {
			return
		}
		for _, other := range next[1:] {
			go d.work(other)
		}
		j = next[0]
	}
}

// reviewWaiting starts the jobs that have waited long enough for a connection, and hands back those that cannot be
// sent soon. When ctx ends, it hands back all that wait.
func (d *dispatcher) reviewWaiting(ctx context.Context) error {
	defer func() { d.turnAway(d.gate.Close()...) }()
	return loop.Every(ctx, d.waiting, gate.LongestStall/2, func() (more bool, err error) {
		for _, j := range d.gate.StartWaiting() {
			go d.work(j)
		}
		d.turnAway(d.gate.EvictOverdue(time.Now())...)
		_, waiting := d.gate.Count()
		return waiting > 0, nil
	})
}

// evict hands back the waiting jobs of a destination that is down or disabled.
// It does not wait, since the recorder, which calls it, is also who takes them.
func (d *dispatcher) evict(id webhook.DestinationID) { go d.turnAway(d.gate.EvictFor(id)...) }

func (d *dispatcher) turnAway(jobs ...*job) {
	for _, j := range jobs {
		j.move, j.crowded = handBack, true
		d.passOn(j)
	}
}

func (d *dispatcher) passOn(j *job) {
	j.body = nil
	d.results <- j
	d.underway.Done()
}

// wait returns once every job has been passed on. No more may be dispatched.
func (d *dispatcher) wait() {
	d.underway.Wait()
	d.deliverer.close()
}
