package wordpress

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
	"github.com/hookqueue/hookqueue/test/wordpress/wp"
)

// move gives the site a new address as migration tools do, by replacing the old one wherever it stands.
func (b *blog) move(t *testing.T) {
	b.Stop()
	old := b.Addr
	b.Addr = rig.FreeAddr()
	_, err := b.db.Exec("UPDATE wp_options SET option_value = REPLACE(option_value, ?, ?)", old, b.Addr)
	require.NoError(t, err)
	b.php(t, `wp_cache_delete('alloptions', 'options');`)
	require.NoError(t, b.Serve())
}

func TestACopySendsNothingUntilAnAdministratorSaysSo(t *testing.T) {
	inBothModes(t, func(t *testing.T, m mode) {
		b := newBlog(t, m)
		b.move(t)
		id := b.publish(t, "Held")
		b.php(t, `require_once ABSPATH . 'wp-admin/includes/plugin.php';
			deactivate_plugins('hookqueue/hookqueue.php'); activate_plugin('hookqueue/hookqueue.php'); do_action('hookqueue_relay');`)
		admin := b.logIn(t, "admin")
		require.Contains(t, admin.submit(t, "admin.php?page=hookqueue-endpoints", "test", nil), "changes nothing in the engine")
		require.Equal(t, 1, b.outbox(t, "TRUE"))
		require.Zero(t, b.store.Int(t, "SELECT (SELECT COUNT(*) FROM wp_webhook_events) + (SELECT COUNT(*) FROM wp_webhook_queue)"))

		require.NotContains(t, admin.submit(t, "edit.php", "trust", nil), "Webhooks are on hold")
		b.expect(t, "post.published", id, nil)

		b.move(t)
		b.publish(t, "Only a test")
		b.logIn(t, "admin").submit(t, "edit.php", "discard_and_trust", nil)
		b.expect(t, "post.published", b.publish(t, "For real"), nil)

		t.Run("a second address is the same site", func(t *testing.T) { secondAddress(t, b) })
	})
}

func secondAddress(t *testing.T, b *blog) {
	require.NoError(t, b.Define(wp.Constants{"HQ_ADDRESS": b.Addr}))
	require.NoError(t, b.MustUse("hosts", `define('WP_HOME', 'http://' . $_SERVER['HTTP_HOST']); define('WP_SITEURL', WP_HOME);`))
	first, second := b.Addr, strings.Replace(b.Addr, "127.0.0.1", "localhost", 1)
	id := b.publish(t, "At both")
	b.news(t)
	edit := func(addr, title string) {
		b.Addr = addr
		b.REST().Call(t, http.StatusOK, fmt.Sprint("POST /wp/v2/posts/", id), rig.JSON{"title": title})
	}

	edit(second, "Held")
	require.Equal(t, 1, b.outbox(t, "TRUE"))
	require.NotContains(t, b.logIn(t, "admin").submit(t, "edit.php", "trust_also", nil), "Webhooks are on hold")
	require.Equal(t, "http://"+first, b.expect(t, "post.updated", id, rig.JSON{"title": "Held"}).Site)

	for _, addr := range []string{second, first} {
		edit(addr, addr)
		got := b.expect(t, "post.updated", id, rig.JSON{"title": addr, "url": fmt.Sprintf("http://%s/?p=%d", first, id)})
		require.Equal(t, "http://"+first, got.Site)
	}
	keys := b.store.Strings(t, "SELECT ordering_key FROM wp_webhook_events ORDER BY id DESC LIMIT 4")
	require.Subset(t, keys[:1], keys, "one order for the post")
}

func TestNetwork(t *testing.T) {
	inBothModes(t, func(t *testing.T, m mode) {
		b := bareBlog(t, m, "net_")
		b.php(t, `require ABSPATH . 'wp-admin/includes/upgrade.php';
			foreach ($wpdb->tables('ms_global') as $name => $table) { $wpdb->$name = $table; }
			install_network(); populate_network(1, HQ_ADDRESS, 'admin@example.test', 'Network');`)
		require.NoError(t, b.Define(wp.Constants{
			"MULTISITE": true, "SUBDOMAIN_INSTALL": false, "DOMAIN_CURRENT_SITE": b.Addr, "PATH_CURRENT_SITE": "/",
		}))
		shop := b.id(t, `wp_insert_site(['domain' => '127.0.0.1', 'path' => '/shop/', 'options' => ['home' => 'http://' . HQ_ADDRESS . '/shop']])`)
		user := b.id(t, `wp_create_user('owner', '%s', 'owner@example.test')`, wp.Password)
		b.php(t, `get_userdata(%d)->set_role('administrator');`, user)
		b.connect(t, m)
		require.NoError(t, b.Serve())
		b.startEngine(t)
		b.subscribe(t)

		b.php(t, `foreach ([1, %d] as $site) {
			switch_to_blog($site);
			wp_insert_post(['import_id' => 500, 'post_title' => "On $site", 'post_status' => 'publish']);
			restore_current_blog();
		}`, shop)
		titles := map[string]any{}
		for _, got := range b.news(t) {
			require.EqualValues(t, 500, got.Data["id"])
			titles[got.Site] = got.Data["title"]
		}
		require.Equal(t, map[string]any{b.URL(): "On 1", b.URL() + "/shop": "On 2"}, titles)
		require.Equal(t, 2, b.store.Int(t, "SELECT COUNT(DISTINCT ordering_key) FROM net_webhook_events"))

		b.php(t, `add_user_to_blog(%d, %d, 'author');`, shop, user)
		require.Equal(t, b.URL()+"/shop", b.expect(t, "user.created", user, rig.JSON{"roles": []string{"author"}}).Site)

		b.php(t, `switch_to_blog(%d); wp_update_term(1, 'category', ['name' => 'Shop news']); restore_current_blog(); hookqueue_flush();
			$wpdb->query('UPDATE net_hookqueue_sweeps SET created = 1'); hookqueue_flush();`, shop)
		swept := b.news(t)
		require.NotEmpty(t, swept, "another site does a sweep that has waited")
		for _, got := range swept {
			require.Equal(t, b.URL()+"/shop", got.Site)
			require.Contains(t, got.raw, "Shop news")
		}

		log := b.logIn(t, "admin").get(t, "admin.php?page=hookqueue&object=post&search=500")
		require.Contains(t, log, "On 1")
		require.NotContains(t, log, "On 2")
		require.Contains(t, b.logIn(t, "owner").get(t, "admin.php?page=hookqueue"), "not allowed", "the log shows every site")
	})
}

func TestTheTranslationIsCompleteAndCurrent(t *testing.T) {
	t.Parallel()
	plugin, scratch := filepath.Join(rig.Root(), "wordpress", "hookqueue"), t.TempDir()
	require.NoError(t, os.CopyFS(scratch, os.DirFS(plugin)))
	out, err := exec.Command(filepath.Join(rig.Root(), "wordpress", "translate"), scratch).CombinedOutput()
	require.NoError(t, err, "%s", out)
	require.Regexp(t, `pt_BR\.po: \d+ translated messages\.\n`, string(out))

	out, err = exec.Command("diff", "-r", plugin, scratch).CombinedOutput()
	require.NoError(t, err, "run wordpress/translate\n%s", out)
}
