//go:build plugins

package wordpress

import (
	"bytes"
	"fmt"
	"mime/multipart"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
	"github.com/hookqueue/hookqueue/test/wordpress/wp"
)

const runScheduledWebhooks = `function run_scheduled_webhooks() {
	$ids = as_get_scheduled_actions(['hook' => 'woocommerce_deliver_webhook_async', 'status' => 'pending'], 'ids');
	return count(array_map([ActionScheduler::runner(), 'process_action'], $ids));
}`

func TestRealWooCommerce(t *testing.T) {
	for _, c := range []struct {
		name      string
		ownTables bool
		mode      mode
	}{
		{"orders in posts", false, viaDatabase},
		{"orders in its own tables", true, viaEndpoint},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			b := newBlog(t, c.mode)
			shop, err := b.OpenShop(c.ownTables)
			require.NoError(t, err)
			b.include(t, "helpers")
			require.NoError(t, b.MustUse("scheduled", runScheduledWebhooks))
			admin := b.logIn(t, "admin")

			t.Run("events", func(t *testing.T) { shopEvents(t, b, admin) })
			ownWebhooks(t, b, admin)
			t.Run("a checkout, and the order's life", func(t *testing.T) { checkout(t, b, admin, shop) })
			t.Run("variations", func(t *testing.T) { variations(t, b) })
		})
	}
}

func checkout(t *testing.T, b *blog, admin session, shop wp.Shop) {
	erp := rig.NewReceiver(t)
	b.php(t, `foreach (Hookqueue\WooCommerce\Endpoints::webhooks() as $old) { $old->delete(true); }
		save_webhook(0, ['topic' => 'order.created', 'delivery_url' => '%s']);`, erp.URL)
	chooseShopEvents(t, admin)
	admin.submit(t, eventsPage, "take_woocommerce", nil)
	b.news(t)

	visitor, err := shop.FillCart()
	require.NoError(t, err)
	require.Empty(t, b.news(t), "an open checkout is no order")
	answer, err := wp.PlaceOrder(visitor)
	require.NoError(t, err)
	id := rig.Decode[struct {
		ID int `json:"order_id"`
	}](t, answer).ID

	ours := erp.Next(t)
	require.NotEmpty(t, ours.ID)
	require.Contains(t, ours.Payload, `"total":"25.00"`)
	events := b.byType(t)
	require.Len(t, events, 2)
	placed := events["woocommerce.order.created"]
	require.Subset(t, placed, rig.JSON{"id": float64(id), "status": "processing", "total": "25.00", "payment_method": "cod"})
	require.Subset(t, placed["billing"], rig.JSON{"last_name": "Conceição"})
	require.Subset(t, placed["line_items"].([]any)[0], rig.JSON{"sku": "C1", "quantity": 2.0, "total": "25.00"})
	require.Subset(t, events["woocommerce.product.updated"], rig.JSON{"stock_quantity": 99998.0})

	b.php(t, `Hookqueue\Settings::deliver_for_woocommerce(false); current(Hookqueue\WooCommerce\Endpoints::webhooks())->deliver(%d);`, id)
	require.Equal(t, erp.Next(t).Payload, ours.Payload, "what WooCommerce itself sends")

	for _, step := range []struct {
		php, verb string
		data      rig.JSON
	}{
		{`wc_create_refund(['order_id' => $order->get_id(), 'amount' => 5]);`, "updated", rig.JSON{"refunded_total": "5.00"}},
		{`$order->get_refunds()[0]->delete(true);`, "updated", rig.JSON{"refunded_total": "0.00"}},
		{`$item = current($order->get_items()); $item->set_name('Tea'); $item->save();`, "updated", rig.JSON{"changed": []string{"line_items"}}},
		{`wc_delete_order_item(key($order->get_items()));`, "updated", rig.JSON{"line_items": []int{}}},
		{`$order->update_status('completed');`, "status_changed", rig.JSON{"previous_status": "processing", "status": "completed"}},
		{`$order->delete();`, "deleted", rig.JSON{"status": "trash"}},
		{`$order->untrash();`, "status_changed", rig.JSON{"previous_status": "trash", "status": "completed"}},
		{`$order->delete(true);`, "deleted", rig.JSON{"status": "deleted"}},
	} {
		b.php(t, `$order = wc_get_order(%d); %s`, id, step.php)
		b.expect(t, "woocommerce.order."+step.verb, id, step.data)
	}
}

func variations(t *testing.T, b *blog) {
	parent := b.id(t, `(new WC_Product_Variable())->save()`)
	b.expect(t, "woocommerce.product.created", parent, rig.JSON{"product_type": "variable"})

	b.php(t, `$size = new WC_Product_Variation(); $size->set_props(['parent_id' => %d, 'regular_price' => '7']); $size->save();`, parent)
	events := b.byType(t)
	require.Subset(t, events["woocommerce.product.created"], rig.JSON{"product_type": "variation", "parent": float64(parent), "price": "7"})
	require.Subset(t, events["woocommerce.product.updated"], rig.JSON{"id": float64(parent), "price": "7"})
}

