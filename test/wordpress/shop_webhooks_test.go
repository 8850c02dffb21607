package wordpress

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
)

// shopHelpers let a visitor's request change an order, and mark any payload that such a request builds.
const shopHelpers = `
	add_filter('http_allowed_safe_ports', fn($ports, $host, $url) => [parse_url($url, PHP_URL_PORT)], 10, 3);
	add_filter('pre_http_request', fn($reply, $args) => is_string($args['body']) && 0 === strpos($args['body'], 'webhook_id=') ? ['response' => ['code' => 200]] : $reply, 10, 2);
	add_filter('woocommerce_webhook_payload', fn($payload) => isset($_GET['note']) ? ['built' => 'while the visitor waited'] : $payload);
	add_action('wp_loaded', function () {
		if (isset($_GET['note'])) { note($_GET['order'], $_GET['note']); exit; }
	});
	function note($id, $text) { $order = wc_get_order((int) $id); $order->set_customer_note($text); $order->save(); }
	function save_webhook($id, $props) {
		$webhook = new WC_Webhook($id);
		$webhook->set_props($props + ($id ? [] : ['name' => '<b>ERP', 'topic' => 'order.updated', 'status' => 'active', 'secret' => 's3 & é', 'user_id' => 1, 'pending_delivery' => false]));
		return $webhook->save();
	}`

// A handover is one webhook of WooCommerce for updated orders, an order, and the webhook's receiver.
type handover struct {
	*blog
	whole          *testing.T // outlives the cases
	admin          session
	erp            *rig.Receiver
	webhook, order int
}

func ownWebhooks(t *testing.T, b *blog, admin session) {
	require.NoError(t, b.MustUse("shop-helpers", shopHelpers))
	h := &handover{blog: b, whole: t, admin: admin, erp: rig.NewReceiver(t)}
	h.order = b.id(t, `(new WC_Order())->save()`)
	h.webhook = b.id(t, `save_webhook(0, ['delivery_url' => '%s'])`, h.erp.URL)

	for _, c := range []struct {
		name string
		test func(*testing.T)
	}{
		{"the receiver gets the same request", h.sameRequest},
		{"with retries, in order, and 302 as success", h.retries},
		{"equal ones that wait become one", h.merging},
		{"what a plugin saves after a delivery is an event", h.savingAfterwards},
		{"WooCommerce delivers what cannot be stored", h.failedStoring},
		{"while the engine is down", h.engineDown},
		{"a copy of the site sends nothing", h.onACopy},
		{"endpoints follow their webhooks", h.following},
		{"switching back loses nothing", h.switchingBack},
	} {
		if !t.Run(c.name, c.test) {
			return
		}
	}
}

func (h *handover) note(t *testing.T, text string) {
	t.Helper()
	rig.Client{URL: h.URL()}.Call(t, http.StatusOK, fmt.Sprintf("GET /index.php?order=%d&note=%s", h.order, url.QueryEscape(text)), nil)
}

// next gives the note in the next request, and who sent it.
func (h *handover) next(t *testing.T) string {
	t.Helper()
	request := h.erp.Next(t)
	var order struct {
		Note string `json:"customer_note"`
	}
	require.NoError(t, json.Unmarshal([]byte(request.Payload), &order))
	require.NotEmpty(t, order.Note, request.Payload)
	if request.ID == "" {
		return order.Note + " from WooCommerce"
	}
	return order.Note
}

func (h *handover) runScheduled(t *testing.T) string {
	t.Helper()
	return h.php(t, `echo run_scheduled_webhooks();`)
}

func (h *handover) awaitDelivered(t *testing.T) {
	t.Helper()
	h.awaitRelay(t)
	h.store.AwaitCount(t, 0, "status <> 'completed'")
}

// endpoint gives nil if the webhook has none.
func (h *handover) endpoint(t *testing.T, webhook int) rig.JSON {
	t.Helper()
	for _, e := range rig.Decode[struct{ Items []rig.JSON }](t, h.engine.Call(t, http.StatusOK, "GET /v1/endpoints", nil)).Items {
		if strings.HasPrefix(e["name"].(string), fmt.Sprintf("woocommerce-%d-", webhook)) {
			return e
		}
	}
	return nil
}

func (h *handover) route(t *testing.T, method, rest string) string {
	t.Helper()
	return fmt.Sprint(method, " /v1/endpoints/", h.endpoint(t, h.webhook)["id"], rest)
}

