package wordpress

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
	"github.com/hookqueue/hookqueue/test/wordpress/wp"
)

const saves = 100

// countCalls notes each request to the engine, and gives it that time-out in seconds.
func (b *blog) countCalls(t *testing.T, timeout int) func() int {
	require.NoError(t, b.MustUse("calls", fmt.Sprintf(`add_filter('http_request_args', function ($args, $url) {
		if (0 !== strpos($url, HOOKQUEUE_URL)) { return $args; }
		file_put_contents(WP_CONTENT_DIR . '/calls', '.', FILE_APPEND);
		return ['timeout' => %d] + $args;
	}, 10, 2);`, timeout)))
	return func() int {
		calls, _ := os.ReadFile(b.Content("calls"))
		return len(calls)
	}
}

func (b *blog) saveMany(t *testing.T) (ids []any) {
	for n := range saves {
		ids = append(ids, float64(b.publish(t, fmt.Sprint("Post ", n))))
	}
	return ids
}

func (b *blog) expectOnce(t *testing.T, ids []any) {
	var got []any
	for _, e := range b.news(t) {
		got = append(got, e.Data["id"])
	}
	require.ElementsMatch(t, ids, got)
}

func TestPostsSavedWhileTheEngineIsAwayArriveOnce(t *testing.T) {
	inBothModes(t, func(t *testing.T, m mode) {
		b := newBlog(t, m)

		t.Run("down", func(t *testing.T) {
			calls := b.countCalls(t, 3)
			b.engine.Kill()
			ids := b.saveMany(t)
			require.LessOrEqual(t, calls(), 10, "the relay backs off")
			require.Zero(t, b.receiver.Count())

			b.engine = b.store.Start(t, "serve")
			b.runCron(t)
			b.expectOnce(t, ids)
			require.NoError(t, b.engine.Stop())
		})
		b.startEngine(t)
		t.Run("hanging", func(t *testing.T) { hang(t, b, m) })
	})
}

