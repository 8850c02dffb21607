package wordpress

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
	"github.com/hookqueue/hookqueue/test/wordpress/wp"
)

const (
	deliveriesPage = "admin.php?page=hookqueue"
	endpointsPage  = "admin.php?page=hookqueue-endpoints"
	eventsPage     = "admin.php?page=hookqueue-events"
	outboxPage     = "admin.php?page=hookqueue-outbox"
	settingsPage   = "admin.php?page=hookqueue-settings"
)

func TestAdmin(t *testing.T) {
	t.Parallel()
	b := bareBlog(t, viaEndpoint, "wp_")
	require.NoError(t, b.Activate())
	require.NoError(t, b.Serve())
	b.startEngine(t)
	b.subscribe(t)
	admin := b.logIn(t, "admin")

	for _, c := range []struct {
		name string
		test func(*testing.T, *blog, session)
	}{
		{"nothing piles up before an engine is set up", notSetUp},
		{"the connection test names what is wrong", connectionTest},
		{"forms need the capability and their own nonce", guardedForms},
		{"what others wrote stays text", escaping},
		{"choosing events", choosingEvents},
		{"triggers are added, shown and removed", triggersScreen},
		{"Site Health", siteHealth},
		{"in Portuguese", portuguese},
		{"deactivating keeps the data and deleting removes it", leaving},
	} {
		t.Run(c.name, func(t *testing.T) { c.test(t, b, admin) })
	}
}

func notSetUp(t *testing.T, b *blog, admin session) {
	b.publish(t, "Too early")
	require.Equal(t, "hookqueue_not_set_up", b.php(t, `echo hookqueue_publish('a.b', [])->get_error_code();`))
	require.Zero(t, b.outbox(t, "TRUE"))
	require.Contains(t, admin.get(t, deliveriesPage), "No engine is set up")
}

func connectionTest(t *testing.T, b *blog, admin session) {
	key := func(scope string) string {
		return rig.Decode[struct{ Token string }](t, b.engine.Call(t, http.StatusCreated, "POST /v1/keys", rig.JSON{"name": scope, "scope": scope})).Token
	}
	save := func(engine, token, mode string) string {
		return admin.submit(t, settingsPage, "save", url.Values{"url": {engine}, "token": {token}, "mode": {mode}})
	}
	require.Contains(t, save("engine:8080", rig.Token, ""), "must start with http://")
	require.Contains(t, save("http://"+rig.FreeAddr(), rig.Token, ""), "does not answer")
	require.Contains(t, save(rig.NewReceiver(t, 404).URL, rig.Token, ""), "is not a Hookqueue engine (HTTP 404)")
	require.Contains(t, save(rig.NewReceiver(t, 301).URL, rig.Token, ""), "redirects elsewhere")
	require.Contains(t, save(b.engineURL(), "wrong", ""), "does not know this API key")
	requireNotice(t, save(b.engineURL(), key("read"), ""), "error", "“read”, which cannot publish")
	requireNotice(t, save(b.engineURL(), key("support"), ""), "error", "“support”, which cannot publish")
	require.Contains(t, save(b.engineURL(), rig.Token, "shared"), "tables are not in this database")
	requireNotice(t, save(b.engineURL(), key("publish"), ""), "warning", "do not work with this key")
	require.Contains(t, admin.get(t, deliveriesPage), "scope does not allow this")

	require.Contains(t, save(" "+b.engineURL()+"/v1/ ", " Bearer "+rig.Token+"\n", ""), "scope “admin”.")
	page := save(b.engineURL(), "", "")
	requireNotice(t, page, "success", "scope “admin”.") // An empty field keeps the key.
	require.Contains(t, admin.get(t, endpointsPage), "All sites that use this engine without a tenant share their endpoints")
	require.NotContains(t, page, rig.Token)
}

func guardedForms(t *testing.T, b *blog, admin session) {
	b.php(t, `wp_insert_user(['user_login' => 'editor', 'user_pass' => '%s', 'role' => 'editor']);`, wp.Password)
	editor := b.logIn(t, "editor")
	for _, page := range []string{deliveriesPage, endpointsPage, eventsPage, outboxPage, settingsPage} {
		require.Contains(t, editor.get(t, page), "not allowed")
		require.Contains(t, admin.post(t, admin.admin+page, url.Values{"hookqueue_action": {"save"}}), "link you followed has expired")
	}

	target, values := admin.form(t, endpointsPage, "delete")
	require.Contains(t, editor.post(t, target, values), "not allowed")
	_, other := admin.form(t, endpointsPage, "test")
	values["_wpnonce"] = other["_wpnonce"]
	require.Contains(t, admin.post(t, target, values), "link you followed has expired")

	page := admin.get(t, endpointsPage+"&reveal=1")
	require.Contains(t, page, b.receiver.URL)
	require.NotContains(t, page, b.secret)
}

