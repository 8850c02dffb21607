package relay

import (
	"time"

	"github.com/hookqueue/hookqueue/shared/webhook"
)

const (
	firstWindow = 8
	quickGrowth = 64 // the window doubles with each round up to here, and then grows by half
	// warmTime keeps a lane with ordering keys awake between one row's end and the next one's turn.
	warmTime = 100 * time.Millisecond
	// rateHorizon is how much of an endpoint's rate limit is admitted ahead.
	rateHorizon = 200 * time.Millisecond
)

// lane is what one producer knows of one destination.
type lane struct {
	id         webhook.DestinationID
	awake      bool    // it may have due rows
	backlogged bool    // it had at least as many as it had room for
	pressed    bool    // it spent most of its credit
	limited    bool    // its endpoint has limits, so it gets no credit
	window     float64 // how many of its rows may be processing, in the whole cluster
	processing int     // after the last pass
	setbacks   int64   // the destination's count at the last pass; negative before the first
	owed       int     // setbacks whose rows were still processing then, since a setback is written first
	served     time.Time
	warmUntil  time.Time
}

func newLane(id webhook.DestinationID, since time.Time) *lane {
	return &lane{id: id, setbacks: -1, served: since}
}

// startingWindow is wider beside a flood, in whose batches every row takes longer to be recorded.
func startingWindow(processing map[webhook.DestinationID]int) int {
	window := firstWindow
	for _, rows := range processing {
		window = max(window, min(rows/8, quickGrowth))
	}
	return window
}

// adapt grows the window with the rows that have ended well since the last pass, and shrinks it with each setback.
// It grows only while it is what holds the lane back, so that a quiet day does not open it wide.
func (l *lane) adapt(processing int, setbacks int64, first, share int) {
	fresh := 0
	if l.setbacks >= 0 {
		fresh = int(min(max(setbacks-l.setbacks, 0), mostAdmitted))
	} else {
		l.window = float64(first + processing) // They may be a dead process's, and would shut the lane for a whole lease.
	}
	well := l.processing - processing - fresh - l.owed
	l.owed = min(max(-well, 0), l.owed+fresh, processing)
	if well > 0 && (l.backlogged || l.pressed) {
		if l.window < quickGrowth {
			l.window += float64(well)
		} else {
			l.window += float64(well) / 2
		}
	}
	for range fresh {
		l.window -= min(l.window/8, 2)
	}
	l.window = min(max(l.window, 1), float64(share))
	l.processing, l.setbacks = processing, setbacks
}

// room is how many more rows may go. The claim enforces an endpoint's limits; this only spares it most hand-backs.
func (l *lane) room(e *webhook.Endpoint) int {
	room := int(l.window) - l.processing
	if e != nil && e.MaxConcurrency > 0 {
		room = min(room, e.MaxConcurrency-l.processing)
	}
	if e != nil && e.RateLimit > 0 {
		if e.Booked > rateHorizon {
			return 0
		}
		room = min(room, max(int(e.RateLimit*rateHorizon.Seconds()), 1))
	}
	return max(room, 0)
}

// took notes what a pass found for the room that it had.
func (l *lane) took(found, room int, keyed bool, now time.Time) {
	l.processing += found
	l.backlogged = found == room
	if keyed || l.processing > 0 && now.Before(l.warmUntil) {
		l.warmUntil = now.Add(warmTime)
	}
	l.awake = l.backlogged || now.Before(l.warmUntil)
}
