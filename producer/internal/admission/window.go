package admission

import (
	"time"

	"github.com/hookqueue/hookqueue/shared/webhook"
)

const (
	// firstWindow is about what a browser opens to one host, so any receiver can bear it.
	firstWindow = 8
	// quickGrowth is the default of HOOKQUEUE_DESTINATION_CONCURRENCY. Up to it a window doubles with each round.
	// Beyond it more rows only wait in a consumer, so the window grows by half.
	quickGrowth = 64
	// setbackCost is what a setback takes from a window. Every row that ends adds one, so the net loss is two rows,
	// and a window shrinks once a third of the requests fail. Halving it instead would hold it near 8 when one in twelve fails.
	setbackCost = 3
	// roomLasts is how long room may be reserved without a new look: how late a pause or an outage is noticed here.
	roomLasts = time.Second
	// watchFor covers the time between the end of a row and the advance of its ordering key, on a busy database.
	watchFor = 250 * time.Millisecond
)

// window is what one producer knows of one destination.
type window struct {
	id      webhook.DestinationID
	noticed time.Time

	// The plan sets these at each look.
	looked   time.Time
	size     int // zero before the first look
	setbacks int64
	tenant   string
	standing webhook.Standing
	held     bool // paused, disabled or down
	used     int  // the rows that were processing, and those that have taken room since
	room     int

	full       bool      // most of it has been used since it last changed
	woken      bool      // somebody said that it has due rows
	backlogged bool      // it had more due rows than room
	watchUntil time.Time // it has ordering keys, so each row that ends may let another out
}

func newWindow(id webhook.DestinationID, now time.Time) *window {
	return &window{id: id, noticed: now, looked: now, standing: webhook.Untried}
}

// needsLook reports that the destination may have due rows.
func (w window) needsLook() bool { return w.woken || w.backlogged || !w.watchUntil.IsZero() }

// isUrgent holds for new rows. More rows behind a backlog are no reason to look early.
func (w window) isUrgent() bool { return w.woken && !w.backlogged }

// sizes are what a window starts at, and what it may grow to.
type sizes struct{ first, largest int }

// resized is the window after a look that found so many rows processing, and this count of setbacks.
func (w window) resized(processing int, setbacks int64, allowed sizes) window {
	ended, fresh := max(w.used-processing, 0), int(max(setbacks-w.setbacks, 0))
	gain := ended - setbackCost*fresh
	// Room may have gone to rows that were never inserted, so fewer rows prove nothing until the destination has answered.
	grows := gain > 0 && w.full && w.standing == webhook.Responsive
	switch {
	case w.size == 0:
		// Rows that are already processing may be a dead process's, and would shut the window for a whole lease.
		w.size = max(firstWindow+processing, allowed.first)
	case gain < 0, grows && w.size < quickGrowth:
		w.size, w.full = w.size+gain, false
	case grows:
		w.size, w.full = w.size+(gain+1)/2, false
	}
	w.size = min(max(w.size, 1), allowed.largest)
	w.used, w.setbacks = processing, setbacks
	return w
}

// take uses up to n of the room, and says how much.
func (w *window) take(n int) int {
	n = min(n, w.room)
	w.use(n)
	return n
}

func (w *window) use(n int) {
	w.room, w.used = max(w.room-n, 0), w.used+n
	w.full = w.full || n > 0 && 2*w.used > w.size
}

// reserve is take for rows that are not in the table yet. It asks for a new look before the room runs out.
func (w *window) reserve(n int, now time.Time) int {
	age := now.Sub(w.looked)
	if w.backlogged || age > roomLasts {
		return 0
	}
	n = w.take(n)
	runsOut := w.full || w.room < firstWindow/2 || age > roomLasts/2
	w.woken = w.woken || n > 0 && runsOut
	return n
}

// served notes what a pass found: whether due rows are left, and whether any had an ordering key.
func (w *window) served(left, keyed bool, now time.Time) {
	w.backlogged = left && !w.held
	watching := !w.watchUntil.IsZero()
	switch {
	case keyed, watching && w.used > 0:
		w.watchUntil = now.Add(watchFor)
	case now.After(w.watchUntil):
		w.watchUntil = time.Time{}
	}
}
