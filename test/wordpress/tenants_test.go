package wordpress

import (
	"fmt"
	"net/http"
	"strconv"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
	"github.com/hookqueue/hookqueue/test/wordpress/wp"
)

// addTenant gives the tenant's key, and a receiver that subscribes to its events.
func addTenant(t *testing.T, engine *rig.Engine, id string) (string, *rig.Receiver) {
	engine.Call(t, http.StatusCreated, "PUT /v1/tenants/"+id, rig.JSON{"allow_networks": true})
	key := engine.Call(t, http.StatusCreated, "POST /v1/keys", rig.JSON{"name": id, "scope": "admin", "tenant": id})
	receiver := rig.NewReceiver(t)
	engine.Call(t, http.StatusCreated, "POST /v1/endpoints", rig.JSON{"url": receiver.URL, "tenant": id})
	return rig.Decode[struct{ Token string }](t, key).Token, receiver
}

// The first site shares the engine's database, and the second reaches it over HTTP.
func TestTenants(t *testing.T) {
	t.Parallel()
	b := bareBlog(t, viaDatabase, "wp_", wp.Constants{"HOOKQUEUE_SHARED_DATABASE": true})
	require.NoError(t, b.Activate())
	require.NoError(t, b.Serve())

	t.Run("the released engine needs no URL, no key and no column", func(t *testing.T) {
		released, err := rig.ReleasedBinary()
		require.NoError(t, err)
		b.engine = b.store.Start(t, "serve", rig.Settings{"$BINARY": released})
		b.subscribe(t)
		b.expect(t, "post.published", b.publish(t, "No key"), nil)

		require.NoError(t, b.Define(wp.Constants{"HOOKQUEUE_URL": "http://" + rig.FreeAddr(), "HOOKQUEUE_TOKEN": "revoked"}))
		b.expect(t, "post.published", b.publish(t, "A key that cannot be a tenant's"), nil)
		require.NoError(t, b.engine.Stop())
	})

	b.startEngine(t)
	shopKey, shop := addTenant(t, b.engine, "shop")
	newsKey, news := addTenant(t, b.engine, "news")
	owners := func() []string {
		return b.store.Strings(t, "SELECT hookqueue_tenant FROM wp_webhook_events WHERE id > 2 ORDER BY id")
	}

	t.Run("a site with no key belongs to no tenant", func(t *testing.T) {
		require.NoError(t, b.Define(wp.Constants{"HOOKQUEUE_URL": "", "HOOKQUEUE_TOKEN": ""}))
		b.expect(t, "post.published", b.publish(t, "Still no key"), nil)
		require.Equal(t, []string{""}, owners())
	})

	t.Run("rows wait until the site has learnt its tenant", func(t *testing.T) {
		require.NoError(t, b.Define(wp.Constants{"HOOKQUEUE_URL": "http://" + rig.FreeAddr(), "HOOKQUEUE_TOKEN": shopKey}))
		b.php(t, `wp_create_user('buyer', 'x'); hookqueue_flush(); hookqueue_send('%s/direct', [1]);`, shop.URL)
		rig.Eventually(t, "the relay has tried", func() bool { return b.php(t, `echo Hookqueue\Backoff::last_error();`) != "" })
		require.Equal(t, 2, b.outbox(t, "refused = 0"))
		admin := b.logIn(t, "admin")
		require.Contains(t, admin.get(t, outboxPage), "which tenant the API key belongs to")

		require.NoError(t, b.Define(wp.Constants{"HOOKQUEUE_URL": b.engineURL()}))
		b.runCron(t)
		shop.Await(t, 2)
		require.Equal(t, []string{"shop"}, b.store.Strings(t, "SELECT hookqueue_tenant FROM wp_webhook_queue WHERE url LIKE '%/direct'"))
		page := admin.get(t, endpointsPage)
		require.Contains(t, page, "belongs to the tenant “shop”")
		require.NotContains(t, page, news.URL)

		b.awaitRelay(t)
		require.NoError(t, b.Define(wp.Constants{"HOOKQUEUE_URL": "http://" + rig.FreeAddr()}))
		b.publish(t, "Once learnt, the engine is not asked")
		require.Equal(t, []string{"", "shop", "shop"}, owners())
	})

	second := bareBlog(t, viaEndpoint, "wp_", wp.Constants{"HOOKQUEUE_URL": b.engineURL(), "HOOKQUEUE_TOKEN": newsKey})
	require.NoError(t, second.Activate())
	require.NoError(t, second.Serve())

	t.Run("two sites on one engine each get their own", func(t *testing.T) {
		second.create(t, "users", rig.JSON{"username": "reader", "email": "reader@example.test", "password": "x"})
		require.Contains(t, news.Next(t).Payload, `"login":"reader"`)
		b.store.AwaitCount(t, 7, "status = 'completed'")
		require.Equal(t, []int{3, 3, 1}, []int{b.receiver.Count(), shop.Count(), news.Count()})
		require.Zero(t, b.store.Count(t, "status <> 'completed'"))
	})

	t.Run("what passes the tenant's rate follows with no cron", func(t *testing.T) {
		b.engine.Call(t, http.StatusOK, "PUT /v1/tenants/news", rig.JSON{"publish_rate": 10})
		second.php(t, `foreach (range(1, 25) as $n) { hookqueue_publish('a.b', [$n], ['ordering_key' => 'k']); }`)
		for n := 1; n <= 25; n++ {
			require.Equal(t, fmt.Sprintf("[%d]", n), news.Next(t).Payload)
		}
		second.awaitRelay(t)
	})

	t.Run("a 429 waits as long as it asks", func(t *testing.T) { askedPauses(t, second) })
}

func askedPauses(t *testing.T, b *blog) {
	var calls atomic.Int64
	b.behindProxy(t, func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		if calls.Add(1) == 1 {
			w.Header().Set("Retry-After", "300")
			fmt.Fprint(w, `{"results":[{"id":1},{"error":{"status":429,"title":"Too Many Requests","detail":"send this again in 300 s."}}]}`)
			return
		}
		w.Header().Set("Retry-After", "100")
		w.WriteHeader(http.StatusTooManyRequests)
	})
	// It lets WP-Cron run twice, and gives the wait that is left.
	relay := func(before string) int {
		seconds, err := strconv.Atoi(b.php(t, `%s do_action('hookqueue_relay'); do_action('hookqueue_relay');
			echo (int) (get_site_option('hookqueue_backoff')['until'] - time());`, before))
		require.NoError(t, err)
		return seconds
	}
	const over = `update_site_option('hookqueue_backoff', ['until' => 0] + get_site_option('hookqueue_backoff'));`
	require.InDelta(t, 300, relay(`hookqueue_publish('a.b', [1]); hookqueue_publish('a.b', [2]);`), 20)
	require.InDelta(t, 100, relay(over), 20)
	require.InDelta(t, 100, relay(over), 20)
	require.EqualValues(t, 3, calls.Load())
	require.Equal(t, 1, b.outbox(t, "refused = 0"))
}
