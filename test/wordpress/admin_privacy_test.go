package wordpress

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
)

// askPrivacyTool asks the plugin's part of the tool "export" or "erase" about Ana, as the page under Tools does.
func (s tenantSite) askPrivacyTool(t *testing.T, tool string) string {
	t.Helper()
	part := map[string]string{"export": "exporter", "erase": "eraser"}[tool]
	request := map[string]string{"export": "export_personal_data", "erase": "remove_personal_data"}[tool]
	var id, index, nonce string
	_, err := fmt.Sscan(s.php(t, `require_once ABSPATH . 'wp-admin/includes/admin.php';
		$id = wp_insert_post(['post_type' => 'user_request', 'post_title' => 'ana@example.test', 'post_status' => 'request-confirmed']);
		$wpdb->update($wpdb->posts, ['post_name' => '%s'], ['ID' => $id]); clean_post_cache($id);
		$_COOKIE[LOGGED_IN_COOKIE] = %s; wp_set_current_user(1);
		echo $id, ' ', 1 + array_search('hookqueue', array_keys(apply_filters('wp_privacy_personal_data_%ss', []))), ' ',
			wp_create_nonce("wp-privacy-%s-personal-data-$id");`, request, s.loginCookie(t), part, tool), &id, &index, &nonce)
	require.NoError(t, err)

	var all strings.Builder
	for page := 1; ; page++ {
		answer := s.owner.post(t, s.owner.admin+"admin-ajax.php", url.Values{
			"action": {"wp-privacy-" + tool + "-personal-data"}, "id": {id}, part: {index}, "page": {strconv.Itoa(page)}, "security": {nonce},
		})
		var got struct{ Data rig.JSON }
		require.NoError(t, json.Unmarshal([]byte(answer), &got), answer)
		fmt.Fprint(&all, got.Data)
		if got.Data["done"] != false {
			return all.String()
		}
	}
}

// loginCookie gives the owner's as a PHP expression. A nonce depends on it.
func (s tenantSite) loginCookie(t *testing.T) string {
	address, err := url.Parse(s.owner.admin)
	require.NoError(t, err)
	for _, cookie := range s.owner.client.Jar.Cookies(address) {
		if strings.HasPrefix(cookie.Name, "wordpress_logged_in_") {
			return "urldecode('" + cookie.Value + "')"
		}
	}
	require.FailNow(t, "the owner is not logged in")
	return ""
}

