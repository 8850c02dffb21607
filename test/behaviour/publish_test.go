package behaviour_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/hookqueue/hookqueue/test/rig"
)

func TestAcceptedMeansStored(t *testing.T) {
	on(t, everyStore, func(t *testing.T, s *site) {
		url := rig.NewReceiver(t).URL
		answer := s.start(t).Call(t, http.StatusAccepted, "POST /v1/webhooks", object{"url": url, "payload": object{"a": 1}, "deliver_at": never})
		s.kill()

		accepted := rig.Decode[rig.Webhook](t, answer)
		require.Equal(t, "pending", accepted.Status)
		got := s.start(t).Webhook(t, accepted.ID)
		require.Equal(t, url, got.URL)
		require.JSONEq(t, `{"a":1}`, string(got.Payload))
		s.Call(t, http.StatusNotFound, fmt.Sprint("GET /v1/webhooks/", accepted.ID+1), nil)
	})
}

func TestConcurrentPublishersEachGetTheIDOfTheirOwnRow(t *testing.T) {
	on(t, everyStore, func(t *testing.T, s *site) {
		url := rig.NewReceiver(t).URL
		s.start(t)

		answers := atOnce(t, 100, func(i int) (rig.Answer, error) {
			if i%10 == 0 {
				return s.Do("POST /v1/webhooks", fmt.Sprintf(`{"url":%q,"payload":"\ud800"}`, url))
			}
			return s.Do("POST /v1/webhooks", object{"url": url, "payload": i})
		})

		for i, answer := range answers {
			if i%10 == 0 {
				require.Equal(t, http.StatusUnprocessableEntity, answer.Status, "%s", answer.Body)
				continue
			}
			require.Equal(t, http.StatusAccepted, answer.Status, "%s", answer.Body)
			require.Equal(t, fmt.Sprint(i), string(s.Webhook(t, rig.Decode[result](t, answer).ID).Payload))
		}
	})
}

func atOnce(t *testing.T, n int, call func(i int) (rig.Answer, error)) []rig.Answer {
	answers := make([]rig.Answer, n)
	var calls errgroup.Group
	for i := range n {
		calls.Go(func() (err error) {
			answers[i], err = call(i)
			return err
		})
	}
	require.NoError(t, calls.Wait())
	return answers
}

func TestARepeatedIdempotencyKeyGivesTheFirstID(t *testing.T) {
	on(t, everyStore, func(t *testing.T, s *site) {
		receiver := rig.NewReceiver(t)
		plain := object{"url": receiver.URL, "payload": object{"z": 1, "a": 1.5}}
		keyed := with(plain, object{"idempotency_key": "order-1"})
		first := s.start(t).Publish(t, keyed)
		s.AwaitWebhook(t, first, "completed", 1)

		require.Equal(t, first, s.Publish(t, keyed))
		byHeader := s.Client
		byHeader.Header = http.Header{"Idempotency-Key": {"order-1"}}
		require.Equal(t, first, byHeader.Publish(t, plain))
		require.Equal(t, []int64{first, first}, s.sendAll(t, "webhooks", []object{keyed, keyed}))
		s.refuses(t, http.StatusConflict, "POST /v1/webhooks", with(keyed, object{"payload": 2}), "idempotency")
		s.refuses(t, http.StatusConflict, "POST /v1/webhooks", with(keyed, object{"url": receiver.URL + "/other"}), "idempotency")
		s.settle(t)
		require.Equal(t, 1, receiver.Count())

		s.Exec(t, "DELETE FROM wp_webhook_queue")
		s.Publish(t, keyed)
		require.Equal(t, 2, distinct(receiver.Await(t, 2), byID), "a key lasts as long as its row")
	})
}

func TestIdempotencyKeysAreComparedByteForByte(t *testing.T) {
	on(t, everyStore, func(t *testing.T, s *site) {
		url, keys := rig.NewReceiver(t).URL, []string{"key", "KEY", "kéy", "key ", "😀", "😁", strings.Repeat("k", 255)}
		s.start(t)
		for _, key := range keys {
			s.send(t, url, object{"idempotency_key": key})
		}

		require.Equal(t, len(keys), s.Count(t, "TRUE"))
	})
}

func TestOneKeySentManyTimesAtOnceMakesOneWebhook(t *testing.T) {
	on(t, everyStore, func(t *testing.T, s *site) {
		body := object{"url": rig.NewReceiver(t).URL, "payload": 1, "idempotency_key": "race"}
		s.startCluster(t)

		answers := atOnce(t, 40, func(i int) (rig.Answer, error) {
			return s.engines[i%min(2, len(s.engines))].Do("POST /v1/webhooks", body)
		})

		id := s.Int(t, "SELECT id FROM wp_webhook_queue")
		for _, answer := range answers {
			require.Equal(t, http.StatusAccepted, answer.Status, "%s", answer.Body)
			require.EqualValues(t, id, rig.Decode[result](t, answer).ID)
		}
		require.Equal(t, 1, s.Count(t, "TRUE"))
	})
}

