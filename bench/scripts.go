package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/hookqueue/hookqueue/test/rig"
)

// smallScript keeps n first, where the receiver looks for it.
const smallScript = `function handler(webhook) {
  const { n, data } = webhook.payload;
  webhook.headers["X-Source"] = "blog";
  webhook.payload = { n, author: data.user_id, tags: data.tags.join(","), text: data.content };
  return webhook;
}`

const endlessScript = `function handler(webhook) { for (;;) {} }`

// errTooOld leaves a measure out for a binary from -against.
var errTooOld = errors.New("left out: this binary has no scripts, and no webhooks that name an endpoint")

func measureEndpointDrain(ctx context.Context, t *trial) error {
	return t.drainToEndpoint(ctx, drainedToEndpoint, "")
}

func measureScript(ctx context.Context, t *trial) error {
	return t.drainToEndpoint(ctx, drainedByScript, smallScript)
}

func (t *trial) drainToEndpoint(ctx context.Context, f *figure, script string) error {
	arrivals := t.expect(t.rows)
	if err := t.start(1); err != nil {
		return err
	}
	endpoint, err := t.createEndpoint(arrivals, script)
	if err != nil {
		return err
	}
	if err := t.stopEngines(); err != nil {
		return err
	}
	if err := t.fillEndpoint(ctx, t.rows, endpoint); err != nil {
		return err
	}
	return t.drain(ctx, f, arrivals, 1)
}

// measureLooping shows how much a script that never ends delays another endpoint's script.
func measureLooping(ctx context.Context, t *trial) error {
	const backlog, interval = 2000, 50 * time.Millisecond
	if err := t.startFully(ctx); err != nil {
		return err
	}
	arrivals := t.expect(int(t.window / interval))
	healthy, err := t.createEndpoint(arrivals, smallScript)
	if err != nil {
		return err
	}
	looping, err := t.createEndpoint(t.expect(0), endlessScript)
	if err != nil {
		return err
	}
	if err := t.fillEndpoint(ctx, backlog, looping); err != nil {
		return err
	}
	if err := t.awaitTaken(ctx, looping); err != nil {
		return err
	}
	_, p99, err := timeDelays(ctx, interval, arrivals, func(n int) error {
		return t.post(t.api.URL+"/v1/webhooks", fmt.Appendf(nil, `{"endpoint_id":%d,"payload":%s}`, healthy, payload(n)))
	})
	if err == nil {
		t.record(besideLooping, p99)
	}
	return err
}

// createEndpoint sends even an empty script, since a binary that is too old refuses the field.
func (t *trial) createEndpoint(arrivals *tally, script string) (id int64, err error) {
	answer, err := t.api.Do("POST /v1/endpoints", rig.JSON{"url": t.listen(arrivals.receive), "script": script})
	switch {
	case err != nil:
		return 0, err
	case answer.Status == http.StatusUnprocessableEntity && t.binary != "":
		return 0, errTooOld
	case answer.Status != http.StatusCreated:
		return 0, fmt.Errorf("POST /v1/endpoints: %d %.500s", answer.Status, answer.Body)
	}
	var endpoint struct{ ID int64 }
	err = json.Unmarshal(answer.Body, &endpoint)
	return endpoint.ID, err
}

func (t *trial) fillEndpoint(ctx context.Context, count int, endpoint int64) error {
	return t.insert(ctx, "wp_webhook_queue (endpoint_id, payload)", count, func(n int) []any {
		return []any{endpoint, payload(n)}
	})
}

// awaitTaken returns once a consumer has begun on the endpoint's webhooks.
func (t *trial) awaitTaken(ctx context.Context, endpoint int64) error {
	const query = "SELECT COUNT(*) FROM wp_webhook_queue WHERE endpoint_id = ? AND (status = 'processing' OR attempts > 0)"
	ctx, cancel := context.WithTimeoutCause(ctx, patience, errors.New("no consumer took the backlog"))
	defer cancel()
	for {
		var taken int
		if err := t.db.QueryRowContext(ctx, query, endpoint).Scan(&taken); err != nil || taken > 0 {
			return err
		}
		if err := pause(ctx, 50*time.Millisecond); err != nil {
			return err
		}
	}
}
