package store_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

// fanOut gives every pending event one webhook, and returns the events.
func (d *db) fanOut() (events []webhook.Event, hooks []store.NewWebhook, heads []int64) {
	d.t.Helper()
	events = must(d.PendingEvents(d.ctx))(d.t)
	for i, e := range events {
		h := hook(string(e.Payload))
		h.EventID, h.EventType, h.OrderingKey = e.ID, e.Type, e.OrderingKey
		events[i].Status, hooks = webhook.FannedOut, append(hooks, h)
	}
	return events, hooks, must(d.FanOut(d.ctx, events, hooks))(d.t)
}

func TestEventFansOutOnce(t *testing.T) {
	on(t, everyStore, func(t *testing.T, d *db) {
		const payload = `{"z":1.10, "a":2}`
		content := store.Content{EventType: "post.published", Payload: payload, OrderingKey: "post:1"}
		receipts := must(d.InsertEvents(d.ctx, []store.Content{content, content}))(t)
		d.sql.Exec(t, "INSERT INTO wp_webhook_events (type, payload) VALUES ('by.sql', '1')")

		events, hooks, heads := d.fanOut()
		require.Empty(t, must(d.FanOut(d.ctx, events, hooks))(t), "a second producer")
		require.Equal(t, 3, d.sql.Count(t, "1"))
		require.Empty(t, must(d.PendingEvents(d.ctx))(t))

		first := must(d.Event(d.ctx, receipts[0].ID))(t)
		require.Equal(t, webhook.FannedOut, first.Status)
		require.Equal(t, []int64{first.Webhooks[0].ID}, heads)
		require.Equal(t, []byte(payload), first.Webhooks[0].Payload)
	})
}

func TestEngineEventsAreStoredOnlyForAListener(t *testing.T) {
	on(t, everyStore, func(t *testing.T, d *db) {
		down := []webhook.Notice{{Type: webhook.EventDestinationDown, Key: "once"}, {Type: webhook.EventDestinationDown, Key: "once"}}
		d.endpoint(webhook.Endpoint{EventTypes: []string{"*", webhook.EventDestinationUp}})
		require.NoError(t, d.Announce(d.ctx, down))
		require.Empty(t, must(d.PendingEvents(d.ctx))(t))

		d.endpoint(webhook.Endpoint{EventTypes: []string{"hookqueue.*"}})
		require.NoError(t, d.Announce(d.ctx, down))
		require.NoError(t, d.Announce(d.ctx, down))
		require.Len(t, must(d.PendingEvents(d.ctx))(t), 1)
	})
}

func TestRetentionKeepsWhatIsUnfinished(t *testing.T) {
	on(t, everyStore, func(t *testing.T, d *db) {
		event := []store.Content{{EventType: "a", Payload: "{}"}}
		must(d.InsertEvents(d.ctx, append(event, event...)))(t)
		d.fanOut()
		claims := d.claim(d.admit())
		d.finish(claims[0], completed)
		d.finish(claims[1], backOff)
		must(d.InsertEvents(d.ctx, event))(t)
		events := must(d.EventsAfter(d.ctx, 0))(t)

		require.Equal(t, 1, must(d.Expire(d.ctx, []int64{claims[0].ID, claims[1].ID}))(t))
		require.Equal(t, 1, d.sql.Int(t, "SELECT COUNT(*) FROM wp_webhook_attempts"))
		require.False(t, must(d.ExpireEvents(d.ctx, events, time.Now().Add(-time.Hour)))(t))
		require.True(t, must(d.ExpireEvents(d.ctx, events, time.Now().Add(time.Hour)))(t))
		require.Equal(t, events[1:], must(d.EventsAfter(d.ctx, 0))(t))

		require.Equal(t, 1, must(d.Erase(d.ctx, []int64{claims[1].ID}))(t))
		require.Zero(t, d.sql.Int(t, "SELECT COUNT(*) FROM wp_webhook_attempts"))
		require.Equal(t, events[2:], must(d.EventsAfter(d.ctx, 0))(t))
	})
}

func TestOnlyMatchingEventsAreErased(t *testing.T) {
	on(t, everyStore, func(t *testing.T, d *db) {
		must(d.InsertEvents(d.ctx, []store.Content{
			{EventType: "a", Payload: `{"user": 1}`}, {EventType: "b", Payload: `{"user": 1}`}, {EventType: "a", Payload: `{"user": 2}`},
		}))(t)
		events := must(d.EventsAfter(d.ctx, 0))(t)
		created := must(d.Event(d.ctx, events[0]))(t).CreatedAt

		require.Equal(t, 1, must(d.EraseEvents(d.ctx, events, store.Search{
			Scope:     store.Scope{Since: created, Until: created.Add(time.Millisecond)},
			EventType: "a", Fields: []store.Field{{Path: "$.user", Value: "1"}},
		}))(t))
		require.Equal(t, events[1:], must(d.EventsAfter(d.ctx, 0))(t))
	})
}
