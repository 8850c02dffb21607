package worker

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/shared/retry"
	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

const (
	shopURL    = "https://shop.test/hook"
	shopOrigin = "https://shop.test:443"
)

var noon = time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)

// ordinary is a job for an endpoint that is well.
func ordinary(id int64) *job {
	endpoint := webhook.Endpoint{ID: 7, URL: shopURL, Status: webhook.Active, Credentials: &webhook.Credentials{}}
	j := newJob(store.Claim{ID: id, Route: webhook.RouteTo(endpoint), Destination: 7, Size: 100}, noon)
	j.to, j.policy = webhook.Destination{ID: 7, Name: shopOrigin, Endpoint: &endpoint}, retry.Policy{Schedule: retry.Schedule{time.Hour}}
	j.policy.DisableAfter = time.Hour
	return j
}

func TestTheVerdictObeysTheRowAndItsDestinationAsTheyNowStand(t *testing.T) {
	park := store.Move{To: store.Park}
	for name, c := range map[string]struct {
		change    func(*job)
		outOfTurn bool
		want      store.Move
	}{
		"nothing in the way":    {change: func(*job) {}, want: send},
		"SQL broke its URL":     {change: func(j *job) { j.URL = "nonsense" }, want: giveUp(webhook.InvalidURL)},
		"SQL changed its URL":   {change: func(j *job) { j.URL, j.to.Endpoint = shopURL+"2", nil }, want: store.Move{To: store.Resort}},
		"its endpoint is gone":  {change: func(j *job) { j.to.Endpoint = nil }, outOfTurn: true, want: giveUp(webhook.EndpointDeleted)},
		"a wrong endpoint URL":  {change: func(j *job) { j.to.Endpoint.URL = "nonsense" }, want: giveUp(webhook.InvalidURL)},
		"out of turn":           {change: func(*job) {}, outOfTurn: true, want: park},
		"out of turn, paused":   {change: func(j *job) { j.to.Endpoint.Status = webhook.Paused }, outOfTurn: true, want: park},
		"paused, and too large": {change: func(j *job) { j.to.Endpoint.Status, j.Size = webhook.Paused, 101 }, want: handBack},
		"no key to sign with":   {change: func(j *job) { j.to.Endpoint.Credentials = nil }, want: handBack},
		"down":                  {change: func(j *job) { j.to.DownSince, j.to.ProbeID = noon, 2 }, want: handBack},
		"down, and the probe":   {change: func(j *job) { j.to.DownSince, j.to.ProbeID = noon, 1 }, want: send},
		"too large":             {change: func(j *job) { j.Size = 101 }, want: giveUp(webhook.PayloadTooLarge)},
		"wrong headers":         {change: func(j *job) { j.Headers = "{" }, want: giveUp(webhook.InvalidHeaders)},
	} {
		t.Run(name, func(t *testing.T) {
			j := ordinary(1)
			c.change(j)
			require.Equal(t, c.want, j.decide(c.outOfTurn, 100))
		})
	}
}

func TestARowFollowsItsEndpointToANewURL(t *testing.T) {
	j := ordinary(1)
	j.to.Endpoint.URL, j.Headers = "https://moved.test/new", `{"X-Own": "1"}`
	require.Equal(t, send, j.decide(false, 100))
	require.Equal(t, "https://moved.test/new", j.target.String())
	require.Equal(t, map[string]string{"X-Own": "1"}, j.headers)
}

func TestARowsHeadersLieOverItsEndpoints(t *testing.T) {
	type headers = map[string]string
	for own, want := range map[string]headers{
		``:                           {"x-key": "endpoint"},
		`[]`:                         {"x-key": "endpoint"},
		`{"x-own": "row"}`:           {"x-key": "endpoint", "x-own": "row"},
		`{"X-KEY": "row"}`:           {"X-KEY": "row"},
		`["X-Own: row"]`:             nil,
		`{"X-Own": 1}`:               nil,
		`{"X-Own": "two\r\nlines"}`:  nil,
		`{"Webhook-Id": "reserved"}`: nil,
	} {
		j := ordinary(1)
		j.Headers, j.to.Endpoint.Credentials.Headers = own, headers{"x-key": "endpoint"}
		all, valid := j.allHeaders()
		require.Equal(t, want, all, own)
		require.Equal(t, want != nil, valid, own)
		require.Equal(t, headers{"x-key": "endpoint"}, j.to.Endpoint.Credentials.Headers, "other jobs share these")
	}
}

func TestAnAttemptIsAProbeWhileDownAndEarlyIfItsBackoffWasCut(t *testing.T) {
	j := ordinary(1)
	require.Equal(t, webhook.Regular, j.kind())
	j.Early = true
	require.Equal(t, webhook.Early, j.kind())
	j.to.DownSince = noon
	require.Equal(t, webhook.Probe, j.kind())
}

func TestJobsBeyondALimitAreHandedBack(t *testing.T) {
	for limit, sent := range map[int]int{-1: 0, 0: 0, 1: 1, 2: 2, 5: 2} {
		jobs := []*job{ordinary(1), ordinary(2)}
		require.Equal(t, jobs[:sent], sendOnly(limit, jobs))
		require.Len(t, toSend(jobs), sent)
		for _, j := range jobs[sent:] {
			require.Equal(t, handBack, j.move)
		}
	}
}

func TestAnOfferedRowOfAFailingDestinationGoesBackToBePaced(t *testing.T) {
	route := webhook.Route{URL: "https://shop.test/"}
	_, destination, _ := route.Resolve()
	j := &job{Claim: store.Claim{Route: route, Destination: destination}, to: webhook.Destination{ID: destination}, offered: true}
	require.Equal(t, send, j.decide(false, 1))
	j.to.FailingSince = time.Now()
	require.Equal(t, handBack, j.decide(false, 1))
}
