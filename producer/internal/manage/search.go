package manage

import (
	"context"
	"slices"
	"time"

	"github.com/hookqueue/hookqueue/shared/batch"
	"github.com/hookqueue/hookqueue/shared/loop"
	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/webhook"
	"github.com/hookqueue/hookqueue/shared/wire"
)

const (
	// searchTime bounds a search that no index can serve.
	searchTime = 2 * time.Second
	// busyRest is how much longer a walk rests than it works, while delivery is busy. It then takes a twenty-fifth of two cores.
	busyRest = 12
)

// Page is a part of a list.
type Page[T any] struct {
	Items []T
	Place
}

// Place is where a page ends.
type Place struct {
	NextCursor   string    // empty at the end
	StoppedEarly bool      // time ran out before the page was full; the cursor goes on from there
	SearchedTo   time.Time // if it did: when the last row that was looked at was created
}

// Webhook reads one, with its payload and its attempts.
func (m *Manager) Webhook(ctx context.Context, caller Caller, id int64) (webhook.Webhook, error) {
	if err := caller.Require(ScopeRead); err != nil {
		return webhook.Webhook{}, err
	}
	hook, err := m.findWebhook(ctx, caller, id)
	if err != nil {
		return webhook.Webhook{}, err
	}
	shown, err := m.viewWebhooks(ctx, caller, []webhook.Webhook{hook})
	if err != nil {
		return webhook.Webhook{}, err
	}
	return shown[0], nil
}

// Webhooks lists those that pass the filter, newest first.
func (m *Manager) Webhooks(ctx context.Context, caller Caller, filter wire.Filter, limit int) (page Page[webhook.Webhook], err error) {
	if err := caller.Require(ScopeRead); err != nil {
		return page, err
	}
	search, after, err := parseFilter(filter)
	if err != nil {
		return page, err
	}
	found, err := m.nextPage(ctx, caller, search, after, limit)
	if err != nil {
		return page, err
	}
	page.Place = found.Place
	page.Items, err = m.webhooksAt(ctx, caller, found.Items)
	return page, err
}

// nextPage searches until it has one match more than the page holds, or its time is over.
func (m *Manager) nextPage(
	ctx context.Context, caller Caller, search store.Search, after store.Position, limit int,
) (Page[store.Position], error) {
	var found []store.Position
	rest, err := m.walk(ctx, caller, search, after, searchTime, func(matches []store.Position) (bool, error) {
		found = append(found, matches...)
		return len(found) <= limit, nil
	})
	if len(found) > limit {
		return Page[store.Position]{Items: found[:limit], Place: Place{NextCursor: cursor(found[limit-1])}}, err
	}
	stoppedAt, _ := parseCursor(rest)
	searchedTo, _ := time.Parse(time.DateTime, stoppedAt.CreatedAt)
	return Page[store.Position]{Items: found, Place: Place{NextCursor: rest, StoppedEarly: rest != "", SearchedTo: searchedTo}}, err
}

func (m *Manager) webhooksAt(ctx context.Context, caller Caller, rows []store.Position) ([]webhook.Webhook, error) {
	hooks, err := m.store.Webhooks(ctx, store.PositionIDs(rows))
	if err != nil {
		return nil, err
	}
	return m.viewWebhooks(ctx, caller, hooks)
}

// walk gives visit the rows that the caller reaches and that match as it sees them,
// a batch at a time, while visit asks for more. It returns a cursor if the budget ran out first.
func (m *Manager) walk(ctx context.Context, caller Caller, search store.Search, after store.Position, budget time.Duration,
	visit func([]store.Position) (more bool, err error),
) (string, error) {
	search, err := caller.confine(search)
	if err != nil {
		return "", err
	}
	search, confirm := m.searchAs(ctx, caller, search)
	for deadline := time.Now().Add(budget); time.Now().Before(deadline); {
		began := time.Now()
		rows, err := m.store.Walk(ctx, search.Scope, after, store.Batch)
		if err != nil {
			return "", err
		}
		matching, err := m.store.Matching(ctx, search, store.PositionIDs(rows))
		if err != nil {
			return "", err
		}
		matches, err := confirm(batch.Keep(rows, func(at store.Position) bool { return slices.Contains(matching, at.ID) }))
		if err != nil {
			return "", err
		}
		more, err := visit(matches)
		if err != nil || !more || len(rows) < store.Batch {
			return "", err
		}
		after = rows[len(rows)-1]
		if m.poller.Busy() {
			_ = loop.Sleep(ctx, min(busyRest*time.Since(began), time.Until(deadline)))
		}
	}
	return cursor(after), nil
}
