package main

import (
	"fmt"
	"io"
	"log"
	"time"

	"github.com/hookqueue/hookqueue/test/wordpress/wp"
)

// useEverything turns on all the events of a shop, and hands over one webhook of WooCommerce. Without the plugin,
// WooCommerce only schedules that webhook.
const useEverything = `array_map('Hookqueue\Settings::turn_on', Hookqueue\Settings::OPTIONAL_EVENT_TYPES);
	Hookqueue\Settings::deliver_for_woocommerce(true);
	$webhook = new WC_Webhook();
	$webhook->set_props(['topic' => 'order.created', 'status' => 'active', 'secret' => 's', 'user_id' => 1, 'pending_delivery' => false, 'delivery_url' => '%s']);
	$webhook->save();`

// arrivalsOfAnOrder are the order's event, the product's, and the webhook.
const arrivalsOfAnOrder = 3

func (s setup) reportOrders(table io.Writer, core *wp.Core) error {
	for _, store := range []string{"posts", "HPOS"} {
		log.Printf("%s, orders in %s", s.name, store)
		times, got, err := s.timeOrders(core, store == "HPOS")
		if err != nil {
			return err
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", s.name, store, compare(times), spread(got.arrival))
	}
	return nil
}

func (s setup) timeOrders(core *wp.Core, ownTables bool) (times map[bool][]time.Duration, got timings, err error) {
	b := &blog{}
	defer b.close()
	if err := b.open(core, s); err != nil {
		return nil, got, err
	}
	shop, err := b.site.OpenShop(ownTables)
	if err != nil {
		return nil, got, err
	}
	if _, err := b.site.PHP(fmt.Sprintf(useEverything, b.receiver.URL)); err != nil {
		return nil, got, err
	}
	b.dropArrivals() // WooCommerce has just published its pages.

	const warmUp = 3
	for n := range warmUp + *orders {
		if n <= warmUp {
			times, got = map[bool][]time.Duration{}, timings{}
		}
		for _, with := range []bool{n%2 == 0, n%2 == 1} {
			took, err := b.placeOrder(shop, with, &got)
			if err != nil {
				return nil, got, err
			}
			times[with] = append(times[with], took)
		}
	}
	return times, got, nil
}

func (b *blog) placeOrder(shop wp.Shop, withPlugin bool, got *timings) (time.Duration, error) {
	visitor, err := shop.FillCart()
	if err != nil {
		return 0, err
	}
	if !withPlugin {
		visitor.Header.Set("X-Without", "1")
	}
	start := time.Now()
	_, err = wp.PlaceOrder(visitor)
	took := time.Since(start)
	for n := 0; err == nil && withPlugin && n < arrivalsOfAnOrder; n++ {
		err = b.awaitArrival(start, got)
	}
	return took, err
}
