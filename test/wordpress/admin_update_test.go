package wordpress

import (
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
)

func TestAnUpdateFromTheReleasedPlugin(t *testing.T) {
	t.Parallel()
	b := bareBlog(t, viaEndpoint, "wp_")
	unpack := func(command ...string) {
		out, err := exec.CommandContext(t.Context(), command[0], command[1:]...).CombinedOutput()
		require.NoError(t, err, "%s", out)
	}
	released := filepath.Join(t.TempDir(), "released.zip")
	unpack("git", "-C", rig.Root(), "archive", "-o", released, "0419d9c:wordpress", "hookqueue")
	unpack("unzip", "-q", released, "-d", b.Content("plugins"))
	b.php(t, `require_once ABSPATH . 'wp-admin/includes/plugin.php'; activate_plugin('hookqueue/hookqueue.php');`)
	require.NoError(t, b.Serve())
	b.startEngine(t)
	admin := b.logIn(t, "admin")
	version := b.php(t, `echo Hookqueue\VERSION;`)

	// The released plugin, with today's engine.
	require.Contains(t, admin.submit(t, settingsPage, "save", url.Values{"url": {b.engineURL()}, "token": {rig.Token}}), "Connected to Hookqueue")
	require.Contains(t, admin.submit(t, endpointsPage, "add", url.Values{"url": {b.receiver.URL}}), "whsec_")
	admin.submit(t, eventsPage, "save", url.Values{"event_types[]": {"post.published"}, "post_types[]": {"post"}, "meta_keys": {"isbn"}})
	const publish = `wp_insert_post(['post_title' => '%s', 'post_status' => 'publish', 'meta_input' => ['isbn' => '7']]);`
	b.php(t, publish, "Iracema")
	require.Contains(t, b.receiver.Next(t).Payload, `"title":"Iracema"`)
	b.engine.AwaitWebhook(t, 1, "completed", 1)
	require.Contains(t, admin.get(t, deliveriesPage+"&object=post&search=Iracema"), ": Iracema")
	require.Contains(t, admin.submit(t, deliveriesPage+"&webhook=1", "retry", nil), "on its way again")
	b.receiver.Next(t)
	b.engine.AwaitWebhook(t, 1, "completed", 1)

	b.php(t, `hookqueue_publish('hookqueue.mine', [1]);`)
	rig.Eventually(t, "the engine has refused it", func() bool { return b.outbox(t, "refused = 1") == 1 })
	b.engine.Kill()
	b.php(t, publish+`hookqueue_send('%s/direct', '{"z":1, "a":"ação"}', ['headers' => ['X-From' => 'release']]);`, "Waited", b.receiver.URL)
	require.Equal(t, 2, b.outbox(t, "refused = 0"))

	// As in WordPress's own update, the folder is replaced, and no activation hook fires.
	b.Stop()
	require.NoError(t, os.RemoveAll(b.Content("plugins/hookqueue")))
	unpack("unzip", "-q", core.Zip, "-d", b.Content("plugins"))
	require.NoError(t, b.Serve())
	b.startEngine(t)

	require.Equal(t, "1", b.php(t, `echo version_compare(Hookqueue\VERSION, '%s');`, version), "browsers cache the style sheet by the version")

	page := admin.submit(t, outboxPage, "send", nil)
	require.Regexp(t, `(?s)Nothing is waiting.*hookqueue.mine.*starts with hookqueue`, page)
	waited := map[string]rig.Request{}
	for _, request := range []rig.Request{b.receiver.Next(t), b.receiver.Next(t)} {
		waited[request.URL.Path] = request
	}
	require.Contains(t, waited["/"].Payload, `"title":"Waited"`)
	require.Equal(t, []string{`{"z":1, "a":"ação"}`, "release"}, []string{waited["/direct"].Payload, waited["/direct"].Header.Get("X-From")})

	b.php(t, `wp_create_user('muted', 'x'); wp_insert_post(['post_title' => 'Not chosen', 'post_type' => 'page', 'post_status' => 'publish']);`+publish, "After")
	require.Regexp(t, `"title":"After".*"meta":\{"isbn":"7"\}`, b.receiver.Next(t).Payload)
	b.awaitRelay(t)
	require.Equal(t, 3, b.store.Int(t, "SELECT COUNT(*) FROM wp_webhook_events"))
}
