package store

import (
	"context"
	"errors"
	"time"
)

// A rateLimit is kept in a row, as the time at which it next has room.
type rateLimit struct{ selectNextSlot, bookIfUnchanged *statement }

var (
	endpointRate = rateLimit{
		define("selectNextSlot", `SELECT next_slot_us, {now} * 1000 FROM {endpoints} WHERE id = :id`),
		define("bookIfUnchanged", `UPDATE {endpoints} SET next_slot_us = :next WHERE id = :id AND next_slot_us = :was`),
	}
	publishRate = rateLimit{
		define("selectNextPublishSlot", `SELECT next_slot_us, {now} * 1000 FROM {tenants} WHERE id = :id`),
		define("bookPublishingIfUnchanged", `UPDATE {tenants} SET next_slot_us = :next WHERE id = :id AND next_slot_us = :was`),
	}
)

// BookSlots reserves up to want starts, a gap apart, within the horizon of an endpoint's rate limit.
// It returns how many it got, and the wait until the first that was free. An endpoint whose row cannot be written gives none.
func (s *Store) BookSlots(
	ctx context.Context, endpointID int64, want int, gap, horizon time.Duration,
) (got int, wait time.Duration, err error) {
	if s.Resting(Booking, endpointID) {
		return 0, 0, nil
	}
	_, err = s.take(ctx, Booking, []int64{endpointID}, func([]int64) (err error) {
		got, wait, err = s.bookSlots(ctx, endpointRate, endpointID, want, gap, horizon)
		return err
	})
	return got, wait, err
}

// BookPublishing is BookSlots for a tenant's publish_rate.
func (s *Store) BookPublishing(
	ctx context.Context, tenant string, want int, gap, horizon time.Duration,
) (got int, wait time.Duration, err error) {
	return s.bookSlots(ctx, publishRate, key(tenant), want, gap, horizon)
}

func (s *Store) bookSlots(
	ctx context.Context, limit rateLimit, id any, want int, gap, horizon time.Duration,
) (int, time.Duration, error) {
	for {
		state, err := one(ctx, s, s.reader, pair[int64], s.bind(limit.selectNextSlot, args{"id": id}))
		if errors.Is(err, ErrNotFound) {
			return 0, 0, nil
		}
		next, now := state[0], state[1]
		wait := time.Duration(max(next-now, 0)) * time.Microsecond
		if err != nil || wait > horizon {
			return 0, wait, err
		}
		got := min(want, int((horizon-wait)/gap)+1)
		after := now + (wait + time.Duration(got)*gap).Microseconds()
		won, err := s.exec(ctx, s.bind(limit.bookIfUnchanged, args{"id": id, "was": next, "next": after}))
		if err != nil {
			return 0, 0, err
		}
		if won > 0 {
			return got, wait, nil
		}
	}
}
