package demo

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"time"

	"github.com/hookqueue/hookqueue/cli/client"
	"github.com/hookqueue/hookqueue/shared/loop"
)

// shopHours bounds a demo that somebody forgot.
const shopHours = time.Hour

// runShop publishes what a small shop would, so that the dashboard has something to show.
func (d *demo) runShop(ctx context.Context) error {
	for _, endpoint := range []client.Object{
		{"url": d.receiver.url + "/analytics", "description": "Analytics"},
		{
			"url": d.receiver.url + "/crm", "description": "CRM",
			"event_types": []string{"user.*", "order.paid"}, "headers": client.Object{"X-Api-Key": "demo"},
		},
		{
			"url": d.receiver.url + "/newsletter", "description": "Newsletter",
			"event_types": []string{"user.created", "post.published"}, "rate_limit": 5,
		},
		{"url": d.receiver.url + "/warehouse", "description": "Warehouse", "event_types": []string{"order.*"}, "max_concurrency": 8},
	} {
		if err := d.api.Call(ctx, "POST /v1/endpoints", endpoint, nil); err != nil {
			return err
		}
	}
	opened := time.Now()
	d.receiver.opened.Store(&opened)
	fmt.Fprintf(d.out, `
The demo stays up for an hour, or until Ctrl-C.

  Dashboard    %[1]s
  Log in with  %[2]s

For the other commands, in another terminal:

  export HOOKQUEUE_URL=%[1]s HOOKQUEUE_API_TOKEN=%[2]s

A sample shop now publishes to four endpoints. Its warehouse goes down for 30 seconds every two minutes.
`, d.api.URL(), d.api.Token())

	for n := 1; time.Since(opened) < shopHours; n++ {
		route, body := d.shopRequest(n)
		if err := d.api.Call(ctx, route, body, nil); err != nil {
			return err
		}
		if err := loop.Sleep(ctx, shopGap(n, time.Since(opened))); err != nil {
			return err
		}
	}
	return nil
}

// shopGap starts with a rush, so that no page is empty, and then gives slow waves of some three requests a second.
func shopGap(n int, open time.Duration) time.Duration {
	if n < 80 {
		return 0
	}
	return rand.N(time.Duration(float64(time.Second) * (0.7 + 0.4*math.Sin(open.Minutes()))))
}

func (d *demo) shopRequest(n int) (route string, body client.Object) {
	userID := 1 + rand.N(60)
	user := client.Object{"user_id": userID, "email": fmt.Sprintf("customer%d@example.com", userID)}
	order := client.Object{"order_id": 5000 + n, "user_id": userID, "total": fmt.Sprintf("%d.90", 9+rand.N(200)), "currency": "EUR"}
	event := func(kind string, data client.Object) (string, client.Object) {
		payload := client.Object{"type": kind, "timestamp": time.Now().UTC().Format(time.RFC3339), "data": data}
		return "POST /v1/events", client.Object{"type": kind, "payload": payload}
	}
	switch {
	case n%100 == 7:
		return "POST /v1/webhooks", client.Object{"url": d.receiver.url + "/moved", "payload": user}
	case n%100 == 9:
		later := time.Now().Add(10 * time.Minute)
		return "POST /v1/webhooks", client.Object{"url": d.receiver.url + "/steady", "payload": order, "deliver_at": later}
	case n%100 == 11:
		user["email"] = ""
		return event("user.updated", user)
	case n%20 == 1:
		return event("post.published", client.Object{"post_id": n, "title": "Crème brûlée & <other> desserts 🍮"})
	case n%20 == 2:
		return event("order.refunded", order)
	case n%2 == 0:
		return event("order.paid", order)
	case n%3 == 0:
		return event("user.created", user)
	default:
		return event("user.updated", user)
	}
}
