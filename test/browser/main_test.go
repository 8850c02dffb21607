// Package browser uses the dashboard of the built engine in Chromium.
//
// These runs are longer, and not part of CI. -cluster needs the servers of `scripts/install mysql rabbitmq`.
//
//	scripts/test browser -run Case -cluster     # MySQL and RabbitMQ 4, two producers and three consumers, behind HTTPS
//	scripts/test browser -tags long -run Long   # a search through 300,000 webhooks
//
// These take docs/images/dashboard.png again, of a real engine on MariaDB and RabbitMQ with a sample shop's traffic.
// The chart's earlier minutes are made up. -gallery also saves every page, into a folder that exists.
//
//	scripts/test browser -tags pictures -run Pictures
//	scripts/test browser -tags pictures -run Pictures -gallery=/tmp/pages
package browser

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"os"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/hookqueue/hookqueue/test/rig"
)

var chromium context.Context

func TestMain(m *testing.M) {
	ctx, stop := chromedp.NewExecAllocator(context.Background(), append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("accept-lang", "en"),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-site-isolation-trials", true), // so that a tab can read its frames; cookies are not affected
		chromedp.Flag("ignore-certificate-errors", true),     // of the proxy that a test starts
		chromedp.Flag("host-resolver-rules", "MAP shop.test 127.0.0.1, MAP hooks.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))...)
	defer stop()
	chromium, _ = chromedp.NewContext(ctx)
	if err := chromedp.Do(chromium); err != nil {
		log.Panicf("starting Chromium, which scripts/test installs: %v", err)
	}
	m.Run()
	for _, stop := range closers {
		stop()
	}
}

func start(t *testing.T, settings ...rig.Settings) (*rig.Site, *rig.Engine) {
	t.Helper()
	site := rig.NewSite(t, rig.Stack{}, settings...)
	return site, site.Start(t, "serve")
}

type created struct {
	ID     int64
	Secret string
	Token  string
}

func addEndpoint(t *testing.T, engine *rig.Engine, settings rig.JSON) created {
	t.Helper()
	return rig.Decode[created](t, engine.Call(t, http.StatusCreated, "POST /v1/endpoints", settings))
}

func addKey(t *testing.T, engine *rig.Engine, name, scope string) created {
	t.Helper()
	return rig.Decode[created](t, engine.Call(t, http.StatusCreated, "POST /v1/keys", rig.JSON{"name": name, "scope": scope}))
}

func publishEvent(t *testing.T, engine *rig.Engine, eventType string, data rig.JSON) {
	t.Helper()
	engine.Call(t, http.StatusAccepted, "POST /v1/events", rig.JSON{"type": eventType, "payload": rig.JSON{"type": eventType, "data": data}})
}

func answering(status int, body string) rig.Script {
	return func(w http.ResponseWriter, _ rig.Request) {
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

func webhookPath(id int64) string { return fmt.Sprint("/webhooks/", id) }
