package script

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
)

// How many children each kind of call may hold at once. Each kind leaves some to the others.
const (
	maxChildren = 4 // all calls
	maxSlow     = 2 // those that need more than quickBudget
	maxStuck    = 1 // those of scripts that passed a limit last time; so loops burn one core at most
	maxOfTenant = 3 // those of one tenant; more than maxSlow, so that its slow scripts leave a child to its quick ones
	maxEach     = 2 // those of one script: one runs while the parent reads the other's result
)

const (
	// quickBudget is several hundred times what a usual script needs, so that a busy machine seldom makes one look slow.
	quickBudget = 100 * time.Millisecond
	// maxWait outlasts one call that is killed, and stays under the 2 s by which a script may delay another.
	maxWait = 1500 * time.Millisecond
)

var errAgain = errors.New("the call must run again, with the whole time limit")

// Pool shares the children among scripts. It is safe for concurrent use.
type Pool struct {
	children *children
	records  *records

	forAll, forSlow, forStuck *semaphore.Weighted
	forTenant                 sync.Map // a *semaphore.Weighted for each tenant that has run a script
}

// NewPool starts no child.
func NewPool() *Pool {
	return &Pool{
		children: newChildren(),
		records:  newRecords(),
		forAll:   semaphore.NewWeighted(maxChildren),
		forSlow:  semaphore.NewWeighted(maxSlow),
		forStuck: semaphore.NewWeighted(maxStuck),
	}
}

// Close ends the children, and waits for that.
func (p *Pool) Close() { p.children.close() }

// Run calls the script's handler. Without a webhook it only loads the script. With an error, the result has only its Console.
func (p *Pool) Run(ctx context.Context, s Script, w *Webhook) (Result, error) {
	if len(s.Source) > MaxSource {
		return Result{}, &Error{Message: fmt.Sprintf("the script is over %d KiB; shorten it", MaxSource>>10)}
	}
	record := p.records.open(s)
	defer p.records.release(record)

	queue := queue{giveUp: time.Now().Add(maxWait)}
	defer queue.leave()
	if err := queue.enter(ctx, record.turns); err != nil {
		return Result{}, err
	}

	c := call{Script: s, Webhook: w}
	result, err := p.try(ctx, c, record, record.pace(), queue.giveUp)
	if errors.Is(err, errAgain) {
		return p.try(ctx, c, record, max(slow, record.pace()), queue.giveUp)
	}
	return result, err
}

// try runs the call once, among those of the given pace, and records how the script behaved.
func (p *Pool) try(ctx context.Context, c call, record *record, as pace, giveUp time.Time) (Result, error) {
	c.Budget = timeLimit
	if as == quick {
		c.Budget = quickBudget
	}
	queue := queue{giveUp: giveUp}
	defer queue.leave()
	if err := queue.enter(ctx, p.gates(as, c.Script.Tenant)...); err != nil {
		return Result{}, err
	}
	if as == quick && record.pace() != quick {
		return Result{}, errAgain // Another of its calls ran long while this one waited.
	}

	got, took, err := p.children.run(ctx, c)
	switch {
	case err != nil:
		return Result{}, err
	case as == quick && (got.Passed == ofTime || got.Passed == ofProcess):
		record.setPace(slow)
		return Result{}, errAgain
	case got.Passed != noLimit:
		record.setPace(stuck)
	case took > quickBudget:
		record.setPace(slow)
	default:
		record.setPace(quick)
	}
	if got.Fault != nil {
		return Result{Console: got.Result.Console}, got.Fault
	}
	return got.Result, nil
}

// gates are the semaphores that a call must hold, in order.
func (p *Pool) gates(as pace, tenant string) (gates []*semaphore.Weighted) {
	if as == stuck {
		gates = append(gates, p.forStuck)
	}
	if as != quick {
		gates = append(gates, p.forSlow)
	}
	if tenant != "" {
		own, _ := p.forTenant.LoadOrStore(tenant, semaphore.NewWeighted(maxOfTenant))
		gates = append(gates, own.(*semaphore.Weighted))
	}
	return append(gates, p.forAll)
}
