package behaviour_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
)

// judged is a webhook with what the engine says of it.
type judged struct {
	rig.Webhook
	Version string
	Verdict struct {
		State, Cause, Action string
		EndpointID           int64 `json:"endpoint_id"`
		CanRetry             bool  `json:"can_retry"`
		CanCancel            bool  `json:"can_cancel"`
	}
}

func (s *site) judged(t *testing.T, id int64) judged {
	t.Helper()
	return ok[judged](t, s, fmt.Sprint("GET /v1/webhooks/", id), nil)
}

func (s *site) awaitCause(t *testing.T, id int64, cause string) (got judged) {
	t.Helper()
	rig.Eventually(t, fmt.Sprintf("webhook %d has the cause %s", id, cause), func() bool {
		got = s.judged(t, id)
		return got.Verdict.Cause == cause
	})
	return got
}

func (s *site) healthOf(t *testing.T, e endpoint) string {
	t.Helper()
	return ok[struct{ Health struct{ State string } }](t, s, e.route("GET", ""), nil).Health.State
}

// Each case brings a webhook into a state and its endpoint into another, acts, and holds the answer to what then happens.
func TestEachActionOnEachStateDoesWhatItsAnswerSays(t *testing.T) {
	s := anywhere(t).start(t, outlastsTheTest)
	states := map[string]struct {
		answer int
		fields object
	}{
		"scheduled": {200, object{"deliver_at": never}}, "backoff": {500, nil}, "accepted": {200, nil}, "rejected": {400, nil},
	}
	endpoints := map[string]struct{ change, held string }{
		"active":   {"", ""},
		"paused":   {"UPDATE wp_webhook_endpoints SET status = 'paused' WHERE id = ?", "endpoint_paused"},
		"disabled": {"UPDATE wp_webhook_endpoints SET status = 'disabled' WHERE id = ?", "endpoint_disabled"},
		"deleted":  {"DELETE FROM wp_webhook_endpoints WHERE id = ?", "endpoint_deleted"},
	}
	for cause, state := range states {
		for condition, at := range endpoints {
			for _, action := range []string{"retry", "cancel"} {
				t.Run(action+" "+cause+" "+condition, func(t *testing.T) {
					receiver := rig.NewReceiver(t, state.answer, 200)
					e := s.subscribe(t, receiver.URL, object{"final_statuses": []int{400}})
					id := s.send(t, "", object{"endpoint_id": e.ID}, state.fields)
					s.awaitCause(t, id, cause)
					if at.change != "" {
						s.Exec(t, at.change, e.ID)
					}
					if condition == "deleted" { // As the engine would, in a moment.
						s.Exec(t, "UPDATE wp_webhook_queue SET status = 'failed', reason = 'endpoint_deleted' WHERE id = ? AND status = 'pending'", id)
					}
					s.requireTrueAnswer(t, action, id, e, receiver, at.held)
				})
			}
		}
	}
}

// requireTrueAnswer takes the cause that holds the endpoint's webhooks, if any does.
func (s *site) requireTrueAnswer(t *testing.T, action string, id int64, e endpoint, receiver *rig.Receiver, held string) {
	before, sent := s.judged(t, id), receiver.Count()

	answer, err := s.Do(fmt.Sprintf("POST /v1/webhooks/%d/%s", id, action), nil)

	require.NoError(t, err)
	if offered := action == "retry" && before.Verdict.CanRetry || action == "cancel" && before.Verdict.CanCancel; !offered {
		require.Equal(t, http.StatusConflict, answer.Status)
		require.Equal(t, before, s.judged(t, id))
		return
	}
	require.Equal(t, http.StatusOK, answer.Status)
	said := rig.Decode[judged](t, answer).Verdict
	if action == "cancel" {
		require.Equal(t, "not_delivered cancelled", said.State+" "+said.Cause)
		return
	}
	if held != "" {
		require.Equal(t, "waiting "+held+" resume", said.State+" "+said.Cause+" "+said.Action)
		require.Equal(t, sent, receiver.Count())
		s.Call(t, http.StatusOK, e.route("POST", "/resume"), nil)
	}
	s.awaitCause(t, id, "accepted")
	require.Equal(t, sent+1, receiver.Count())
}

func TestResumeSendsWhatWasInBackoffAndATestPassesThePause(t *testing.T) {
	on(t, everyPart, func(t *testing.T, s *site) {
		receiver := rig.NewReceiver(t, 500, 500, 500, 500, 200)
		e := s.startCluster(t).subscribe(t, receiver.URL)
		require.Equal(t, "untried", s.healthOf(t, e))
		s.emitMany(t, 3)
		s.AwaitCount(t, 3, "attempts = 1 AND status = 'pending'")
		s.Call(t, http.StatusOK, e.route("POST", "/pause"), nil)

		test := rig.Decode[rig.Webhook](t, s.Call(t, http.StatusAccepted, e.route("POST", "/test"), nil))
		s.AwaitWebhook(t, test.ID, "pending", 1)
		require.Equal(t, "hookqueue.test", eventType(receiver.Await(t, 4)[3]))

		resumed := ok[struct{ Health struct{ State string } }](t, s, e.route("POST", "/resume"), nil)
		require.Contains(t, []string{"failing", "up"}, resumed.Health.State)
		s.awaitCompleted(t, 4)
		require.Equal(t, 8, receiver.Count())
		require.Equal(t, "up", s.healthOf(t, e))
	})
}

