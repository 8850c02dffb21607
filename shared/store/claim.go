package store

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/hookqueue/hookqueue/shared/webhook"
)

// Claim is a row that one consumer holds.
type Claim struct {
	webhook.Route
	ID          int64
	Holder      int64
	Nonce       int64
	Destination webhook.DestinationID
	Attempts    int
	Headers     string
	EventType   string
	Keyed       bool
	Early       bool   // its backoff was cut short
	Body        []byte // nil if it is large
	Size        int
}

// Claim takes the rows whose ticket is among those given, and returns them.
// Calling it again with the same fence, after an error that left the outcome unknown, gives the same rows.
func (s *Store) Claim(ctx context.Context, ids, tickets []int64, fence int64) ([]Claim, error) {
	claimed, err := s.move(ctx, ids, "status = 'processing', in_broker = 0, holder = ? + id, lease_until = "+fromNow(s.cfg.Lease),
		"ticket IN "+list(tickets)+" AND holder IN (0, ? + id) AND "+isUnedited+
			" AND (status = 'processing' AND lease_until <> 0 OR status = 'pending' AND in_broker = 1)", fence, fence)
	if err != nil || claimed == 0 {
		return nil, err
	}
	claims, err := collect(ctx, s, s.reader, func(c *Claim) []any {
		return routeFields(&c.Route, &c.ID, &c.Holder, &c.Nonce, &c.Destination, &c.Attempts, &c.Headers, &c.EventType, &c.Keyed, &c.Early, &c.Body)
	}, "SELECT "+routeColumns+", id, holder, nonce, destination, "+attemptsSoFar+", COALESCE(headers, ''), COALESCE(event_type, ''), "+
		isKeyed+", resume_at > {ms}, "+s.payloadStart()+" FROM {queue} {by_id} WHERE "+s.among(ids)+" AND holder = ? + id", fence)
	if err != nil {
		return nil, err
	}
	return claims, s.measure(ctx, claims)
}

// measure sets each claim's size, and drops the start of a large payload.
func (s *Store) measure(ctx context.Context, claims []Claim) error {
	large := map[int64]*Claim{}
	for i := range claims {
		c := &claims[i]
		if c.Size = len(c.Body); c.Size > SmallPayload {
			c.Body, large[c.ID] = nil, c
		}
	}
	if len(large) == 0 {
		return nil
	}
	sizes, err := collect(ctx, s, s.reader, sizedFields,
		"SELECT id, COALESCE(LENGTH("+s.exactPayload()+"), 0) FROM {queue} {by_id} WHERE id IN "+list(slices.Collect(maps.Keys(large))))
	for _, row := range sizes {
		large[row.id].Size = row.size
	}
	return err
}

// payloadStart is the SQL for all of a small payload, and for one byte too many of a large one.
func (s *Store) payloadStart() string {
	return fmt.Sprintf("SUBSTR(%s, 1, %d)", s.exactPayload(), SmallPayload+1)
}

// Body reads a large payload. It gives ErrNotFound if the row is no longer ours to send.
func (s *Store) Body(ctx context.Context, c Claim) ([]byte, error) {
	return one(ctx, s, s.reader, scalar[[]byte],
		"SELECT "+s.exactPayload()+" FROM {queue} WHERE id = ? AND holder = ? AND status = 'processing'", c.ID, c.Holder)
}

// Renew extends the leases that these holders still have.
func (s *Store) Renew(ctx context.Context, ids, holders []int64) error {
	_, err := s.move(ctx, ids, "lease_until = "+fromNow(s.cfg.Lease), "holder IN "+list(holders))
	return err
}

// Follow gives claimed rows their endpoint's present URL.
func (s *Store) Follow(ctx context.Context, ids, holders []int64, route webhook.Route) error {
	_, err := s.move(ctx, ids, "url = ?, url_sum = ?", "holder IN "+list(holders), route.URL, route.URLSum)
	return err
}

// InFlight counts the rows of a destination that consumers hold, cancelled ones included.
// Every consumer counts after its own claim is committed, so of two that race, the later sees both.
func (s *Store) InFlight(ctx context.Context, destination webhook.DestinationID) (int, error) {
	const held = "SELECT COUNT(*) FROM {queue} {by_due} WHERE parked = 0 AND destination = ? AND " + isInFlight
	return one(ctx, s, s.reader, scalar[int],
		"SELECT ("+held+" AND status = 'processing') + ("+held+" AND status = 'failed' AND next_attempt_at IS NULL)", destination, destination)
}

// BookSlots reserves up to want starts, a gap apart, within the horizon of an endpoint's rate limit.
// It returns how many it got, and the wait until the first.
func (s *Store) BookSlots(ctx context.Context, endpointID int64, want int, gap, horizon time.Duration) (got int, wait time.Duration, err error) {
	for {
		state, err := collect(ctx, s, s.reader, func(r *[2]int64) []any { return []any{&r[0], &r[1]} },
			"SELECT next_slot_us, {ms} * 1000 FROM {endpoints} WHERE id = ?", endpointID)
		if err != nil || len(state) == 0 {
			return 0, 0, err
		}
		next, now := state[0][0], state[0][1]
		if wait = time.Duration(max(next-now, 0)) * time.Microsecond; wait > horizon {
			return 0, 0, nil
		}
		got = min(want, int((horizon-wait)/gap)+1)
		won, err := s.exec(ctx, "UPDATE {endpoints} SET next_slot_us = ? WHERE id = ? AND next_slot_us = ?",
			now+(wait+time.Duration(got)*gap).Microseconds(), endpointID, next)
		if err != nil || won > 0 {
			return got, wait, err
		}
	}
}
