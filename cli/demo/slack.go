package demo

import (
	"context"
	"fmt"

	"github.com/hookqueue/hookqueue/cli/client"
)

const examplePost = `{"data": {"title": "Hello <!channel>", "url": "https://example.com/hello"}}`

// showSlack deletes its endpoint, which would otherwise get the shop's events.
func (d *demo) showSlack(ctx context.Context) error {
	endpoint := client.Object{"url": d.receiver.url + "/slack", "format": "slack"}
	if err := d.api.Call(ctx, "POST /v1/endpoints", endpoint, nil); err != nil {
		return err
	}
	fmt.Fprintf(d.out, `
5. Endpoint 1 has the format slack. It turns a WordPress post into a Slack message, and escapes <!channel>.

$ hookqueue endpoint preview 1 --type post.published --data '%s'
`, examplePost)
	preview := []string{"endpoint", "preview", "1", "--type", "post.published", "--data", examplePost}
	if err := d.program.Command(ctx, d.out, preview); err != nil {
		return err
	}
	return d.api.Call(ctx, "DELETE /v1/endpoints/1", nil, nil)
}
