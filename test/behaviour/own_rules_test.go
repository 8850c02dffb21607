package behaviour_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
)

type loggedWebhook struct {
	Reason string
	Log    []struct {
		URL, Method, Error, Response string
		RequestHeaders               map[string]string `json:"request_headers"`
		RequestBody                  string            `json:"request_body"`
		ResponseHeaders              map[string]string `json:"response_headers"`
	} `json:"attempt_log"`
}

func (s *site) awaitLogged(t *testing.T, id int64, status string, attempts int) loggedWebhook {
	t.Helper()
	s.AwaitWebhook(t, id, status, attempts)
	return ok[loggedWebhook](t, s, fmt.Sprint("GET /v1/webhooks/", id), nil)
}

func (s *site) sendTo(t *testing.T, e endpoint, payload any) int64 {
	t.Helper()
	return s.Publish(t, object{"endpoint_id": e.ID, "payload": payload})
}

func TestAnEndpointsOwnScheduleAndFinalStatusesEndItsWebhooksButDoNotDisableIt(t *testing.T) {
	on(t, everyStore, func(t *testing.T, s *site) {
		receiver := rig.NewReceiver(t, 500, 500, 500, 422, 200)
		e := s.startCluster(t).subscribe(t, receiver.URL, object{"retry_delays_seconds": []float64{0.2, 0.2}, "final_statuses": []int{422}})

		require.Equal(t, "attempts_exhausted", s.awaitLogged(t, s.sendTo(t, e, 1), "failed", 3).Reason)
		require.Equal(t, "rejected", s.awaitLogged(t, s.sendTo(t, e, 2), "failed", 1).Reason)
		s.AwaitWebhook(t, s.sendTo(t, e, 3), "completed", 1)
	})
}

func TestAnEndpointsSuccessStatusesCompleteItsWebhooks(t *testing.T) {
	s := anywhere(t)
	receiver := rig.NewReceiver(t, 303, 302)
	e := s.start(t).subscribe(t, receiver.URL, object{"retry_delays_seconds": []float64{0.1}, "success_statuses": []int{301, 302}})

	id := s.sendTo(t, e, 1)
	s.AwaitWebhook(t, id, "completed", 2)
	got := ok[struct{ Verdict struct{ Cause string } }](t, s, fmt.Sprint("GET /v1/webhooks/", id), nil)
	require.Equal(t, "accepted", got.Verdict.Cause)
}

func TestAStoppingConsumerWaitsForAnEndpointsOwnTimeout(t *testing.T) {
	s := anywhere(t)
	receiver, answer := gated(t)
	e := s.start(t, settings{"TIMEOUT": "10ms"}).subscribe(t, receiver.URL, object{"timeout_seconds": 60})
	s.sendTo(t, e, 1)
	receiver.Await(t, 1)

	// Only the clock can show that it waits for longer than the installation's time-out, and the 8 s after that.
	defer time.AfterFunc(9*time.Second, answer).Stop()
	s.stop(t)

	require.Equal(t, 1, s.Count(t, "status = 'completed' AND attempts = 1"))
}

func TestABrokenScriptFailsItsOwnWebhooksAndIsNotHeldAgainstTheReceiver(t *testing.T) {
	on(t, []string{embedded, rabbit4}, func(t *testing.T, s *site) {
		const broken = 25 // enough to open a breaker
		receiver := rig.NewReceiver(t)
		e := s.start(t, settings{"RETRY_DELAYS": "100ms"}).subscribe(t, receiver.URL, object{"script": `function handler(w) {
			if (w.payload === "skip") w.cancel = true;
			else if (w.payload !== "fine") throw new Error("hush");
			return w;
		}`})
		s.emitMany(t, broken)
		s.AwaitCount(t, broken, "status = 'failed' AND reason = 'script_failed' AND attempts = 2")
		require.Contains(t, s.awaitLogged(t, 1, "failed", 2).Log[0].Error, "line 3")
		reader := s.Client
		reader.Token = rig.Decode[struct{ Token string }](t, s.Call(t, http.StatusCreated, "POST /v1/keys", object{"name": "r", "scope": "read"})).Token
		require.NotContains(t, string(reader.Call(t, http.StatusOK, "GET /v1/webhooks/1", nil).Body), "hush")

		require.Equal(t, "skipped", s.awaitLogged(t, s.sendTo(t, e, "skip"), "completed", 0).Reason)
		s.AwaitWebhook(t, s.sendTo(t, e, "fine"), "completed", 1)
		require.Equal(t, 1, receiver.Count())
		require.Zero(t, s.Int(t, "SELECT SUM(down_since + failing_since) FROM wp_webhook_destinations"))
		require.NotContains(t, s.logs(), "hush")
		require.NotContains(t, s.logs(), "destination down")
	})
}

