package wordpress

import (
	"fmt"
	"net/url"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
	"github.com/hookqueue/hookqueue/test/wordpress/wp"
)

// The suite with the build tag "plugins" runs the same cases on the real plugins.
func TestWithStandInsForOtherPlugins(t *testing.T) {
	inBothModes(t, func(t *testing.T, m mode) {
		b := servedBlog(t, m, map[mode]func(*wp.Site) error{viaEndpoint: (*wp.Site).Serve, viaDatabase: (*wp.Site).ServeWithApache}[m])
		b.include(t, "helpers")
		b.include(t, "woocommerce")
		b.include(t, "contact-form-7")
		_, err := b.db.Exec("CREATE TABLE wp_wc_webhooks (webhook_id INT AUTO_INCREMENT PRIMARY KEY, props TEXT)")
		require.NoError(t, err)
		admin := b.logIn(t, "admin")

		if m == viaEndpoint {
			t.Run("events of a shop", func(t *testing.T) { shopEvents(t, b, admin) })
			t.Run("forms", func(t *testing.T) { standInForms(t, b) })
		}
		ownWebhooks(t, b, admin)
	})
}

const newShopper = `$order = new WC_Order(); $order->set_billing_first_name('Ana'); $order->set_currency('BRL'); $order->set_total(9.5); $order->save();
	$product = new WC_Product_Simple(); $product->set_name('Salt & pepper'); $product->set_manage_stock(true); $product->set_stock_quantity(5); $product->save();
	$customer = wp_insert_user(['user_login' => uniqid(), 'user_pass' => 'x', 'role' => 'customer']);
	wp_create_user(uniqid(), 'x');
	echo $order->get_id(), ' ', $product->get_id(), ' ', $customer;`

func chooseShopEvents(t *testing.T, admin session) {
	types := []string{"woocommerce.order.status_changed", "form.submitted"}
	for _, kind := range []string{"order", "product", "customer"} {
		for _, verb := range []string{"created", "updated", "deleted"} {
			types = append(types, "woocommerce."+kind+"."+verb)
		}
	}
	require.Contains(t, admin.submit(t, eventsPage, "save", url.Values{"event_types[]": types}), `value="woocommerce.order.created"  checked`)
}

// byType requires that no type comes twice.
func (b *blog) byType(t *testing.T) map[string]rig.JSON {
	t.Helper()
	data := map[string]rig.JSON{}
	for _, e := range b.news(t) {
		require.NotContains(t, data, e.Type)
		data[e.Type] = e.Data
	}
	return data
}

