package dashboard

import (
	"cmp"
	"encoding/json"
	"net/http"
	"strconv"

	"github.com/hookqueue/hookqueue/shared/webhook"
	"github.com/hookqueue/hookqueue/shared/wire"
)

// A change to many webhooks is first counted, by GET, and then made, by POST.
// Either may take several requests, each of which gives the next its cursor and its total.

// bulkChange is a retry, a cancel or an erasure of all that a search finds.
type bulkChange struct {
	page   string
	title  phrase
	step   bulkStep
	finish func(*visit, bulkPage) error
}

type bulkStep func(*visit, wire.Bulk) (total, error)

// total is what the steps of a change have done, or would do.
type total struct {
	wire.Outcome
	Attempts, Events int
}

func (t *total) add(step total) {
	t.Add(step.Outcome)
	t.Attempts += step.Attempts
	t.Events += step.Events
}

// Size is the number that the person agrees to: the webhooks and, in an erasure, the events.
func (t total) Size() int { return t.Count + t.Events }

type bulkPage struct {
	Path          string
	Search        search
	Filter        wire.Filter
	WithCancelled bool
	Total         total
	Changing      bool // false while it only counts
	Recount       bool // count again before the change; only if counting took one step, and so is quick
	Grown         bool // more match now than when the person saw the count
}

// Reason is the one in the filter.
func (p bulkPage) Reason() webhook.Reason { return webhook.Reason(p.Filter.Reason) }

// Link is this page's address, with the given names and values changed.
func (p bulkPage) Link(changes ...string) string {
	return p.Search.Link(p.Path, append([]string{"tenant", p.Filter.Tenant, "cancelled", ticked(p.WithCancelled)}, changes...)...)
}

func readBulk(v *visit, c bulkChange) (page bulkPage, err error) {
	page = bulkPage{Path: "/webhooks/" + c.page, Search: readSearch(v), WithCancelled: v.field("cancelled") != ""}
	if page.Filter, err = page.Search.filter(v.locale); err != nil {
		return page, err
	}
	maxID, maxErr := strconv.ParseInt(cmp.Or(v.field("max_id"), "0"), 10, 64)
	totalErr := json.Unmarshal([]byte(cmp.Or(v.field("total"), "{}")), &page.Total)
	if maxErr != nil || totalErr != nil {
		return page, errBadForm
	}
	// The page names its tenant, since another tab may have logged in with a wider key meanwhile.
	page.Filter.Tenant = cmp.Or(v.field("tenant"), v.caller.Tenant)
	page.Filter.MaxID, page.Filter.Cursor = maxID, page.Total.NextCursor
	return page, nil
}

func (c bulkChange) count(v *visit) error {
	page, err := readBulk(v, c)
	if err != nil {
		return err
	}
	step, err := c.step(v, wire.Bulk{Filter: page.Filter, DryRun: true})
	if err != nil {
		return err
	}
	page.Total.add(step)
	page.Recount = page.Filter.Cursor == ""
	return v.show(c.page, c.title, page)
}

// apply changes no more than the person agreed to: if more match by now, it shows the new count instead.
func (c bulkChange) apply(v *visit) error {
	page, err := readBulk(v, c)
	if err != nil {
		return err
	}
	if agreed, err := strconv.Atoi(v.field("agreed")); err == nil {
		now, err := c.step(v, wire.Bulk{Filter: page.Filter, DryRun: true})
		if err != nil {
			return err
		}
		if now.Size() > agreed {
			page.Total, page.Recount, page.Grown = now, true, true
			v.status = http.StatusConflict
			return v.show(c.page, c.title, page)
		}
	}
	step, err := c.step(v, wire.Bulk{Filter: page.Filter})
	if err != nil {
		return err
	}
	page.Total.add(step)
	page.Changing = true
	if step.NextCursor != "" {
		return v.show(c.page, c.title, page)
	}
	return c.finish(v, page)
}