func TestAReceiverIsNotUpUntilItHasAnswered(t *testing.T) {
	s := anywhere(t).start(t)
	e := s.subscribe(t, rig.NewReceiver(t, 410).URL)
	s.emitMany(t, 1)
	s.awaitEndpoint(t, e, "disabled")

	s.Call(t, http.StatusOK, e.route("POST", "/resume"), nil)
	require.Equal(t, "failing", s.healthOf(t, e))
	require.Zero(t, s.Int(t, "SELECT streak_since FROM wp_webhook_destinations"), "the time before the resume must not count towards disabling")
	s.Call(t, http.StatusOK, e.route("PATCH", ""), object{"url": rig.NewReceiver(t).URL})
	require.Equal(t, "untried", s.healthOf(t, e))
	s.act(t, http.StatusOK, 1, "retry", nil)
	s.awaitCompleted(t, 1)
	require.Equal(t, "up", s.healthOf(t, e))
}

func TestWhatAnOldURLSaidDoesNotHoldUpTheNewOne(t *testing.T) {
	on(t, everyPart, func(t *testing.T, s *site) {
		late := make(chan struct{})
		old, corrected := scripted(t, func(w http.ResponseWriter, r rig.Request) {
			w.Header().Set("Retry-After", "3600")
			status := http.StatusServiceUnavailable // A 429 would shrink the window to one row, and the test needs two.
			if r.N > 1 {
				<-late
				status = map[int]int{2: http.StatusGone, 3: http.StatusOK}[r.N]
			}
			w.WriteHeader(status)
		}), rig.NewReceiver(t)
		e := s.start(t, outlastsTheTest).subscribe(t, old.URL)
		s.awaitCause(t, s.sendTo(t, e, 1), "retry_after")
		scheduled := s.send(t, "", object{"endpoint_id": e.ID, "deliver_at": never})
		s.awaitCause(t, s.sendTo(t, e, 2), "awaiting_answer")
		old.Await(t, 2)
		s.sendTo(t, e, 3)
		old.Await(t, 3)

		s.Call(t, http.StatusOK, e.route("PATCH", ""), object{"url": corrected.URL})
		close(late)

		s.awaitCompleted(t, 3)
		requireOnceEach(t, corrected, 2)
		require.Equal(t, "up", s.healthOf(t, e))
		require.Equal(t, corrected.URL, s.awaitCause(t, scheduled, "scheduled").URL)
		s.requireFinds(t, map[string][]int64{"status=pending&url=" + corrected.URL: {scheduled}, "status=pending&url=" + old.URL: nil})
	})
}

func TestACancelInFlightSaysThatTheRequestHasLeftAndThenItsAnswer(t *testing.T) {
	s := anywhere(t).start(t, outlastsTheTest)
	receiver, open := gated(t)
	id := s.send(t, receiver.URL)
	receiver.Await(t, 1)

	require.Equal(t, "cancelled_in_flight", ok[judged](t, s, fmt.Sprintf("POST /v1/webhooks/%d/cancel", id), nil).Verdict.Cause)
	open()
	require.Equal(t, "delivered", s.awaitCause(t, id, "accepted_before_cancel").Verdict.State)
}

func TestAWebhookRetriedElsewhereIsNoLongerExplainedByItsEndpoint(t *testing.T) {
	s, first, second := anywhere(t).start(t), rig.NewReceiver(t, 410), rig.NewReceiver(t, 500)
	e := s.subscribe(t, first.URL)
	id := s.sendTo(t, e, 1)
	s.awaitEndpoint(t, e, "disabled")
	require.Equal(t, "resume_and_retry", s.awaitCause(t, id, "gone").Verdict.Action)

	s.act(t, http.StatusOK, id, "retry", object{"url": second.URL})

	require.Zero(t, s.awaitCause(t, id, "backoff").Verdict.EndpointID)
}

func TestAStaleOrRepeatedRequestChangesNothing(t *testing.T) {
	on(t, everyStore, func(t *testing.T, s *site) {
		receiver := rig.NewReceiver(t, 500, 200)
		s.start(t)
		created := atOnce(t, 3, func(int) (rig.Answer, error) {
			return s.Do("POST /v1/endpoints", object{"url": receiver.URL, "idempotency_key": "form-1", "headers": object{"X-Key": "hush"}})
		})
		e := rig.Decode[endpoint](t, created[0])
		require.Equal(t, []endpoint{e, e}, []endpoint{rig.Decode[endpoint](t, created[1]), rig.Decode[endpoint](t, created[2])})

		s.refuses(t, http.StatusConflict, "POST /v1/endpoints", object{"url": receiver.URL + "/other", "idempotency_key": "form-1"}, "other settings")

		s.Call(t, http.StatusOK, e.route("PATCH", ""), object{"description": "first", "if_version": 0})
		s.refuses(t, http.StatusConflict, e.route("PATCH", ""), object{"description": "second", "if_version": 0}, "has changed it")
		for _, slip := range []string{"*******", "********x", "*********"} {
			s.refuses(t, http.StatusUnprocessableEntity, e.route("PATCH", ""), object{"headers": object{"X-Key": slip}}, "partly the mask")
		}

		id := s.sendTo(t, e, 1)
		for _, cause := range []string{"backoff", "accepted"} {
			seen := object{"if_version": s.awaitCause(t, id, cause).Version}
			s.act(t, http.StatusOK, id, "retry", seen)
			s.awaitCause(t, id, "accepted")
			s.refuses(t, http.StatusConflict, fmt.Sprintf("POST /v1/webhooks/%d/retry", id), seen, "is now completed")
		}
		require.Equal(t, 3, receiver.Count())
	})
}