func TestWhereWorkCannotFollowTheResponseARequestOfItsOwnRelays(t *testing.T) {
	t.Parallel()
	b := servedBlog(t, viaEndpoint, (*wp.Site).ServeWithApache)
	b.expect(t, "post.published", b.publish(t, "With no cron"), nil)
	hang(t, b, viaEndpoint)

	stranger := rig.Client{URL: b.URL(), Header: http.Header{"Content-Type": {"application/x-www-form-urlencoded"}}}
	stranger.Call(t, http.StatusForbidden, "POST /wp-admin/admin-ajax.php?action=hookqueue_relay", "key=guess")

	t.Run("behind basic authentication", func(t *testing.T) {
		admin := b.logIn(t, "admin")
		require.Contains(t, admin.get(t, "site-health.php"), "The site can call itself")

		require.NoError(t, b.RequireLogin("staff", "it's:open"))
		stranger.Call(t, http.StatusUnauthorized, "GET /index.php", nil)
		staff := b.REST()
		staff.Header.Set("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte("staff:it's:open")))
		staff.Call(t, http.StatusCreated, "POST /wp/v2/posts", rig.JSON{"title": "Guarded", "status": "publish"})
		require.Len(t, b.news(t), 1)

		admin.admin = strings.Replace(admin.admin, "//", "//"+url.UserPassword("staff", "it's:open").String()+"@", 1)
		require.Contains(t, admin.get(t, "site-health.php"), "asks for a password (basic authentication)")
	})
}

// With a time-out longer than the test's patience, a save that waited for the engine would never end,
// and neither would the fifth save if each kept one of the four PHP workers.
func hang(t *testing.T, b *blog, m mode) {
	calls := b.countCalls(t, 600)
	before := calls()
	b.engine.Signal(syscall.SIGSTOP)
	ids := b.saveMany(t)
	require.Equal(t, map[mode]int{viaEndpoint: 1, viaDatabase: 0}[m], calls()-before, "one relay at a time")

	b.engine.Signal(syscall.SIGCONT)
	b.expectOnce(t, ids)
}

func TestRelay(t *testing.T) {
	t.Parallel()
	b := newBlog(t, viaEndpoint)
	failed := func(words string) func() bool {
		return func() bool { return strings.Contains(b.php(t, `echo Hookqueue\Backoff::last_error();`), words) }
	}

	t.Run("a command leaves the relaying to the web server", func(t *testing.T) {
		out := b.php(t, `wp_insert_post(['post_title' => 'From a worker', 'post_status' => 'publish']);
			add_filter('pre_http_request', fn($reply, $args, $url) => 0 === strpos($url, HOOKQUEUE_URL) ? exit('called the engine') : $reply, 10, 3);
			add_filter('http_request_args', fn($args) => ['timeout' => 30] + $args);
			hookqueue_flush();
			while ($wpdb->get_var('SELECT COUNT(*) FROM wp_hookqueue_outbox') && timer_float() < 40) { usleep(10000); }
			echo $wpdb->get_var('SELECT COUNT(*) FROM wp_hookqueue_outbox');`)
		require.Equal(t, "0", out, "rows in the outbox while the command still runs")
		require.Len(t, b.news(t), 1)
	})

	t.Run("a lost confirmation doubles nothing", func(t *testing.T) {
		b.behindProxy(t, func(w http.ResponseWriter, r *http.Request, engine http.Handler) {
			engine.ServeHTTP(httptest.NewRecorder(), r)
			fmt.Fprint(w, "<html>Welcome</html>")
		})
		id := b.publish(t, "Unconfirmed")
		rig.Eventually(t, "the relay gives up", failed("not a Hookqueue engine"))
		b.receiver.Await(t, 1)
		require.Equal(t, 1, b.outbox(t, "refused = 0"))

		require.NoError(t, b.Define(wp.Constants{"HOOKQUEUE_URL": b.engineURL()}))
		b.runCron(t)
		b.expect(t, "post.published", id, nil)
	})

	t.Run("it gives a hanging engine up, and a wrong key loses nothing", func(t *testing.T) {
		b.engine.Signal(syscall.SIGSTOP)
		id := b.publish(t, "Patient")
		rig.Eventually(t, "the relay times out", failed("does not answer"))
		b.engine.Signal(syscall.SIGCONT)

		require.NoError(t, b.Define(wp.Constants{"HOOKQUEUE_TOKEN": "revoked"}))
		b.runCron(t)
		rig.Eventually(t, "the key is blamed", failed("does not know this API key"))

		require.NoError(t, b.Define(wp.Constants{"HOOKQUEUE_TOKEN": rig.Token}))
		b.runCron(t)
		b.expect(t, "post.published", id, nil)
	})

	t.Run("what is refused is shown and blocks nothing", func(t *testing.T) {
		b.behindProxy(t, func(w http.ResponseWriter, r *http.Request, engine http.Handler) {
			if r.ContentLength > 50_000 {
				http.Error(w, "too large", http.StatusRequestEntityTooLarge)
				return
			}
			engine.ServeHTTP(w, r)
		})
		b.php(t, `hookqueue_publish('a.first', [1], ['idempotency_key' => 'k']);
			hookqueue_publish('a.large', [str_repeat('x', 60000)]);
			$wpdb->insert('wp_hookqueue_outbox', ['message' => 'debris', 'created' => time()]);
			hookqueue_publish('a.conflict', [2], ['idempotency_key' => 'k']);
			hookqueue_publish('a.last', [3]);`)
		rig.Eventually(t, "the outbox is done", func() bool { return b.outbox(t, "refused = 0") == 0 })
		b.receiver.Await(t, b.seen+2)
		require.Equal(t, 3, b.outbox(t, "refused = 1"))

		admin := b.logIn(t, "admin")
		page := admin.get(t, "admin.php?page=hookqueue-outbox")
		for _, words := range []string{"a.large", "too large", "damaged", "a.conflict", "The engine said"} {
			require.Contains(t, page, words)
		}
		require.Contains(t, admin.get(t, "site-health.php"), "The engine refused some webhooks")

		require.NoError(t, b.Define(wp.Constants{"HOOKQUEUE_URL": b.engineURL()}))
		admin.submit(t, "admin.php?page=hookqueue-outbox", "retry", nil)
		require.Contains(t, b.receiver.Await(t, b.seen+3)[b.seen+2].Payload, "xxxx")
		admin.submit(t, "admin.php?page=hookqueue-outbox", "discard", nil)
		require.Equal(t, 1, b.outbox(t, "TRUE"))
	})
}

func TestWithASharedDatabaseTheOutboxCoversForMissingTables(t *testing.T) {
	t.Parallel()
	b := bareBlog(t, viaDatabase, "wp_")
	b.store.Exec(t, rig.UsersTable)
	definition := func() (text string) {
		require.NoError(t, b.db.QueryRow("SHOW CREATE TABLE wp_webhook_queue").Scan(new(string), &text))
		return text
	}
	before := definition()
	b.connect(t, viaDatabase)
	require.NoError(t, b.Serve())

	b.php(t, `hookqueue_send('%s', [1], ['ordering_key' => 'k']);`, b.receiver.URL)
	require.Equal(t, 1, b.outbox(t, "TRUE"))
	require.Equal(t, before, definition())
	require.Contains(t, b.logIn(t, "admin").get(t, "site-health.php"), "tables are not in this database")

	b.startEngine(t)
	b.php(t, `hookqueue_send('%s', [2], ['ordering_key' => 'k']);`, b.receiver.URL)
	b.runCron(t)
	require.Equal(t, []string{"[1]", "[2]"}, []string{b.receiver.Next(t).Payload, b.receiver.Next(t).Payload})
}