func (h *handover) sameRequest(t *testing.T) {
	h.note(t, "Olá/🌎")
	require.Equal(t, "1", h.runScheduled(t))
	original := h.erp.Next(t)
	require.Empty(t, original.ID)

	page := h.admin.submit(t, eventsPage, "take_woocommerce", nil)
	require.Contains(t, page, `"hookqueue-carrier">Hookqueue<`)
	require.NotContains(t, page, "<b>ERP")
	require.Subset(t, h.endpoint(t, h.webhook), rig.JSON{"direct_only": true, "timeout_seconds": 60.0, "url": h.erp.URL})

	h.php(t, `do_action('woocommerce_update_order', %d, wc_get_order(%[1]d));`, h.order)
	ours := h.erp.Next(t)
	require.NotEmpty(t, ours.ID)
	require.Equal(t, original.Payload, ours.Payload)
	for name, values := range original.Header {
		switch name {
		case "Connection", "Accept-Encoding", "Referer": // WordPress's HTTP library adds them.
		case "X-Wc-Webhook-Delivery-Id": // It changes every second.
			require.NotEmpty(t, ours.Header[name])
		default:
			require.Equal(t, values, ours.Header[name], name)
		}
	}
	require.Equal(t, "0", h.runScheduled(t))
}

func (h *handover) retries(t *testing.T) {
	h.awaitDelivered(t)
	h.engine.Call(t, http.StatusOK, h.route(t, "PATCH", ""), rig.JSON{"retry_delays_seconds": []int{3600}})
	h.erp.Answer(rig.Statuses(http.StatusSeeOther))
	h.note(t, "first")
	require.Equal(t, "first", h.next(t))
	h.store.AwaitCount(t, 1, "status = 'pending' AND attempts = 1")

	h.erp.Answer(rig.Statuses(http.StatusFound))
	h.note(t, "second")
	h.store.AwaitCount(t, 2, "status <> 'completed' AND ordering_key LIKE 'woocommerce.order:%' AND event_id IS NULL")
	first := h.store.Int(t, "SELECT id FROM wp_webhook_queue WHERE status = 'pending' AND attempts = 1")
	h.engine.Call(t, http.StatusOK, fmt.Sprintf("POST /v1/webhooks/%d/retry", first), nil)
	require.Equal(t, []string{"first", "second"}, []string{h.next(t), h.next(t)})
	h.awaitDelivered(t)
	h.erp.Answer(rig.Statuses(http.StatusOK))
}

func (h *handover) merging(t *testing.T) {
	before := h.erp.Count()
	h.php(t, `$GLOBALS['hookqueue']->backlog->add('woocommerce.webhook', array_fill(0, 3, [%d, %d]));`, h.webhook, h.order)
	h.runCron(t)
	require.Equal(t, "second", h.next(t))
	h.awaitDelivered(t)
	require.Equal(t, before+1, h.erp.Count())
}

func (h *handover) savingAfterwards(t *testing.T) {
	h.php(t, `Hookqueue\Settings::save_events(['post.published'], ['post'], []);`)
	h.news(t)
	h.php(t, `relay_here(); add_action('woocommerce_webhook_delivery', fn() => publish('Sold')); note(%d, 'sold');`, h.order)
	require.Equal(t, "sold", h.next(t))
	require.Equal(t, "Sold", h.byType(t)["post.published"]["title"])
	h.awaitDelivered(t)
}

func (h *handover) failedStoring(t *testing.T) {
	const refuse = `relay_here(); ini_set('error_log', '/dev/null');
		add_filter('query', fn($sql) => preg_match('/^INSERT INTO .?wp_(%s)/', $sql) ? 'SELECT no_such_column' : $sql);
		note(%d, '%s');`
	h.php(t, refuse, "(hookqueue_outbox|webhook_queue).*endpoint_id", h.order, "no outbox")
	require.Equal(t, "no outbox from WooCommerce", h.next(t))

	h.php(t, `relay_here(); add_filter('woocommerce_webhook_http_args', fn($args) => ['cookies' => ['pass' => '1']] + $args); note(%d, 'cookie');`, h.order)
	require.Equal(t, "cookie from WooCommerce", h.next(t))

	h.php(t, refuse, "hookqueue_sweeps", h.order, "no backlog")
	require.Equal(t, "1", h.runScheduled(t))
	require.Equal(t, "no backlog", h.next(t), "what Action Scheduler starts is stored too")
	h.awaitDelivered(t)
}

func (h *handover) engineDown(t *testing.T) {
	h.engine.Kill()
	for _, text := range []string{"one", "two"} {
		h.note(t, text)
		rig.Eventually(t, "the payload is stored", func() bool {
			var due int
			require.NoError(t, h.db.QueryRow("SELECT COUNT(*) FROM wp_hookqueue_sweeps").Scan(&due))
			return due == 0
		})
	}
	h.startEngine(h.whole)
	rig.Eventually(t, "the outbox is empty", func() bool {
		h.php(t, `do_action('hookqueue_relay');`)
		return h.outbox(t, "TRUE") == 0
	})
	require.Equal(t, []string{"one", "two"}, []string{h.next(t), h.next(t)})
	h.awaitDelivered(t)
}

