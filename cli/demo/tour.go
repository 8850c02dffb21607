package demo

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/hookqueue/hookqueue/cli/client"
	"github.com/hookqueue/hookqueue/shared/webhook"
	"github.com/hookqueue/hookqueue/shared/wire"
)

// tour runs the very commands that it prints.
func (d *demo) tour(ctx context.Context) error {
	fmt.Fprintf(d.out, `An engine runs at %s, and retries after 1 s, 2 s, 4 s and so on.
A receiver at %s prints each request, and checks its signature.

1. The engine sends four webhooks. /steady works, /flaky fails twice, /busy answers 429, and /moved answers 410.

`, d.api.URL(), d.receiver.url)
	for i, path := range []string{"/steady", "/flaky", "/busy", "/moved"} {
		payload := fmt.Sprintf(`{"event": "user.created", "user_id": %d}`, 39+i)
		request := client.Object{"url": d.receiver.url + path, "payload": json.RawMessage(payload)}
		if err := d.api.Call(ctx, "POST /v1/webhooks", request, nil); err != nil {
			return err
		}
	}
	for _, step := range []struct{ heading, command string }{
		{"2. Each webhook is a row in a table. A retry keeps its webhook-id, and only a 2xx response completes it.", "list"},
		{`3. "Did customer 42's webhook go out, and if not, why?"`, "list --payload user_id=42"},
		{"", "show 4"},
		{"4. Send it again, to the correct URL.", "retry 4 --to " + d.receiver.url + "/steady"},
		{"", "list"},
	} {
		if err := await(ctx, "every webhook has ended", func() bool { return d.settled(ctx) }); err != nil {
			return err
		}
		if step.heading != "" {
			fmt.Fprintf(d.out, "\n%s\n", step.heading)
		}
		fmt.Fprintf(d.out, "\n$ hookqueue %s\n", step.command)
		if err := d.program.Command(ctx, d.out, strings.Fields(step.command)); err != nil {
			return err
		}
	}
	return d.showSlack(ctx)
}

func (d *demo) settled(ctx context.Context) bool {
	var page wire.Page[wire.Webhook]
	err := d.api.Call(ctx, "GET /v1/webhooks", nil, &page)
	for _, w := range page.Items {
		if w.Status == webhook.Pending || w.Status == webhook.Processing {
			return false
		}
	}
	return err == nil
}
