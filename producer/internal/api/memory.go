package api

import (
	"context"
	"net/http"
	"slices"
	"sync"
	"time"
)

const (
	// sharedBytes lets one full batch arrive while the lead is stored.
	sharedBytes = largestBatch
	// patience is how long one piece may take while others wait, and so about how long a stalled upload can delay them.
	// It outlasts a lost packet, which TCP sends again after 200 ms and then after 400 ms more.
	patience = time.Second
)

var (
	errNoRoom  = newProblem(http.StatusServiceUnavailable, "", "Too many large requests are in progress; send this one again shortly.")
	errTooSlow = newProblem(http.StatusRequestTimeout, "", "The body arrived too slowly while other large requests waited; send it again.")
)

// bodyMemory is the memory for large bodies. It holds at most sharedBytes, and one body more.
//
// An upload takes memory a piece at a time, so one that stalls at its start holds next to nothing.
// One that stalls or trickles later is cut off as soon as another has to wait.
//
// Uploads that each hold a part could fill the memory and wait for each other for ever.
// So one of them, the lead, is not counted and never waits.
type bodyMemory struct {
	mu        sync.Mutex
	uploads   []*upload // oldest first
	lead      *upload
	newestLed bool
}

// upload is one large body that is arriving.
type upload struct {
	interrupt func() // makes a blocked read of the body return
	granted   chan struct{}
	held      int
	wanted    int       // zero unless it waits for memory
	due       time.Time // zero unless a piece is arriving
	cutOff    bool
}

func (m *bodyMemory) enter(interrupt func()) *upload {
	u := &upload{interrupt: interrupt, granted: make(chan struct{}, 1)}
	m.change(func() { m.uploads = append(m.uploads, u) })
	return u
}

func (m *bodyMemory) leave(u *upload) {
	m.change(func() {
		m.uploads = slices.DeleteFunc(m.uploads, func(other *upload) bool { return other == u })
		if m.lead == u {
			m.lead = nil
		}
	})
}

// receive waits until there is room for a piece of that size, and then has read fetch it from the client.
func (m *bodyMemory) receive(ctx context.Context, u *upload, size int, read func() error) error {
	ctx, cancel := context.WithTimeout(ctx, usualTime)
	defer cancel()
	m.change(func() { u.wanted = size })
	select {
	case <-u.granted:
	case <-ctx.Done():
		return errNoRoom
	}

	m.change(func() { u.due = time.Now().Add(patience) })
	overdue := time.AfterFunc(patience, m.review)
	err := read()
	overdue.Stop()
	m.change(func() {
		u.due = time.Time{}
		if u.cutOff {
			err = errTooSlow
		}
	})
	return err
}

// review acts on the state as it is, for when only time has passed.
func (m *bodyMemory) review() { m.change(func() {}) }

// change makes a change under the lock, and then acts on the new state.
func (m *bodyMemory) change(apply func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	apply()
	waiting := m.grant()
	if len(waiting) > 0 && m.lead == nil {
		m.chooseLead(waiting)
		waiting = m.grant()
	}
	if len(waiting) > 0 {
		m.cutOffOverdue()
	}
}

// grant gives memory to those for whom there is enough, and returns the rest.
func (m *bodyMemory) grant() (waiting []*upload) {
	free := sharedBytes
	for _, u := range m.uploads {
		if u != m.lead {
			free -= u.held
		}
	}
	for _, u := range m.uploads {
		if u.wanted == 0 {
			continue
		}
		if u != m.lead {
			if u.wanted > free {
				waiting = append(waiting, u)
				continue
			}
			free -= u.wanted
		}
		u.held, u.wanted = u.held+u.wanted, 0
		u.granted <- struct{}{}
	}
	return waiting
}

// chooseLead takes the oldest and the newest in turn. With only the oldest, a newcomer would wait for a whole line
// of uploads to stall one after the other. With only the newest, steady traffic would starve the oldest.
func (m *bodyMemory) chooseLead(waiting []*upload) {
	m.lead = waiting[len(waiting)-1]
	if m.newestLed {
		m.lead = waiting[0]
	}
	m.newestLed = !m.newestLed
}

func (m *bodyMemory) cutOffOverdue() {
	now := time.Now()
	for _, u := range m.uploads {
		if !u.cutOff && !u.due.IsZero() && !now.Before(u.due) {
			u.cutOff = true
			u.interrupt()
		}
	}
}
