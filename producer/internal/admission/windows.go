package admission

import (
	"maps"
	"sync"
	"time"

	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

// forgetAfter is how long an unused window is kept. What a receiver could bear longer ago says little.
const forgetAfter = time.Minute

// windows holds all the room that this producer has to give. Admission and those who publish use it at the same time.
type windows struct {
	mu  sync.Mutex
	all map[webhook.DestinationID]*window
}

// change applies f to a destination's window, and reports whether that now needs a look at once.
func (ws *windows) change(id webhook.DestinationID, f func(*window)) (urgent bool) {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	if ws.all[id] == nil {
		ws.all[id] = newWindow(id, time.Now())
	}
	f(ws.all[id])
	return ws.all[id].isUrgent()
}

// pending says whether any window needs a look, and whether any needs it at once.
func (ws *windows) pending() (some, urgent bool) {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	for _, w := range ws.all {
		some, urgent = some || w.needsLook(), urgent || w.isUrgent()
	}
	return some, urgent
}

// beginTurn starts a snapshot with copies of the windows whose turn it is.
func (ws *windows) beginTurn(processing store.Counts, now time.Time) snapshot {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	maps.DeleteFunc(ws.all, func(id webhook.DestinationID, w *window) bool {
		return !w.needsLook() && processing[id] == 0 && now.Sub(w.looked) > forgetAfter
	})
	s := snapshot{processing: processing}
	var waiting []window
	for id, w := range ws.all {
		if w.standing.InDoubt() {
			s.doubtfulProcessing.add(w.tenant, processing[id])
		}
		if !w.needsLook() {
			continue
		}
		waiting = append(waiting, *w)
		if w.backlogged {
			s.backlogs++
		}
		if w.standing.InDoubt() && !w.held {
			s.doubtfulWindows++
		}
	}
	s.turn = chooseTurn(waiting, processing)
	for _, w := range s.turn {
		ws.all[w.id].woken = false // Whoever wakes it from now on may have rows that this pass will miss.
	}
	return s
}

// apply puts the planned windows in the place of those that were copied for the turn.
// Room that was reserved in between counts against the new room.
func (ws *windows) apply(turn, planned []window) {
	for i, next := range planned {
		ws.change(next.id, func(w *window) {
			next.woken, next.watchUntil = w.woken, w.watchUntil
			next.use(w.used - turn[i].used)
			*w = next
		})
	}
}