func shopEvents(t *testing.T, b *blog, admin session) {
	b.news(t)
	b.php(t, `update_option('hookqueue_events', ['muted' => ['user.created'], 'post_types' => ['post'], 'meta_keys' => []]); %s`, newShopper)
	require.Empty(t, b.news(t), "they are off on a site that saved its choice with the release")

	chooseShopEvents(t, admin)
	var order, product, customer int
	_, err := fmt.Sscan(b.php(t, newShopper), &order, &product, &customer)
	require.NoError(t, err)
	created := b.byType(t)
	require.Len(t, created, 3)
	placed := created["woocommerce.order.created"]
	require.Subset(t, placed, rig.JSON{"object": "order", "number": fmt.Sprint(order), "status": "pending", "total": "9.50", "currency": "BRL"})
	require.Subset(t, placed["billing"], rig.JSON{"first_name": "Ana"})
	require.Regexp(t, fmt.Sprintf(`/wp-admin/.*=%d\b`, order), placed["admin_url"])
	require.Subset(t, created["woocommerce.product.created"], rig.JSON{"object": "product", "name": "Salt & pepper"})
	require.Subset(t, created["woocommerce.customer.created"], rig.JSON{"object": "customer"})

	change := func(code string) {
		t.Helper()
		b.php(t, `[$order, $product, $customer] = [wc_get_order(%d), wc_get_product(%d), %d]; %s`, order, product, customer, code)
	}
	change(`$order->save(); $product->save(); update_user_meta($customer, 'wc_last_active', time());
		$draft = new WC_Order(); $draft->set_status('checkout-draft'); $draft->save();
		$wpdb->query('START TRANSACTION'); $order->set_total(1); $order->save(); $wpdb->query('ROLLBACK'); wp_cache_flush();`)
	require.Empty(t, b.news(t), "saves that change nothing, drafts and rollbacks")

	change(`update_option('hookqueue_triggers', [['action' => 'sold', 'type' => 'shop.sold']]);
		do_action('sold', $order, $product); delete_option('hookqueue_triggers');`)
	sold := b.byType(t)["shop.sold"]["args"].([]any)
	require.Subset(t, sold[0], rig.JSON{"object": "order", "id": float64(order), "total": "9.50"})
	require.Subset(t, sold[1], rig.JSON{"object": "product", "id": float64(product), "name": "Salt & pepper"})

	for _, step := range []struct {
		php, event string
		id         int
		data       rig.JSON
	}{
		{`$order->set_customer_note('a'); $order->save(); $order->set_total(3); $order->save();`, "order.updated", order,
			rig.JSON{"changed": []string{"total", "customer_note"}}},
		{`$order->set_status('on-hold'); $order->save();`, "order.status_changed", order, rig.JSON{"status": "on-hold", "previous_status": "pending"}},
		{`$order->delete();`, "order.deleted", order, rig.JSON{"status": "trash", "total": "3.00"}},
		{`$order->delete(true); wc_update_product_stock($product->get_id(), 2, 'decrease');`, "product.updated", product,
			rig.JSON{"stock_quantity": 3, "changed": []string{"stock_quantity"}}},
		{`$product->delete(true);`, "product.deleted", product, rig.JSON{"status": "deleted", "name": "Salt & pepper"}},
		{`update_user_meta($customer, 'billing_city', 'Recife');`, "customer.updated", customer, rig.JSON{"changed": []string{"billing"}}},
		{`require_once ABSPATH . 'wp-admin/includes/user.php'; wp_delete_user($customer);`, "customer.deleted", customer, nil},
	} {
		change(step.php)
		b.expect(t, "woocommerce."+step.event, step.id, step.data)
	}
	keys := b.store.Strings(t, "SELECT DISTINCT ordering_key FROM wp_webhook_events WHERE type LIKE 'woocommerce.order.%'")
	require.Len(t, keys, 1)
	require.Contains(t, keys[0], fmt.Sprintf("woocommerce.order:%d:", order))

	require.Empty(t, b.php(t, `$order = new WC_Order(); quietly([$order, 'save']);
		Hookqueue\Settings::save_events(['post.updated'], ['post'], []);
		add_filter('query', function ($sql) { echo Hookqueue\Own_Work::is_running() ? "$sql\n" : ''; return $sql; });
		$order->set_status('on-hold'); $order->save(); wp_create_user(uniqid(), 'x');`), "what gives no event is not read")
	chooseShopEvents(t, admin)
}

func standInForms(t *testing.T, b *blog) {
	b.php(t, `foreach (['spam', 'validation_failed', 'acceptance_missing'] as $status) { submit_form($status, ['your-name' => 'Bot']); }
		submit_form('mail_sent', ['your-name' => 'Shy', 'do_not_store' => true]);
		submit_form('mail_failed', ['your-name' => 'Ana', 'your-password' => 'SECRET', 'injected' => 'x']);`)
	b.expect(t, "form.submitted", 7, rig.JSON{"object": "form", "title": "Q&A", "fields": rig.JSON{"your-name": "Ana"}})

	b.php(t, `submit_form('mail_sent', ['your-message' => str_repeat('x', 1 << 20)]);`)
	require.Less(t, len(b.expect(t, "form.submitted", 7, rig.JSON{"truncated": true}).raw), 70_000)
}
