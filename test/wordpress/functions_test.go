package wordpress

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
	"github.com/hookqueue/hookqueue/test/wordpress/wp"
)

// The site is an old one, with another prefix and a latin1 connection.
func TestSendAndPublish(t *testing.T) {
	inBothModes(t, func(t *testing.T, m mode) {
		b := bareBlog(t, m, "old_", wp.Constants{"DB_CHARSET": "latin1"})
		b.connect(t, m)
		require.NoError(t, b.Serve())
		b.startEngine(t)
		b.subscribe(t)
		direct := rig.NewReceiver(t)

		t.Run("JSON text arrives as it is, once for its key", func(t *testing.T) {
			const payload = `{"z":1, "a":"<&> ação 🌎 100%s","n":18446744073709551617,"p":1.10}`
			path := "/caf%C3%A9?next=%2F" + strings.Repeat("x", 300)
			for range 2 {
				b.php(t, `hookqueue_send(' %s ', '%s', ['headers' => ['X-Shop' => 7], 'idempotency_key' => 'pedido-nº1']) === true or exit(1);`,
					direct.URL+strings.Replace(path, "%C3%A9", "é", 1), payload)
			}
			got := direct.Next(t)
			require.Equal(t, []string{payload, path, "7"}, []string{got.Payload, got.RequestURI, got.Header.Get("X-Shop")})
			require.NoError(t, got.Verify(rig.Secret))
			b.news(t)
			require.Equal(t, 1, b.store.Int(t, "SELECT COUNT(*) FROM old_webhook_queue"))
			require.Zero(t, b.outbox(t, "refused = 1"))
		})

		t.Run("deliver_at holds a webhook back", func(t *testing.T) {
			b.php(t, `update_option('timezone_string', 'America/Sao_Paulo'); hookqueue_send('%s/later', [1], ['deliver_at' => '2036-05-01 09:00']);`, direct.URL)
			b.news(t)
			list := rig.Decode[struct{ Items []rig.Webhook }](t, b.engine.Call(t, http.StatusOK, "GET /v1/webhooks?url=/later", nil))
			require.Len(t, list.Items, 1)
			require.Equal(t, time.Date(2036, 5, 1, 12, 0, 0, 0, time.UTC), list.Items[0].NextAttemptAt.UTC())
		})

		t.Run("an event reaches its subscribers", func(t *testing.T) {
			b.php(t, `hookqueue_publish('order.paid', ['total' => 5.0, 'name' => 'São 🌎'], ['ordering_key' => 12]);`)
			events := b.news(t)
			require.Len(t, events, 1)
			require.JSONEq(t, `{"total":5.0,"name":"São 🌎"}`, events[0].raw)
			require.Equal(t, "order.paid", b.receiver.Requests()[0].Header.Get("hookqueue-event-type"))
		})

		t.Run("bad input gives a WP_Error", func(t *testing.T) { badInput(t, b, direct.URL) })

		t.Run("the manual's calls work", func(t *testing.T) {
			b.php(t, "%s", snippet(t, "Two functions", direct.URL))
			events := b.news(t)
			require.Len(t, events, 1)
			require.JSONEq(t, `{"order":7}`, events[0].raw)
			require.Equal(t, 1, b.store.Int(t, "SELECT COUNT(*) FROM old_webhook_queue WHERE status = 'pending' AND url = ?", direct.URL+"/orders"))
		})

		t.Run("the manual's hook works without the plugin", func(t *testing.T) {
			code := snippet(t, "Without the plugin", direct.URL)
			id := b.id(t, `(function () { add_filter('hookqueue_silence', '__return_true'); %s
				return wp_insert_post(['post_title' => 'Plain', 'post_status' => 'publish']); })()`, code)
			require.Contains(t, direct.Next(t).Payload, fmt.Sprintf(`"id":%d`, id))
		})
	})
}