func TestABadItemOfABatchFailsAlone(t *testing.T) {
	on(t, everyStore, func(t *testing.T, s *site) {
		url := rig.NewReceiver(t).URL
		results := ok[struct{ Results []result }](t, s.start(t), "POST /v1/webhooks/batch", object{"webhooks": []any{
			object{"url": url, "payload": 0, "idempotency_key": "k"},
			object{"url": "nowhere", "payload": 1},
			object{"url": url},
			object{"url": url, "payload": 3, "idempotency_key": "k"},
			object{"url": 4, "payload": 4},
			object{"url": url, "payload": 5},
		}}).Results

		require.Len(t, results, 6)
		for i, want := range map[int]struct {
			status int
			field  string
		}{1: {422, "url"}, 2: {422, "payload"}, 3: {409, "idempotency"}, 4: {422, "url"}} {
			require.NotNil(t, results[i].Error, "item %d", i)
			require.Equal(t, want.status, results[i].Error.Status)
			require.Contains(t, fmt.Sprint(results[i].Error), want.field)
		}
		for _, i := range []int{0, 5} {
			require.Equal(t, fmt.Sprint(i), string(s.AwaitWebhook(t, results[i].ID, "completed", 1).Payload))
		}
		require.Equal(t, 2, s.Count(t, "TRUE"))
	})
}

func TestBadInputIsRefusedByName(t *testing.T) {
	s, url := anywhere(t).start(t), rig.NewReceiver(t).URL
	good := object{"url": url, "payload": object{}}
	for field, values := range map[string][]any{
		"url": {"", " ", 7, nil, "http://", "/path", strings.TrimPrefix(url, "http://"), strings.Replace(url, "http", "ftp", 1), url + "99"},
		"headers": {
			"text", object{"X-A": 1}, object{"X-A": "one\r\nX-B: two"}, object{"X A": "1"}, object{"": "1"},
			object{"webhook-id": "mine"}, object{"Webhook-Signature": "mine"}, object{"Host": "mine"}, object{"content-length": "1"},
		},
		"deliver_at":      {"tomorrow", "2030-01-01 10:00:00", 5},
		"ordering_key":    {object{}},
		"idempotency_key": {[]int{1}},
		"deliverAt":       {never},
	} {
		for _, value := range values {
			t.Run(fmt.Sprint(field, "=", value), func(t *testing.T) {
				s.refuses(t, http.StatusUnprocessableEntity, "POST /v1/webhooks", with(good, object{field: value}), field)
			})
		}
	}
	s.refuses(t, http.StatusUnprocessableEntity, "POST /v1/webhooks", object{"url": url}, "payload")
	s.refuses(t, http.StatusUnprocessableEntity, "POST /v1/webhooks", `{"url":"`+url+"\",\"payload\":\"caf\xe9\"}", "UTF-8")
	s.refuses(t, http.StatusBadRequest, "POST /v1/webhooks", `{"url":`, "JSON")
	require.Zero(t, s.Count(t, "TRUE"))
}

func TestAFileAsWindowsSavesItIsPostedLikeACleanOne(t *testing.T) {
	s, receiver := anywhere(t).start(t), rig.NewReceiver(t)
	item := "{\r\n  \"url\": \"" + receiver.URL + "\",\r\n  \"payload\": {\"a\":1}\r\n}\r\n"
	s.Publish(t, "\uFEFF"+item)
	s.Call(t, http.StatusOK, "POST /v1/webhooks/batch", "\uFEFF{\"webhooks\":[\r\n"+item+"]}\r\n")
	// This is the type that curl --data gives when told none.
	s.Header = http.Header{"Content-Type": {"application/x-www-form-urlencoded"}}
	s.Publish(t, item)

	for range 3 {
		require.Equal(t, `{"a":1}`, receiver.Next(t).Payload)
	}
}

func TestTheAPIDescribesItselfWithoutAToken(t *testing.T) {
	s := anywhere(t).start(t)
	s.Token = ""

	document := ok[struct{ Paths map[string]object }](t, s, "GET /openapi.json", nil)
	for _, path := range []string{"/v1/webhooks", "/v1/webhooks/batch", "/v1/events", "/v1/endpoints"} {
		require.Contains(t, document.Paths[path], "post")
	}
	s.Call(t, http.StatusOK, "GET /healthz", nil)
}