func TestRealContactForm7(t *testing.T) {
	t.Parallel()
	b := newBlog(t, viaEndpoint)
	require.NoError(t, b.AddPlugin("contact-form-7/wp-contact-form-7.php"))
	id := b.id(t, `wpcf7_save_contact_form(['title' => 'Q&A', 'form' => '[text* your-name] [text api-token] [checkbox sizes "S" "M"] [quiz sum "1+1|2"]',
		'mail' => ['recipient' => 'a@example.test', 'sender' => 'a@example.test', 'subject' => 'a', 'body' => 'a']])->id()`)
	b.php(t, `update_option('disallowed_keys', 'pills');`)

	submit := func(name, want string) {
		t.Helper()
		var body bytes.Buffer
		form := multipart.NewWriter(&body)
		for field, value := range map[string]string{
			"_wpcf7_unit_tag": "wpcf7-f1-o1", "your-name": name, "api-token": "SECRET", "sizes[]": "M", "injected": "x",
			"sum": "2", "_wpcf7_quiz_answer_sum": b.php(t, `echo wp_hash('2', 'wpcf7_quiz');`),
		} {
			require.NoError(t, form.WriteField(field, value))
		}
		require.NoError(t, form.Close())
		visitor := rig.Client{URL: b.REST().URL, Header: http.Header{"Content-Type": {form.FormDataContentType()}}}
		answer := visitor.Call(t, http.StatusOK, fmt.Sprintf("POST /contact-form-7/v1/contact-forms/%d/feedback", id), body.String())
		require.Equal(t, want, rig.Decode[struct{ Status string }](t, answer).Status, "%s", answer.Body)
	}
	submit("Early", "mail_sent")
	b.php(t, `Hookqueue\Settings::turn_on('form.submitted');`)
	submit("", "validation_failed")
	submit("Cheap pills", "spam")
	submit("Ana & Zé", "mail_sent")
	b.expect(t, "form.submitted", id, rig.JSON{"object": "form", "title": "Q&A", "fields": rig.JSON{"your-name": "Ana & Zé", "sizes": []string{"M"}}})
}

func TestRealACFInTheBlockEditor(t *testing.T) {
	t.Parallel()
	b := newBlog(t, viaEndpoint)
	require.NoError(t, b.AddPlugin("advanced-custom-fields/acf.php"))
	require.NoError(t, b.MustUse("fields", `add_filter('hookqueue_post_meta_keys', fn() => ['price']);
		add_action('acf/init', fn() => acf_add_local_field_group(['key' => 'group_sale', 'title' => 'Sale', 'position' => 'side',
			'location' => [[['param' => 'post_type', 'operator' => '==', 'value' => 'post']]],
			'fields' => [['key' => 'field_price', 'name' => 'price', 'label' => 'Price', 'type' => 'text']]]));`))
	id := b.create(t, "posts", rig.JSON{"title": "Priced", "content": "<!-- wp:paragraph -->\n<p>Words</p>\n<!-- /wp:paragraph -->"})

	c := b.openBrowser(t)
	c.visit(t, fmt.Sprintf("post.php?post=%d&action=edit", id))
	c.await(t, `document.querySelector('.editor-post-publish-button__button') && (
		wp.data.dispatch('core/preferences').set('core/edit-post', 'welcomeGuide', false),
		wp.data.dispatch('core/editor').disablePublishSidebar(), 'ready')`)
	save := func(price string) []event {
		t.Helper()
		c.await(t, `!document.querySelector('.components-modal__screen-overlay') && (document.querySelector('#acf-field_price').value = '', 'empty')`)
		c.write(t, "#acf-field_price", price)
		c.click(t, `.editor-post-publish-button[aria-disabled="false"]`)
		rig.Eventually(t, "the price is saved", func() bool {
			var saved int
			require.NoError(t, b.db.QueryRow("SELECT COUNT(*) FROM wp_postmeta WHERE meta_key = 'price' AND meta_value = ?", price).Scan(&saved))
			return saved > 0
		})
		c.await(t, `!wp.data.select('core/edit-post').isSavingMetaBoxes() && !wp.data.select('core/editor').isSavingPost() && 'saved'`)
		return b.news(t)
	}

	first := save("9")
	require.Equal(t, "post.published", first[0].Type)
	require.LessOrEqual(t, len(first), 2)
	require.Equal(t, rig.JSON{"price": "9"}, first[len(first)-1].Data["meta"])

	second := save("10")
	require.Len(t, second, 1)
	require.Equal(t, rig.JSON{"price": "10"}, second[0].Data["meta"])
	require.Equal(t, []any{"meta"}, second[0].Data["changed"])
}
