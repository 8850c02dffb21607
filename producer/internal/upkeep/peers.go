package upkeep

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/sirupsen/logrus"

	"github.com/hookqueue/hookqueue/producer/internal/admission"
	"github.com/hookqueue/hookqueue/shared/store"
)

const (
	// peersPause is rare, since only `doctor` and the log use a producer's heartbeat. A new consumer is looked at sooner.
	peersPause = 20 * time.Second
	// settleTime is longer than a consumer takes between subscribing and its first heartbeat.
	settleTime = 2 * time.Second
)

// Peers writes this producer's heartbeat, and tells the log when the processes do not belong together.
type Peers struct {
	Me         store.Process
	Store      *store.Store
	Log        logrus.FieldLogger
	QueueWatch *admission.QueueWatch

	foreignSince time.Time // since when the queue has had more consumers than this database
	reported     []string
}

// Pass logs each problem when it begins.
func (p *Peers) Pass(ctx context.Context) (time.Duration, error) {
	if err := p.Store.Heartbeat(ctx, p.Me, 2*peersPause); err != nil {
		p.foreignSince = time.Time{}
		return 0, err
	}
	processes, err := p.Store.Processes(ctx)
	if err != nil {
		return 0, err
	}
	pause, problems := peersPause, store.Disagreements(processes)
	subscribed, ours := p.QueueWatch.Consumers(), len(store.ConsumersAmong(processes))
	switch {
	case subscribed <= ours:
		p.foreignSince = time.Time{}
	case p.foreignSince.IsZero():
		p.foreignSince, pause = time.Now(), settleTime
	case time.Since(p.foreignSince) < settleTime:
		pause = settleTime
	default:
		problems = append(problems, fmt.Sprintf("the delivery queue has %d consumers, but %d work on this database; "+
			"if another installation uses this broker, give each its own HOOKQUEUE_QUEUE_PREFIX", subscribed, ours))
	}
	for _, problem := range problems {
		if !slices.Contains(p.reported, problem) {
			p.Log.WithField("problem", problem).Warn("processes do not agree")
		}
	}
	p.reported = problems
	return pause, nil
}