func escaping(t *testing.T, b *blog, admin session) {
	const markup = `"><i id=written>`
	b.news(t)
	rude := rig.NewReceiver(t)
	rude.Answer(func(w http.ResponseWriter, _ rig.Request) { http.Error(w, markup, http.StatusTeapot) })
	id := b.engine.Publish(t, rig.JSON{"url": rude.URL + "/?" + markup, "payload": rig.JSON{"data": rig.JSON{"object": "post", "id": markup, "title": markup}}})
	b.engine.AwaitWebhook(t, id, "pending", 1)

	for _, page := range []string{
		admin.get(t, deliveriesPage),
		admin.get(t, fmt.Sprint(deliveriesPage, "&webhook=", id)),
		admin.get(t, deliveriesPage+"&search="+url.QueryEscape(markup)),
		admin.submit(t, endpointsPage, "add", url.Values{"url": {markup}, "description": {markup}, "other_types": {markup}}),
		admin.submit(t, endpointsPage, "add", url.Values{"url": {rude.URL}, "description": {markup}, "other_types": {"never.sent"}}),
		admin.submit(t, eventsPage, "save", url.Values{"meta_keys": {"</textarea>" + markup}}),
		admin.submit(t, settingsPage, "save", url.Values{"url": {markup}}),
	} {
		require.Contains(t, page, "&lt;i id=written&gt;")
		require.NotContains(t, page, "<i id=written>")
	}
}

func choosingEvents(t *testing.T, b *blog, admin session) {
	require.NoError(t, b.MustUse("books", `add_action('init', fn() => register_post_type('book', ['public' => true]));`))
	admin.submit(t, eventsPage, "save", url.Values{
		"event_types[]": {"post.published", "user.created"}, "post_types[]": {"book", "revision"}, "meta_keys": {" isbn \r\n\r\nyear"},
	})
	b.publish(t, "Not a book")
	id := b.id(t, `wp_insert_post(['post_type' => 'book', 'post_title' => 'Iracema', 'post_status' => 'publish', 'meta_input' => ['isbn' => '1', 'cost' => '2']])`)
	b.php(t, `wp_trash_post(%d);`, id)
	b.expect(t, "post.published", id, rig.JSON{"post_type": "book", "meta": rig.JSON{"isbn": "1"}})
}

func siteHealth(t *testing.T, b *blog, admin session) {
	page := admin.get(t, "site-health.php")
	for _, words := range []string{"engine is reachable", "No webhook endpoint is in trouble", "leave the outbox in time", "WP-Cron watches over"} {
		require.Contains(t, page, words)
	}

	b.engine.Kill()
	b.php(t, `hookqueue_publish('a.b', []); $wpdb->query('UPDATE wp_hookqueue_outbox SET created = created - 7200');
		wp_clear_scheduled_hook('hookqueue_relay'); wp_schedule_event(time() - 3600, 'hookqueue_minute', 'hookqueue_relay');`)
	page = admin.get(t, "site-health.php")
	for _, words := range []string{"engine cannot be used", "endpoints could not be checked", "has waited for 2 hours", "WP-Cron has stalled"} {
		require.Contains(t, page, words)
	}
}

func portuguese(t *testing.T, b *blog, admin session) {
	b.php(t, `update_user_meta(1, 'locale', 'pt_BR');`)
	defer b.php(t, `delete_user_meta(1, 'locale');`)
	page := admin.get(t, outboxPage)
	require.Contains(t, page, "<h1>Caixa de saída</h1>")
	require.Contains(t, page, "1 evento está aguardando.")
}

func leaving(t *testing.T, b *blog, _ session) {
	const traces = `echo $wpdb->get_var("SELECT COUNT(*) FROM wp_options WHERE option_name LIKE 'hookqueue%%'"), ' ',
		count($wpdb->get_col("SHOW TABLES LIKE '%%hookqueue%%'")), ' ', (int) wp_next_scheduled('hookqueue_relay');`
	b.php(t, `require_once ABSPATH . 'wp-admin/includes/plugin.php'; deactivate_plugins('hookqueue/hookqueue.php');`)
	require.Equal(t, "9 3 0", b.php(t, traces))
	require.Equal(t, 1, b.outbox(t, "TRUE"))

	require.Equal(t, "false", b.php(t, `get_user_by('login', 'editor')->add_cap('hookqueue_support'); get_role('editor')->add_cap('hookqueue_support');
		require_once ABSPATH . 'wp-admin/includes/plugin.php'; uninstall_plugin('hookqueue/hookqueue.php');
		var_export(get_user_by('login', 'editor')->has_cap('hookqueue_support'));`))
	require.Equal(t, "0 0 0", b.php(t, traces))
}