func (h *handover) onACopy(t *testing.T) {
	original, before := h.endpoint(t, h.webhook), h.erp.Count()
	const asCopy = `add_filter('pre_option_home', fn() => 'http://copy.test'); relay_here();`
	h.php(t, asCopy+`note(%d, 'copied'); save_webhook(%d, ['status' => 'paused']);`, h.order, h.webhook)
	require.Equal(t, "0", h.php(t, asCopy+`echo run_scheduled_webhooks(); do_action('hookqueue_relay');`))

	// As a site of its own, it gets endpoints of its own.
	h.php(t, asCopy+`$GLOBALS['hookqueue']->backlog->clear(); $GLOBALS['hookqueue']->outbox->clear();
		$kept = get_option('hookqueue_woocommerce_endpoints');
		Hookqueue\Site::trust();
		save_webhook(%d, ['status' => 'active']);
		$own = get_option('hookqueue_woocommerce_endpoints')[%[1]d]['id'];
		$own !== $kept[%[1]d]['id'] or exit(1);
		(new Hookqueue\Client())->delete("/v1/endpoints/$own");
		remove_all_filters('pre_option_home');
		Hookqueue\Site::trust();
		update_option('hookqueue_woocommerce_endpoints', $kept);`, h.webhook)
	require.Equal(t, original["version"], h.endpoint(t, h.webhook)["version"])
	require.Equal(t, "active", h.endpoint(t, h.webhook)["status"])
	require.Equal(t, before, h.erp.Count())
}

func (h *handover) following(t *testing.T) {
	added := h.id(t, `save_webhook(0, ['delivery_url' => '%s/added'])`, h.erp.URL)
	require.Equal(t, h.erp.URL+"/added", h.endpoint(t, added)["url"])
	h.php(t, `save_webhook(%d, ['status' => 'paused']);`, added)
	require.Equal(t, "paused", h.endpoint(t, added)["status"])
	h.php(t, `save_webhook(%d, ['status' => 'active']);`, added)
	require.Equal(t, "active", h.endpoint(t, added)["status"])
	h.php(t, `save_webhook(%d, ['status' => 'paused']); delete_option('hookqueue_woocommerce_endpoints');
		save_webhook(%[1]d, ['status' => 'active']);`, added)
	require.Equal(t, "active", h.endpoint(t, added)["status"], "after the plugin was deleted and installed again")
	h.php(t, `wc_get_webhook(%d)->delete(true);`, added)
	require.Nil(t, h.endpoint(t, added))

	// A new URL and secret apply to a webhook that already waits.
	h.engine.Call(t, http.StatusOK, h.route(t, "POST", "/pause"), nil)
	h.note(t, "waiting")
	h.store.AwaitCount(t, 1, "status <> 'completed' AND event_id IS NULL")
	h.awaitRelay(t)
	h.php(t, `save_webhook(%d, ['delivery_url' => '%s/moved', 'secret' => 'new']);`, h.webhook, h.erp.URL)
	h.engine.Call(t, http.StatusOK, h.route(t, "POST", "/resume"), nil)
	moved := h.erp.Next(t)
	signature := hmac.New(sha256.New, []byte("new"))
	signature.Write([]byte(moved.Payload))
	require.Equal(t, "/moved", moved.URL.Path)
	require.Equal(t, base64.StdEncoding.EncodeToString(signature.Sum(nil)), moved.Header.Get("X-WC-Webhook-Signature"))
	h.awaitDelivered(t)

	h.engine.Call(t, http.StatusNoContent, h.route(t, "DELETE", ""), nil)
	h.note(t, "to a new endpoint")
	require.Equal(t, "to a new endpoint", h.next(t))
	h.awaitDelivered(t)
}

func (h *handover) switchingBack(t *testing.T) {
	h.engine.Call(t, http.StatusOK, h.route(t, "POST", "/pause"), nil)
	h.note(t, "held")
	h.awaitRelay(t)

	require.Contains(t, h.admin.submit(t, eventsPage, "return_woocommerce", nil), `"hookqueue-carrier">WooCommerce<`)
	h.php(t, `save_webhook(%d, ['delivery_url' => '%s/mended']);`, h.webhook, h.erp.URL)
	require.Equal(t, h.erp.URL+"/mended", h.endpoint(t, h.webhook)["url"], "for the one that waits")
	h.php(t, `$GLOBALS['hookqueue']->backlog->add('woocommerce.webhook', [[%d, %d]]);`, h.webhook, h.order)
	h.runCron(t)
	require.Equal(t, "held from WooCommerce", h.next(t), "the one that had no payload yet")
	h.engine.Call(t, http.StatusOK, h.route(t, "POST", "/resume"), nil)
	require.Equal(t, "held", h.next(t))

	h.note(t, "as before")
	require.Equal(t, "1", h.runScheduled(t))
	require.Equal(t, "as before from WooCommerce", h.next(t))

	h.engine.Call(t, http.StatusNoContent, h.route(t, "DELETE", ""), nil)
	h.php(t, `save_webhook(%d, ['secret' => 'newer']); do_action('hookqueue_relay');`, h.webhook)
	require.Nil(t, h.endpoint(t, h.webhook), "it is not added again")
}
