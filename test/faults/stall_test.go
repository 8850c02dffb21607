package faults

import (
	"os/exec"
	"slices"
	"sync"
	"time"
)

type span struct{ from, to time.Time }

// A stall is a time in which the machine starved its processes. To the engine that is a freeze like any other,
// and may repeat what is in flight. It is measured apart from the engine, which therefore cannot hide behind one.
var (
	stalls   []span
	stallsMu sync.Mutex
)

// watchForStalls times a sleep and a program that does nothing, which together take a tenth of a second.
func watchForStalls() {
	for {
		began := time.Now()
		time.Sleep(100 * time.Millisecond)
		if _ = exec.Command("true").Run(); time.Since(began) > 500*time.Millisecond {
			stallsMu.Lock()
			stalls = append(stalls, span{began, time.Now()})
			stallsMu.Unlock()
		}
	}
}

func stallsSoFar() []span {
	stallsMu.Lock()
	defer stallsMu.Unlock()
	return slices.Clone(stalls)
}

// stalled says whether the request was in flight during a stall.
func stalled(a arrival, stalls []span) bool {
	return anyBetween(a.began.Add(-margin), a.ended.Add(lease), stalls)
}

func anyBetween(from, to time.Time, spans []span) bool {
	return slices.ContainsFunc(spans, func(s span) bool { return s.to.After(from) && s.from.Before(to) })
}