func personalData(t *testing.T, s tenantSite) {
	// After the last exporter WordPress packs the file, which would need PHP's zip extension.
	s.mustUse(t, standInShop()+`add_filter('wp_privacy_personal_data_exporters', fn($all) => $all + ['last' => []], 99);
		add_filter('query', fn($sql) => defined('RELAY_IS_BUSY') && RELAY_IS_BUSY && preg_match('/^SELECT GET_LOCK.*, 10\)$/', $sql) ? 'SELECT 0' : $sql);`)
	s.rival.Publish(t, rig.JSON{"endpoint_id": 2, "payload": rig.JSON{"email": "ana@example.test", "is": "of-the-rival"}})
	s.php(t, `update_option('hookqueue_triggers', [['action' => 'signed_up', 'type' => 'a.signed_up'], ['action' => 'left', 'type' => 'a.left']]);
		array_map('Hookqueue\Settings::turn_on', ['woocommerce.order.created', 'woocommerce.customer.created']);
		$ana = wp_insert_user(['user_login' => 'ana', 'user_pass' => 'x', 'user_email' => 'former-address@example.test', 'role' => 'customer']);
		$order = new WC_Order(); $order->set_customer_id($ana); $order->set_customer_note('in-an-order'); $order->save();
		hookqueue_flush();
		wp_update_user(['ID' => $ana, 'user_email' => 'ana@example.test']); hookqueue_flush();
		wp_insert_comment(['comment_post_ID' => 1, 'comment_author_email' => 'ana@example.test', 'comment_content' => 'as-a-guest <b>']);
		do_action('signed_up', 'ANA@example.test', 'in-a-trigger');
		do_action('left', 'joana@example.test');
		hookqueue_send('%[1]s/secret-path', ['to' => 'ana@example.test', 'is' => 'to-a-url']);
		hookqueue_publish('form.submitted', ['data' => ['fields' => ['your-email' => 'ana@example.test', 'your-message' => 'in-a-form']]]);
		foreach ([$ana => 'handed-over', "{$ana}0" => 'joana@example.test'] as $id => $note) {
			hookqueue_send('%[1]s', ['customer_note' => $note, '_links' => ['customer' => [['href' => rest_url("/wc/v3/customers/$id")]]]]);
		}
		foreach (['ana', 'joana'] as $name) {
			$message = Hookqueue\Input::event('a.refused', ['to' => "$name@example.test", 'is' => 'in-the-outbox'], []);
			$wpdb->insert('wp_hookqueue_outbox', ['message' => $message->freeze(), 'created' => time(), 'refused' => 1]);
		}
		$notes = $GLOBALS['hookqueue']->announcements;
		$notes->add(new Hookqueue\Events\Users(), [$ana => ['login' => 'in-the-notes'], 999 => ['email' => 'joana@example.test']]);
		$notes->add(new Hookqueue\WooCommerce\Orders(), [998 => ['customer_id' => $ana, 'customer_note' => 'noted-order']]);`,
		s.receiver.URL)
	t.Cleanup(func() { s.php(t, `$GLOBALS['hookqueue']->outbox->clear(); $GLOBALS['hookqueue']->backlog->clear();`) })
	s.awaitWebhooks(t)
	s.php(t, `$rows = [
			'woocommerce.order'   => [998 => ['customer_id' => username_exists('ana'), 'customer_note' => 'in-a-retry'], 999 => ['customer_note' => 'joana@example.test']],
			'woocommerce.webhook' => [1, 'ana@example.test'],
		];
		foreach ($rows as $kind => $states) {
			$wpdb->insert('wp_hookqueue_sweeps', ['site_id' => 1, 'dependency' => $kind, 'states' => json_encode($states), 'created' => time() - 3600, 'due' => time() + 3600]);
		}`)

	export := s.askPrivacyTool(t, "export")
	const hers = "former-address|as-a-guest|to-a-url|in-an-order|in-a-form|handed-over|in-the-notes|noted-order|in-a-retry"
	for _, words := range append(strings.Split(hers, "|"), `\u003Cb`, "in-the-outbox", "The last payload of a trigger", "The engine’s events") {
		require.Contains(t, export, words)
	}
	require.NotRegexp(t, "joana|of-the-rival|secret-path|incomplete", export)

	t.Run("what is no address finds nothing", func(t *testing.T) {
		require.Equal(t, "[[],false][[],false]", s.php(t, `foreach (['', '1'] as $address) {
			$run = fn($tool) => apply_filters("wp_privacy_personal_data_$tool", [])['hookqueue']['callback']($address);
			echo json_encode([$run('exporters')['data'], $run('erasers')['items_removed']]);
		}`))
	})
	t.Run("a table that cannot be read does not pass for an empty one", func(t *testing.T) {
		s.define(t, "HOOKQUEUE_URL", "http://"+rig.FreeAddr())
		for _, table := range []string{"hookqueue_outbox", "hookqueue_sweeps"} {
			require.Regexp(t, "database could not be read.*on the site were not erased. The database gave an error", s.php(t, `
				$wpdb->suppress_errors();
				add_filter('query', fn($sql) => str_replace('FROM wp_%s WHERE', 'FROM nowhere WHERE', $sql));
				$run = fn($tool) => apply_filters("wp_privacy_personal_data_$tool", [])['hookqueue']['callback']('nobody@example.test');
				echo json_encode([$run('exporters'), $run('erasers')]);`, table), table)
		}
	})
	t.Run("with the engine down", func(t *testing.T) {
		s.define(t, "HOOKQUEUE_URL", "http://"+rig.FreeAddr())
		s.define(t, "RELAY_IS_BUSY", true)
		require.Regexp(t, `items_removed:false items_retained:true .*on the site were not erased`, s.askPrivacyTool(t, "erase"))
		s.define(t, "RELAY_IS_BUSY", false)
		require.Regexp(t, "in-the-outbox.*This export is incomplete", s.askPrivacyTool(t, "export"))
		require.Regexp(t, `items_removed:true items_retained:true .*in the engine: 0.*may still have.*does not answer`, s.askPrivacyTool(t, "erase"))
	})
	t.Run("with a key that cannot erase", func(t *testing.T) {
		key := s.engine.Call(t, http.StatusCreated, "POST /v1/keys", rig.JSON{"name": "narrow", "scope": "support", "tenant": "shop"})
		s.define(t, "HOOKQUEUE_TOKEN", rig.Decode[struct{ Token string }](t, key).Token)
		require.Regexp(t, `items_removed:false items_retained:true .*needs an API key with the scope “admin”`, s.askPrivacyTool(t, "erase"))
	})
	require.Regexp(t, `items_removed:true items_retained:false .*webhooks in the engine: 9; events in the engine: 7`, s.askPrivacyTool(t, "erase"))

	left := func(pattern string) (rows []int) {
		for _, place := range []string{
			"wp_webhook_queue WHERE payload", "wp_webhook_events WHERE payload", "wp_hookqueue_outbox WHERE message",
			"wp_hookqueue_announcements WHERE fields", "wp_hookqueue_sweeps WHERE states", "wp_options WHERE option_value",
		} {
			rows = append(rows, s.store.Int(t, "SELECT COUNT(*) FROM "+place+" REGEXP ?", pattern))
		}
		return rows
	}
	require.Equal(t, []int{1, 0, 0, 0, 0, 0}, left(`"(ana|ANA)@|`+hers), "only the other tenant's is left")
	require.Equal(t, []int{2, 1, 1, 1, 1, 1}, left("joana@"))

	require.Contains(t, s.owner.get(t, "options-privacy.php?tab=policyguide"), "We keep a log of these messages")
}
