package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strconv"
)

// measureCeiling posts straight to the receiver: from a process of its own, as any sender must, and for comparison
// from inside the receiver's, where one scheduler serves both ends.
func measureCeiling(ctx context.Context, t *trial) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	arrivals := t.expect(t.rows)
	sender := exec.CommandContext(ctx, self, "-post", t.listen(arrivals.receive), "-rows", strconv.Itoa(t.rows))
	if output, err := sender.CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, output)
	}
	first, last := arrivals.span()
	t.record(ceiling, float64(t.rows)/(last-first).Seconds())

	arrivals = t.expect(t.rows)
	return t.flooded(ctx, ceilingInProcess, arrivals, t.postPayloads(t.listen(arrivals.receive)))
}

// postOnly is the sender's side of measureCeiling.
func postOnly(ctx context.Context, o options) error {
	return flood(ctx, clients, o.rows, (&trial{client: newClient()}).postPayloads(o.post))
}

func (t *trial) postPayloads(url string) func(n int) error {
	return func(n int) error { return t.post(url, appendPayload(make([]byte, 0, smallPayload), n, smallPayload)) }
}
