package intake

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hookqueue/hookqueue/shared/batch"
	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

// oldestCopy is how late a change is seen that wrote no new version: one by SQL, or by an older producer during an upgrade.
// Reading 5,000 endpoints takes about 20 ms, which is 0.4% of this.
const oldestCopy = 5 * time.Second

// trustedFor is how long after its last check the copy may be used to estimate an event's size.
// Nobody can add many endpoints in so short a time.
const trustedFor = 250 * time.Millisecond

// subscriptions keeps a copy of who asks for which events.
type subscriptions struct {
	store *store.Store

	mu      sync.Mutex
	version store.SubscribersVersion
	read    time.Time
	copy    atomic.Pointer[subscribers] // nil before the first reading
	checked atomic.Int64                // when the copy was last known to be current, in Unix nanoseconds
}

// current has every change to an endpoint that was committed before the call.
func (s *subscriptions) current(ctx context.Context) (*subscribers, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	version, err := s.store.SubscribersVersion(ctx)
	if err != nil {
		return nil, err
	}
	if version != s.version || time.Since(s.read) >= oldestCopy {
		endpoints, err := s.store.Subscribers(ctx)
		if err != nil {
			return nil, err
		}
		s.version, s.read = version, time.Now()
		s.copy.Store(newSubscribers(endpoints))
	}
	s.checked.Store(time.Now().UnixNano())
	return s.copy.Load(), nil
}

// likelySize is about the bytes that an event will take with its webhooks. It asks the database nothing.
// If the copy was not checked lately, the tenant may have many new endpoints. So then only four events fit in its share.
func (s *subscriptions) likelySize(event store.NewEvent) int {
	size := event.Size() * (1 + len(cmp.Or(s.copy.Load(), new(subscribers)).candidates(event)))
	if time.Since(time.Unix(0, s.checked.Load())) > trustedFor {
		return max(size, shareBytes/4)
	}
	return size
}

// pattern is what a tenant's endpoint asks for: post.published, post.* or *.
type pattern struct{ tenant, text string }

// subscribers finds the endpoints of an event without looking at those of other types or tenants. It never changes.
type subscribers struct {
	byPattern map[pattern][]*webhook.Endpoint
	debounces bool // one of the endpoints does
}

func newSubscribers(endpoints []webhook.Endpoint) *subscribers {
	s := &subscribers{byPattern: map[pattern][]*webhook.Endpoint{}}
	for _, e := range endpoints {
		s.debounces = s.debounces || e.Rules.Debounce > 0
		for _, text := range e.Patterns() {
			p := pattern{e.Tenant, text}
			s.byPattern[p] = append(s.byPattern[p], &e)
		}
	}
	return s
}

// candidates are the endpoints that have a pattern which may cover the event, some perhaps twice.
func (s *subscribers) candidates(event store.NewEvent) []*webhook.Endpoint {
	with := func(text string) []*webhook.Endpoint { return s.byPattern[pattern{event.Tenant, text}] }
	found := slices.Concat(with("*"), with(event.EventType))
	for i, letter := range event.EventType + "." {
		if letter == '.' {
			found = append(found, with(event.EventType[:i]+".*")...)
		}
	}
	return found
}

// webhooksOf gives one for each endpoint that asks for the event, in the order of the endpoints' ids.
func (s *subscribers) webhooksOf(event store.NewEvent) []store.NewWebhook {
	payload := sync.OnceValue(func() any { return webhook.Decode([]byte(event.Payload)) })
	matching := batch.Keep(s.candidates(event), func(e *webhook.Endpoint) bool {
		return e.GetsSingly(event.EventType) && (len(e.Filter) == 0 || e.Filter.Matches(payload()))
	})
	slices.SortFunc(matching, func(a, b *webhook.Endpoint) int { return cmp.Compare(a.ID, b.ID) })

	content := store.Content{Payload: event.Payload, EventType: event.EventType, OrderingKey: event.OrderingKey}
	return batch.Map(slices.Compact(matching), func(e *webhook.Endpoint) store.NewWebhook {
		return store.NewWebhook{
			Content: content, Route: webhook.RouteTo(*e), Destination: webhook.DestinationID(e.ID),
			Debounce: e.Rules.DebounceFor(event.OrderingKey),
		}
	})
}

// statusWith is the status of an event that has got all its webhooks.
func statusWith(hooks []store.NewWebhook) webhook.EventStatus {
	if len(hooks) == 0 {
		return webhook.NoSubscribers
	}
	return webhook.FannedOut
}