// snippet is the PHP under that heading of the manual, aimed at the given receiver.
func snippet(t *testing.T, heading, receiver string) string {
	manual, err := os.ReadFile(filepath.Join(rig.Root(), "docs", "wordpress-php.md"))
	require.NoError(t, err)
	found := regexp.MustCompile("(?s)## " + heading + ".*?```php\n(.*?)```").FindSubmatch(manual)
	require.NotNil(t, found)
	return strings.ReplaceAll(string(found[1]), "https://example.com", receiver)
}

func badInput(t *testing.T, b *blog, url string) {
	cases := map[string]string{
		`hookqueue_send('', [])`:                                             "invalid_url",
		`hookqueue_send(null, [])`:                                           "invalid_url",
		`hookqueue_send('receiver.test/x', [])`:                              "invalid_url",
		`hookqueue_send('ftp://127.0.0.1', [])`:                              "invalid_url",
		`hookqueue_send('http:///x', [])`:                                    "invalid_url",
		`hookqueue_send("$url/a\nb", [])`:                                    "invalid_url",
		`hookqueue_send($url . '/' . str_repeat('x', 2048), [])`:             "invalid_url",
		`hookqueue_send($url, null)`:                                         "invalid_payload",
		`hookqueue_send($url, ' null')`:                                      "invalid_payload",
		`hookqueue_send($url, '{"a":')`:                                      "invalid_payload",
		`hookqueue_send($url, '"\ud800"')`:                                   "invalid_payload",
		`hookqueue_send($url, [NAN])`:                                        "invalid_payload",
		`hookqueue_send($url, str_repeat('[', 32) . str_repeat(']', 32))`:    "invalid_payload",
		`hookqueue_send($url, ['by' => get_userdata(1)])`:                    "invalid_payload",
		`hookqueue_send($url, (object) ['by' => get_userdata(1)->data])`:     "invalid_payload",
		`hookqueue_send($url, get_post(1))`:                                  "invalid_payload",
		`hookqueue_send($url, [str_repeat('x', 5 << 20)])`:                   "payload_too_large",
		`hookqueue_send($url, [], 'soon')`:                                   "invalid_args",
		`hookqueue_send($url, [], ['header' => []])`:                         "invalid_args",
		`hookqueue_send($url, [], ['deliver_at' => 'no such day'])`:          "invalid_args",
		`hookqueue_send($url, [], ['deliver_at' => time() * 1000])`:          "invalid_args",
		`hookqueue_send($url, [], ['ordering_key' => str_repeat('k', 256)])`: "invalid_args",
		`hookqueue_send($url, [], ['headers' => ['X-A' => "1\r\nX-B: 2"]])`:  "invalid_headers",
		`hookqueue_send($url, [], ['headers' => ['X-A: 1']])`:                "invalid_headers",
		`hookqueue_send($url, [], ['headers' => ['Webhook-Id' => '1']])`:     "invalid_headers",
		`hookqueue_send($url, [], ['headers' => ['Expect' => '1']])`:         "invalid_headers",
		`hookqueue_send($url, [], ['headers' => ['X-A' => 1, 'x-a' => 2]])`:  "invalid_headers",
		`hookqueue_publish('order paid', [])`:                                "invalid_type",
		`hookqueue_publish([], [])`:                                          "invalid_type",
		`hookqueue_publish('order.paid', 5)`:                                 "invalid_payload",
		`hookqueue_publish('order.paid', [], ['deliver_at' => 1])`:           "invalid_args",
	}
	var script strings.Builder
	for call := range cases {
		fmt.Fprintf(&script, "$r = %s; $got[<<<'CALL'\n%[1]s\nCALL] = is_wp_error($r) ? substr($r->get_error_code(), 10) : 'accepted';\n", call)
	}
	var got map[string]string
	require.NoError(t, json.Unmarshal([]byte(b.php(t, "$url = '%s'; %s echo json_encode($got);", url, &script)), &got))
	require.Equal(t, cases, got)
}
