package wp

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strconv"

	"github.com/hookqueue/hookqueue/test/rig"
)

// AddPlugin activates the real plugin whose main file is at that path, below the folder that HQ_PLUGINS names.
func (s *Site) AddPlugin(mainFile string) error {
	folder := os.Getenv("HQ_PLUGINS")
	if folder == "" {
		return fmt.Errorf("set HQ_PLUGINS to a folder that holds %s; see docs/wordpress-development.md", mainFile)
	}
	source, err := filepath.Abs(filepath.Join(folder, mainFile))
	if err != nil {
		return err
	}
	if _, err := os.Stat(source); err != nil {
		return fmt.Errorf("the folder in HQ_PLUGINS lacks a plugin: %w", err)
	}
	if err := os.Symlink(filepath.Dir(source), s.Content("plugins/"+filepath.Dir(mainFile))); err != nil {
		return err
	}
	return s.activate(mainFile)
}

// A Shop is a site with the real WooCommerce. It sells one product, which has a stock, for cash on delivery.
type Shop struct {
	*Site
	Product int
}

// OpenShop keeps orders in WooCommerce's own tables (HPOS), or in posts. Its scheduled actions run only when asked.
func (s *Site) OpenShop(ownTables bool) (Shop, error) {
	const quiet = `add_filter('action_scheduler_allow_async_request_runner', '__return_false');
		add_filter('woocommerce_enable_hpos_by_default_for_new_shops', '__return_false');
		add_filter('woocommerce_enable_setup_wizard', '__return_false');
		add_filter('woocommerce_prevent_automatic_wizard_redirect', '__return_true');`
	if err := errors.Join(s.MustUse("shop", quiet), s.AddPlugin("woocommerce/woocommerce.php")); err != nil {
		return Shop{}, err
	}
	if _, err := s.PHP(fmt.Sprintf(`
		wc_get_container()->get(Automattic\WooCommerce\Internal\DataStores\Orders\DataSynchronizer::class)->create_database_tables();
		update_option('woocommerce_custom_orders_table_enabled', %t ? 'yes' : 'no');
		update_option('woocommerce_cod_settings', ['enabled' => 'yes', 'enable_for_virtual' => 'yes']);`, ownTables)); err != nil {
		return Shop{}, err
	}
	out, err := s.PHP(fmt.Sprintf(`%t === Automattic\WooCommerce\Utilities\OrderUtil::custom_orders_table_usage_is_enabled() or exit(1);
		$product = new WC_Product_Simple();
		$product->set_props(['name' => 'Coffee', 'sku' => 'C1', 'regular_price' => '12.5', 'virtual' => true, 'manage_stock' => true, 'stock_quantity' => 100000]);
		echo $product->save();`, ownTables))
	if err != nil {
		return Shop{}, err
	}
	id, err := strconv.Atoi(out)
	return Shop{Site: s, Product: id}, err
}

// FillCart gives a new visitor of the Store API, who has two of the product and has opened the checkout.
func (s Shop) FillCart() (rig.Client, error) {
	// WooCommerce knows a request of the Store API by this part of a pretty permalink.
	visitor := rig.Client{URL: s.URL() + "/index.php?wp-json/wc/store/&rest_route=", Header: http.Header{}}
	cart, err := expect(visitor, "GET /wc/store/v1/cart", nil)
	if err != nil {
		return visitor, err
	}
	visitor.Header.Set("Cart-Token", cart.Header.Get("Cart-Token"))
	if _, err := expect(visitor, "POST /wc/store/v1/cart/add-item", rig.JSON{"id": s.Product, "quantity": 2}); err != nil {
		return visitor, err
	}
	_, err = expect(visitor, "GET /wc/store/v1/checkout", nil)
	return visitor, err
}

// PlaceOrder is the request for which the visitor waits after the last click.
func PlaceOrder(visitor rig.Client) (rig.Answer, error) {
	return expect(visitor, "POST /wc/store/v1/checkout", rig.JSON{"payment_method": "cod", "billing_address": rig.JSON{
		"first_name": "Ana", "last_name": "Conceição", "email": "ana@example.test",
		"address_1": "1 Main Street", "city": "Albany", "state": "NY", "postcode": "12207", "country": "US",
	}})
}

func expect(client rig.Client, route string, body any) (rig.Answer, error) {
	answer, err := client.Do(route, body)
	if err == nil && answer.Status >= http.StatusMultipleChoices {
		err = fmt.Errorf("%s: %d %.500s", route, answer.Status, answer.Body)
	}
	return answer, err
}