func TestTheRecordSaysWhatWasSentAndAnsweredAndAPlainSuccessKeepsOnlyItsURL(t *testing.T) {
	on(t, everyStore, func(t *testing.T, s *site) {
		receiver, plain := rig.NewReceiver(t), rig.NewReceiver(t)
		receiver.Answer(func(w http.ResponseWriter, _ rig.Request) {
			w.Header().Set("X-Request-Id", "7")
			_, _ = io.WriteString(w, `{"ok": false}`)
		})
		s.start(t, settings{"ENCRYPTION_KEY": strings.Repeat("k", 32)})
		e := s.subscribe(t, strings.Replace(receiver.URL, "://", "://u:hush-hush@", 1)+"/crm", object{
			"method": "PUT", "format": "form", "success": object{"ok": true}, "headers": object{"X-API-KEY": "hush-hush"},
			"script": `function handler(w) { w.url += "/" + w.payload.id; w.payload = {seen: w.url, key: "in-script"}; return w }`,
		})

		got := s.awaitLogged(t, s.sendTo(t, e, object{"id": 4}), "pending", 1).Log[0]
		sent := receiver.Next(t)
		require.Equal(t, []string{"PUT", receiver.URL + "/crm/4", sent.Payload}, []string{got.Method, got.URL, got.RequestBody})
		require.NotEmpty(t, sent.Header.Get("Authorization"))
		require.Subset(t, got.RequestHeaders, map[string]string{"X-API-KEY": "********", "webhook-id": sent.ID})
		require.Equal(t, "7", got.ResponseHeaders["X-Request-Id"])
		require.NotContains(t, fmt.Sprint(got), "hush")
		require.NotContains(t, s.Strings(t, "SELECT exchange FROM wp_webhook_attempts")[0], "in-script")

		id := s.send(t, plain.URL+"/a")
		require.Equal(t, "POST", s.awaitLogged(t, id, "completed", 1).Log[0].Method)
		require.Equal(t, []string{plain.URL + "/a"}, s.Strings(t, "SELECT url FROM wp_webhook_attempts WHERE exchange IS NULL"))
	})
}

func TestAnInsertCanNameAnEndpointInPlaceOfAURL(t *testing.T) {
	on(t, everyStore, func(t *testing.T, s *site) {
		if s.MySQL != nil {
			s.Exec(t, rig.UsersTable)
		}
		receiver := rig.NewReceiver(t)
		e := s.start(t).subscribe(t, receiver.URL, object{"direct_only": true, "headers": object{"X-Key": "its own"}})
		s.awaitEvent(t, s.emit(t, "post.published", 1), "no_subscribers")
		const insert = `INSERT INTO wp_webhook_queue (endpoint_id, payload, headers) VALUES (?, '1', '{"X-Row": "yes"}')`

		s.AwaitWebhook(t, s.Exec(t, insert, e.ID), "completed", 1)
		got := receiver.Next(t)
		require.NoError(t, got.Verify(e.Secret))
		require.Equal(t, []string{"its own", "yes"}, []string{got.Header.Get("X-Key"), got.Header.Get("X-Row")})
		require.Equal(t, 1, s.Count(t, "url = ?", receiver.URL))

		require.Equal(t, "endpoint_deleted", s.awaitLogged(t, s.Exec(t, insert, e.ID+1), "failed", 0).Reason)
		require.Equal(t, "invalid_url", s.awaitLogged(t, s.Exec(t, insert, int64(1)<<62), "failed", 0).Reason)
	})
}
