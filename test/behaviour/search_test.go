package behaviour_test

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
)

// list follows the cursor to the end.
func (s *site) list(t *testing.T, query string) (all []rig.Webhook) {
	t.Helper()
	for cursor := ""; ; {
		got := ok[page[rig.Webhook]](t, s, "GET /v1/webhooks?"+query+cursor, nil)
		all = append(all, got.Items...)
		if got.NextCursor == "" {
			return all
		}
		cursor = "&cursor=" + url.QueryEscape(got.NextCursor)
	}
}

func (s *site) requireFinds(t *testing.T, searches map[string][]int64) {
	t.Helper()
	for query, want := range searches {
		var got []int64
		for _, webhook := range s.list(t, query) {
			got = append(got, webhook.ID)
		}
		require.Equal(t, want, got, query)
	}
}

func TestTheListPagesNewestFirstWithoutGapsOrRepeats(t *testing.T) {
	on(t, everyStore, func(t *testing.T, s *site) {
		stored := object{"url": rig.NewReceiver(t).URL, "payload": 1, "deliver_at": never}
		ids := s.start(t).sendAll(t, "webhooks", slices.Repeat([]object{stored}, 120))
		slices.Reverse(ids)
		s.requireFinds(t, map[string][]int64{"limit=7": ids, "limit=60": ids, "limit=200": ids})

		first := ok[page[rig.Webhook]](t, s, "GET /v1/webhooks", nil)
		require.Len(t, first.Items, 50)
		s.Publish(t, stored)
		second := ok[page[rig.Webhook]](t, s, "GET /v1/webhooks?cursor="+url.QueryEscape(first.NextCursor), nil)
		require.Equal(t, ids[50], second.Items[0].ID, "a new row does not shift the pages")
	})
}

func TestTheListsFiltersNarrowItTogether(t *testing.T) {
	on(t, everyStore, func(t *testing.T, s *site) {
		good, gone := rig.NewReceiver(t), rig.NewReceiver(t, 410)
		old := s.start(t).Exec(t, "INSERT INTO wp_webhook_queue (url, payload, created_at) VALUES (?, '{}', "+s.in(-7200)+")", good.URL+"/a_b")
		failed, waiting := s.send(t, gone.URL+"/axb"), s.send(t, good.URL+"/50%25", object{"deliver_at": never})
		subscriber := s.subscribe(t, good.URL)
		post := s.awaitEvent(t, s.emit(t, "post.published", 1), "fanned_out").Webhooks[0].ID
		user := s.awaitEvent(t, s.emit(t, "user.created", 1), "fanned_out").Webhooks[0].ID
		s.AwaitCount(t, 4, "attempts = 1")
		anHourAgo := url.QueryEscape(time.Now().Add(-time.Hour).In(time.FixedZone("", 2*3600)).Format(time.RFC3339))

		s.requireFinds(t, map[string][]int64{
			"status=failed":             {failed},
			"status=pending":            {waiting},
			"status=processing":         nil,
			"url=a_b":                   {old},
			"url=%25":                   {waiting},
			"url='":                     nil,
			"event_type=post.published": {post},
			fmt.Sprint("endpoint_id=", subscriber.ID): {user, post},
			"until=" + anHourAgo:                      {old},
			"since=" + anHourAgo:                      {user, post, waiting, failed},
			"status=completed&since=" + anHourAgo:     {user, post},
		})
	})
}

func TestPayloadSearchMatchesANumberOrItsText(t *testing.T) {
	on(t, everyStore, func(t *testing.T, s *site) {
		address := rig.NewReceiver(t).URL
		s.start(t)
		number, text := s.Insert(t, address, `{"user_id":42,"plan":"Pro"}`), s.Insert(t, address, `{"user_id":"42"}`)
		nested := s.Insert(t, address, `{"user_id":421,"data":{"user_id":42,"e-mail":"o'hara+é=1@example.test"}}`)
		s.Insert(t, address, `{"user_id":"42nd","plan":"pro"}`)
		s.Insert(t, address, `42`)

		s.requireFinds(t, map[string][]int64{
			"payload=user_id=42":                  {text, number},
			"payload=user_id=42&limit=1":          {text, number},
			"payload=data.user_id=42":             {nested},
			"payload=user_id=42&payload=plan=Pro": {number},
			"payload=plan=Pro":                    {number},
			"payload=user_id=4":                   nil,
			"payload=" + url.QueryEscape("data.e-mail=o'hara+é=1@example.test"): {nested},
			"payload=" + url.QueryEscape("plan=a,b"):                            nil,
		})
	})
}

func TestABadFilterIsRefusedByName(t *testing.T) {
	s := anywhere(t).start(t)
	for field, value := range map[string]string{
		"status": "lost", "since": "yesterday", "limit": "201", "cursor": "nonsense", "payload": "no_value", "endpoint_id": "shop",
	} {
		s.refuses(t, http.StatusUnprocessableEntity, "GET /v1/webhooks?"+field+"="+value, nil, field)
	}
}

func TestErasingRemovesAPersonsWebhooksAttemptsAndEvents(t *testing.T) {
	on(t, everyStore, func(t *testing.T, s *site) {
		receiver := scripted(t, func(w http.ResponseWriter, r rig.Request) { fmt.Fprint(w, r.Payload) })
		person := object{"user_id": 42, "name": "Erasable"}
		s.start(t).awaitEvent(t, s.emit(t, "nobody.listens", person), "no_subscribers")
		s.subscribe(t, receiver.URL)
		s.emit(t, "user.created", person)
		s.send(t, receiver.URL, object{"payload": person})
		s.send(t, receiver.URL, object{"payload": person, "deliver_at": never})
		kept := s.send(t, receiver.URL, object{"payload": object{"user_id": 421}})
		s.awaitCompleted(t, 3)

		s.refuses(t, http.StatusUnprocessableEntity, "POST /v1/webhooks/erase", object{}, "filter")
		require.Equal(t, 3, ok[struct{ Count int }](t, s, "POST /v1/webhooks/erase", object{"payload": "user_id=42"}).Count)

		s.requireFinds(t, map[string][]int64{"": {kept}})
		require.Len(t, s.Webhook(t, kept).AttemptLog, 1)
		for _, table := range []string{"wp_webhook_queue", "wp_webhook_attempts", "wp_webhook_events"} {
			require.NotContains(t, s.dump(t, table), "Erasable", table)
		}
	})
}

func TestAWholeURLFindsOnlyItself(t *testing.T) {
	on(t, everyStore, func(t *testing.T, s *site) {
		origin := rig.NewReceiver(t).URL
		hook := s.start(t).send(t, origin+"/hook", object{"deliver_at": never})
		other := s.send(t, origin+"/hook2", object{"deliver_at": never})

		s.requireFinds(t, map[string][]int64{"url=" + origin + "/hook": {hook}, "url=/hook": {other, hook}, "url=" + origin + "/": {other, hook}})
	})
}
