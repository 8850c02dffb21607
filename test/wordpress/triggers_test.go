package wordpress

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
)

func triggers(t *testing.T, b *blog) {
	// fire makes the actions the site's triggers, runs the code, and gives what that published.
	fire := func(t *testing.T, actions, code string) []event {
		t.Helper()
		b.php(t, `update_option('hookqueue_triggers', array_map(fn($action) => ['action' => $action, 'type' => "on.$action"], explode(' ', '%s'))); %s`, actions, code)
		return b.news(t)
	}
	defer fire(t, "", "")

	t.Run("arguments become JSON, without secrets", func(t *testing.T) {
		events := fire(t, "signed_up", `do_action('signed_up', 7, "a\xffb", NAN, fopen('php://memory', 'r'), fn() => 1, new DateTime('2030-01-02 03:04 UTC'),
			['user_pass' => 'SECRET', 'passenger' => 'Ana', 'keyword' => 'k', 'author' => 1, 'more' => (object) [
				'apiKey' => 'SECRET', 'X-Auth-Token' => 'SECRET', 'senha' => 'SECRET', 'pass1' => 'SECRET', 'clientsecret' => 'SECRET', 'resenha' => 'r']],
			get_term(1), get_userdata(1), get_comment(1), get_post(1),
			...quietly(fn() => [get_post(publish('Locked', ['post_password' => 'SECRET', 'post_content' => 'SECRET'])), get_post(publish('SECRET', ['post_status' => 'draft']))]));`)
		require.Len(t, events, 1)
		require.Equal(t, "on.signed_up", events[0].Type)
		require.NotRegexp(t, `(?i)secret|\$P\$|\$wp\$`, events[0].raw)
		args := events[0].Data["args"].([]any)
		require.JSONEq(t, `[7, "a\ufffdb", null, null, {}, "2030-01-02T03:04:00+00:00",
			{"passenger": "Ana", "keyword": "k", "author": 1, "more": {"resenha": "r"}},
			{"object": "term", "id": 1, "slug": "uncategorized", "name": "Uncategorized", "taxonomy": "category"}]`, asJSON(t, args[:8]))
		require.Subset(t, args[8], rig.JSON{"object": "user", "login": "admin"})
		require.Subset(t, args[9], rig.JSON{"object": "comment", "status": "approved"})
		require.Subset(t, args[10], rig.JSON{"object": "post", "title": "Hello world!"})
		require.Subset(t, args[11], rig.JSON{"title": "Locked", "protected": true})
		require.Subset(t, args[12], rig.JSON{"status": "draft"})
	})

	t.Run("keys in links, and values beside a secret name, stay on the site", func(t *testing.T) {
		events := fire(t, "mailed", `do_action('mailed', '<a href="/wp-login.php?action=rp&amp;key=SECRET&amp;login=ana">',
			'/?monkey=1&confirm_key=SECRET', 'wc_order_SECRET1234567',
			[['key' => '_card_token', 'value' => 'SECRET'], ['type' => 'password', 'value' => 'SECRET'], ['name' => 'city', 'value' => 'Recife']]);`)
		require.Len(t, events, 1)
		require.JSONEq(t, `["<a href=\"/wp-login.php?action=rp&amp;key=***&amp;login=ana\">", "/?monkey=1&confirm_key=***", "***",
			[[], {"type": "password"}, {"name": "city", "value": "Recife"}]]`, asJSON(t, events[0].Data["args"]))
	})

	t.Run("arguments are bounded", func(t *testing.T) {
		events := fire(t, "huge", `$loop = new stdClass(); $loop->a = $loop->b = $loop->c = $loop->d = $loop->e = $loop;
			do_action('huge', $loop); do_action('huge', range(1, 100000)); do_action('huge', array_fill(0, 99, str_repeat('x', 1 << 20)));`)
		require.Len(t, events, 3)
		for _, e := range events {
			require.Equal(t, true, e.Data["truncated"])
			require.Less(t, len(e.raw), 140_000)
		}
	})

	t.Run("a filter keeps its value; authentication and rollbacks give nothing", func(t *testing.T) {
		events := fire(t, "the_title bare undone wp_authenticate wp_login wp_set_password set_auth_cookie query signup_user_meta update_welcome_user_email wp_installed_email", `
			'Same' === apply_filters('the_title', 'Same') or exit(1);
			do_action('bare');
			foreach (['signup_user_meta', 'update_welcome_user_email', 'wp_installed_email'] as $hook) { apply_filters($hook, [], 'SECRET'); }
			wp_set_password('SECRET', $user = quietly(fn() => wp_create_user('guest', 'x')));
			wp_signon(['user_login' => 'guest', 'user_password' => 'SECRET']);
			$wpdb->query('BEGIN'); do_action('undone'); $wpdb->query('ROLLBACK');`)
		got := map[string]any{}
		for _, e := range events {
			got[e.Type] = e.Data["args"]
		}
		require.Equal(t, map[string]any{"on.the_title": []any{"Same"}, "on.bare": []any{}}, got)
	})

	t.Run("what fires in the plugin's own work cannot loop", func(t *testing.T) {
		events := fire(t, "echo http_api_debug added_option admin_init", `
			add_filter('hookqueue_payload', function ($payload) { do_action('echo'); return $payload; });
			do_action('echo');`)
		require.Len(t, events, 1)
	})

	t.Run("a request that only has the relay's URL still fires them", func(t *testing.T) {
		fire(t, "wp_ajax_nopriv_vote", "")
		visitor := rig.Client{URL: b.URL(), Header: http.Header{"Content-Type": {"application/x-www-form-urlencoded"}}}
		visitor.Call(t, http.StatusOK, "POST /wp-admin/admin-ajax.php?action=hookqueue_relay", "action=vote")
		require.Len(t, b.news(t), 1)
	})
}

func triggersScreen(t *testing.T, b *blog, admin session) {
	add := func(action, eventType string) string {
		return admin.submit(t, eventsPage, "add_trigger", url.Values{"trigger_action": {action}, "trigger_type": {eventType}})
	}
	require.Contains(t, add("wp_authenticate", "a.b"), "part of authentication")
	require.Contains(t, add("signed_up", "signed up"), "An event type is words")
	page := add(" shop/<b>signed_up ", "shop.signed_up")
	require.Contains(t, page, "arguments leave the site")
	require.Contains(t, page, "None yet")
	require.JSONEq(t, `[{"action":"shop/<b>signed_up","type":"shop.signed_up"}]`, b.php(t, `echo json_encode(get_option('hookqueue_triggers'));`))

	b.php(t, `foreach (range(1, 107) as $n) { do_action('shop/<b>signed_up', "<b>&amp; $n"); }`)
	b.awaitRelay(t)
	require.Equal(t, 100, b.store.Int(t, "SELECT COUNT(*) FROM wp_webhook_events WHERE type = 'shop.signed_up'"))
	page = admin.get(t, eventsPage)
	require.Contains(t, page, "&lt;b&gt;&amp;amp; 100")
	require.Contains(t, page, `"hookqueue-dropped">7<`)
	require.NotContains(t, page, "<b>signed_up")

	require.NotContains(t, admin.submit(t, eventsPage, "remove_trigger", nil), "hookqueue-dropped")
}
