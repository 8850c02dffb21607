package stored_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
)

var record = flag.String("record", "", "store today's data in this new `folder` of testdata")

const exactPayload = `{"z": 1.10, "a": "café 😀", "big": 12345678901234567890123}`

// TestTodaysDataCanBeRecorded keeps the recorder working until the next format needs it.
func TestTodaysDataCanBeRecorded(t *testing.T) {
	if *record == "" {
		site := rig.NewSite(t, rig.Stack{}, settings)
		require.Len(t, fill(t, site).WaitingIDs, 2)
		return
	}
	folder := filepath.Join("testdata", *record)
	require.NoError(t, os.Mkdir(folder, 0o750))
	onEveryStore(t, func(t *testing.T, store string, stack rig.Stack) {
		site, path := rig.NewSite(t, stack, settings), filepath.Join(folder, store)
		said, err := json.MarshalIndent(fill(t, site), "", " ")
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(path+".json", said, 0o600))
		if store == embedded {
			site.Exec(t, "VACUUM INTO ?", path+".db")
			return
		}
		host, port, _ := net.SplitHostPort(stack.MySQL.Addr)
		output, err := exec.Command("mariadb-dump", "--no-defaults", "-uroot", "-h"+host, "-P"+port, "--compact", "--skip-extended-insert",
			"--default-character-set=utf8mb4", "--result-file="+path+".sql", site.Database).CombinedOutput()
		require.NoError(t, err, "%s", output)
	})
}

// fill leaves something in every table, and a row in every state that can wait for years.
func fill(t *testing.T, site *rig.Site) (was memory) {
	engine := site.Start(t, "serve")
	call := func(status int, route string, body any) rig.JSON {
		return rig.Decode[rig.JSON](t, engine.Call(t, status, route, body))
	}
	well, gone, failing := rig.NewReceiver(t), rig.NewReceiver(t, http.StatusGone), rig.NewReceiver(t, http.StatusInternalServerError)

	was.Repeat = fmt.Sprintf(`{"url": %q, "payload": %s, "idempotency_key": "first", "headers": {"X-Row": "1"}}`, well.URL, exactPayload)
	engine.AwaitWebhook(t, engine.Publish(t, was.Repeat), "completed", 1)
	engine.AwaitWebhook(t, site.Insert(t, gone.URL, `{"user_id": 42}`), "failed", 1)
	engine.Publish(t, rig.JSON{"url": "https://receiver.invalid/", "payload": 3, "deliver_at": "2099-01-01T00:00:00Z"})

	was.KeyToken = call(http.StatusCreated, "POST /v1/keys", rig.JSON{"name": "shop", "scope": "publish"})["token"].(string)
	was.EndpointSecret = call(http.StatusCreated, "POST /v1/endpoints", rig.JSON{
		"url": failing.URL, "description": "CRM", "event_types": []string{"post.*"}, "filter": rig.JSON{"kind": "page"},
		"headers": rig.JSON{"X-Endpoint": "kept"}, "max_concurrency": 5, "rate_limit": 50.5,
	})["secret"].(string)
	for _, eventType := range []string{"post.published", "post.updated", "nobody.listens"} {
		call(http.StatusAccepted, "POST /v1/events", rig.JSON{"type": eventType, "payload": rig.JSON{"kind": "page"}, "ordering_key": "post-7"})
	}
	site.AwaitCount(t, 1, "endpoint_id = 1 AND status = 'pending' AND attempts = 1")
	rig.Eventually(t, "the last event is fanned out", func() bool { return call(http.StatusOK, "GET /v1/events/3", nil)["status"] != "pending" })
	call(http.StatusOK, "POST /v1/endpoints/1/pause", nil)

	was.WaitingIDs = []string{engine.Webhook(t, 4).WebhookID, engine.Webhook(t, 5).WebhookID}
	was.Tenants = new(fillTenants(t, site, engine))
	was.Answers = readAnswers(t, site, engine)
	secret, code := site.Run(t, nil, "secret")
	require.Zero(t, code, secret)
	was.DefaultSecret = strings.TrimSpace(secret)

	require.NoError(t, engine.Stop())
	site.Exec(t, `INSERT INTO wp_webhook_events (type, payload, ordering_key) VALUES ('post.trashed', '{"kind": "page"}', 'post-7')`)
	site.Exec(t, `INSERT INTO wp_webhook_events (type, payload, hookqueue_tenant) VALUES ('order.paid', '{"id": 8}', 'acme')`)
	return was
}

func readAnswers(t *testing.T, site *rig.Site, engine *rig.Engine) map[string]any {
	paths := strings.Fields(`events/1 events/3 events/4 endpoints/1?reveal=true endpoints/2?reveal=true endpoints/3 endpoints/4 endpoints/5
		keys destinations tenants tenants/acme?reveal=true tenants/acme/portal event-types?tenant=acme`)
	for _, id := range site.Strings(t, "SELECT id FROM wp_webhook_queue") {
		paths = append(paths, "webhooks/"+id)
	}
	answers := map[string]any{}
	for _, path := range paths {
		answer := rig.Decode[any](t, engine.Call(t, http.StatusOK, "GET /v1/"+path, nil))
		dropVerdicts(answer)
		answers["GET /v1/"+path] = answer
	}
	return answers
}

// dropVerdicts leaves out what is not stored, and changes as time goes by.
func dropVerdicts(answer any) {
	switch answer := answer.(type) {
	case map[string]any:
		delete(answer, "verdict")
		for _, value := range answer {
			dropVerdicts(value)
		}
	case []any:
		for _, value := range answer {
			dropVerdicts(value)
		}
	}
}
