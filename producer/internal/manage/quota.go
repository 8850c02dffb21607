package manage

import (
	"context"
	"fmt"
	"math"
	"sync"
	"time"

	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

const (
	// burst is how much of its publish_rate a tenant may use at once.
	burst = time.Second
	// bookingStep is how much of the rate a producer takes from the database at a time, and how long it rests after a refusal.
	// So a tenant costs each producer about ten commits a second, however fast it asks.
	bookingStep = 100 * time.Millisecond
)

// RateError says that a tenant has published more than its publish_rate.
type RateError struct {
	Rate float64
	Wait time.Duration
}

// RetryAfter is the wait in whole seconds.
func (e *RateError) RetryAfter() int { return max(int(math.Ceil(e.Wait.Seconds())), 1) }

func (e *RateError) Error() string {
	return fmt.Sprintf("This tenant's publish_rate is %g a second, and is used up; send this again in %d s.", e.Rate, e.RetryAfter())
}

// withinRate says how many of n items a tenant may publish now. Unless that is all of them, the error says why.
func (m *Manager) withinRate(ctx context.Context, tenant string, n int) (allowed int, err error) {
	if tenant == "" {
		return n, nil
	}
	t, err := m.recentTenant(ctx, tenant)
	switch {
	case err != nil:
		return 0, err
	case t.PublishRate == 0:
		return n, nil
	}
	own, _ := m.quotas.LoadOrStore(tenant, new(allowance))
	return own.(*allowance).take(t, n, func(want int, gap, horizon time.Duration) (int, time.Duration, error) {
		return m.store.BookPublishing(ctx, tenant, want, gap, horizon)
	})
}

// overRate gives the places of one tenant's items that may not be published now, and why.
// A repeat stores nothing, so it needs no room: a batch that is sent again and again gets further each time.
func (m *Manager) overRate(ctx context.Context, table store.Table, items []store.Identity) (over []int, why error) {
	allowed, why := m.withinRate(ctx, items[0].Tenant, len(items))
	if why == nil {
		return nil, nil
	}
	repeats, _ := m.store.Repeats(ctx, table, items) // Without them, more are refused.
	for i, item := range items {
		if _, isRepeat := repeats[item.OwnKey]; !isRepeat {
			over = append(over, i)
		}
	}
	return over[min(allowed, len(over)):], why
}

// allowance is the part of a tenant's rate that this producer has booked, and not used yet.
type allowance struct {
	mu        sync.Mutex
	rate      float64
	left      int
	expires   time.Time // when what is left is dropped, so that it cannot add to a later burst
	nextTryAt time.Time
}

// booker reserves up to want slots, a gap apart, within the horizon. It gives how many it got, and the wait until the first.
type booker func(want int, gap, horizon time.Duration) (got int, wait time.Duration, err error)

func (a *allowance) take(t webhook.Tenant, n int, book booker) (allowed int, err error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	now := time.Now()
	if a.rate != t.PublishRate {
		a.rate, a.left, a.nextTryAt = t.PublishRate, 0, now
	}
	if now.After(a.expires) {
		a.left = 0
	}
	if a.left < n && !now.Before(a.nextTryAt) {
		if err := a.bookMore(n-a.left, book, now); err != nil {
			return 0, err
		}
	}
	allowed = min(n, a.left)
	if a.left -= allowed; allowed < n {
		return allowed, &RateError{Rate: a.rate, Wait: a.nextTryAt.Sub(now)}
	}
	return allowed, nil
}

func (a *allowance) bookMore(needed int, book booker, now time.Time) error {
	gap := time.Duration(float64(time.Second) / a.rate)
	want, horizon := max(needed, int(bookingStep/gap)), max(burst-gap, 0)
	got, wait, err := book(want, gap, horizon)
	if err != nil {
		return err
	}
	a.left, a.expires = a.left+got, now.Add(burst)
	if got < want {
		a.nextTryAt = now.Add(max(wait+time.Duration(got)*gap-horizon, bookingStep))
	}
	return nil
}
