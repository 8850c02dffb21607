package main

import (
	"context"
	"fmt"
	"strings"
	"time"
)

// measureSearch looks for values that only the oldest row has, so that each search reads every row.
func measureSearch(ctx context.Context, t *trial) error {
	const address, number = "ana.souza@example.com", "42"
	fill := func(from, to int) error {
		return t.insert(ctx, "wp_webhook_queue (url, payload, status)", to-from, func(n int) []any {
			text := strings.Replace(payload(from+n+1000), `"user_id":42,`, `"user_id":43,`, 1)
			if from+n == 0 {
				text = `{"billing":{"email":"Ana.Souza@example.com"},"user_id":42}`
			}
			return []any{"https://shop.example/hook", text, "completed"}
		})
	}
	if err := t.start(1); err != nil {
		return err
	}
	for _, step := range []struct {
		from, to int
		figure   *figure
		value    string
	}{
		{0, t.million / 10, valueInTenth, address},
		{0, 0, numberInTenth, number},
		{t.million / 10, t.million, valueInMillion, address},
	} {
		if err := fill(step.from, step.to); err != nil {
			return err
		}
		begin := now()
		found, err := t.search(step.value, func() bool { return true })
		if err != nil {
			return err
		}
		if found != 1 {
			return fmt.Errorf("the search for %s found %d webhooks, not 1", step.value, found)
		}
		t.record(step.figure, (now() - begin).Seconds())
	}
	return t.searchDuringDrain(ctx, address)
}

// search follows the cursors to the end, or for as long as it is wanted.
func (t *trial) search(value string, wanted func() bool) (found int, err error) {
	for cursor := ""; wanted(); {
		var page struct {
			Items      []struct{}
			NextCursor string `json:"next_cursor"`
		}
		err := call(t.api, "GET /v1/webhooks?value="+value+"&cursor="+cursor, nil, &page)
		found, cursor = found+len(page.Items), page.NextCursor
		if err != nil || cursor == "" {
			return found, err
		}
	}
	return found, nil
}

// searchDuringDrain searches in every other spell, so that the machine's slow moments fall on both kinds.
func (t *trial) searchDuringDrain(ctx context.Context, value string) error {
	const spell = 2 * time.Second // as long as one request searches
	if err := t.stopEngines(); err != nil {
		return err
	}
	arrivals := t.expect(2 * t.rows)
	if err := t.fill(ctx, arrivals.size(), t.listen(arrivals.receive)); err != nil {
		return err
	}
	if err := t.start(1); err != nil {
		return err
	}
	if err := arrivals.await(ctx, arrivals.size()/10); err != nil {
		return err
	}
	for n := 0; int(arrivals.arrived.Load()) < arrivals.size()*4/5; n++ {
		f := alternate(n, betweenSearches, whileSearching)
		before, begin := arrivals.arrived.Load(), now()
		_, err := t.search(value, func() bool { return f == whileSearching && now()-begin < spell })
		if err == nil {
			err = pause(ctx, begin+spell-now())
		}
		if err != nil {
			return err
		}
		t.record(f, float64(arrivals.arrived.Load()-before)/(now()-begin).Seconds())
	}
	return arrivals.await(ctx, arrivals.size())
}
