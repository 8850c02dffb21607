package dryrun

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/hookqueue/hookqueue/cli/internal/terminal"
	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

const (
	hostsCounted = 10_000 // a few MiB at most, however many hosts the table has
	hostsShown   = 20     // one screen

	otherHosts = "other hosts"
	day        = 24 * time.Hour
)

// ages are the rows of the table by age. Each takes the webhooks that have been due for less than its limit.
var ages = []struct {
	label string
	limit time.Duration
}{
	{"not due yet", 0}, {"under 1 hour", time.Hour}, {"1 to 24 hours", day}, {"1 to 7 days", 7 * day},
	{"7 to 30 days", 30 * day}, {"30 to 365 days", 365 * day},
}

const (
	ancient = "over a year"
	undated = "unknown: no date"
)

type count struct{ sent, skipped int }

func (c count) plus(other count) count { return count{c.sent + other.sent, c.skipped + other.skipped} }

// tally counts the unsent rows.
type tally struct {
	now           time.Time
	total         count
	oldest        time.Duration // of those that would be sent
	byHost, byAge map[string]count
}

func newTally(now time.Time) *tally {
	return &tally{now: now, byHost: map[string]count{}, byAge: map[string]count{}}
}

func (t *tally) add(row store.Unsent) {
	one := count{sent: 1}
	if row.TooOld {
		one = count{skipped: 1}
	} else if !row.DueAt.IsZero() {
		t.oldest = max(t.oldest, t.now.Sub(row.DueAt))
	}
	host, age := t.hostOf(row), t.ageOf(row)
	t.total = t.total.plus(one)
	t.byHost[host] = t.byHost[host].plus(one)
	t.byAge[age] = t.byAge[age].plus(one)
}

func (t *tally) hostOf(row store.Unsent) string {
	target, err := webhook.ParseTarget(row.URL)
	if err != nil {
		return "invalid URL: will fail"
	}
	if _, known := t.byHost[target.Host]; !known && len(t.byHost) >= hostsCounted {
		return otherHosts
	}
	return target.Host
}

func (t *tally) ageOf(row store.Unsent) string {
	if row.DueAt.IsZero() {
		return undated
	}
	for _, age := range ages {
		if t.now.Sub(row.DueAt) < age.limit {
			return age.label
		}
	}
	return ancient
}

// hosts gives the largest first, after adding up those that are not shown.
func (t *tally) hosts() []string {
	others := t.byHost[otherHosts]
	delete(t.byHost, otherHosts)
	hosts := slices.SortedFunc(maps.Keys(t.byHost), func(a, b string) int {
		return cmp.Or(t.byHost[b].sent-t.byHost[a].sent, t.byHost[b].skipped-t.byHost[a].skipped, cmp.Compare(a, b))
	})
	shown := min(len(hosts), hostsShown)
	for _, host := range hosts[shown:] {
		others = others.plus(t.byHost[host])
	}
	t.byHost[otherHosts] = others
	return append(hosts[:shown], otherHosts)
}

func (t *tally) print(out io.Writer, skipping bool) {
	fmt.Fprintf(out, "\n%s would be sent.\n", terminal.Counted(t.total.sent, "unfinished webhook"))
	if skipping {
		fmt.Fprintf(out, "%s would be skipped: the status would become failed, with the reason too_old.\n",
			terminal.Counted(t.total.skipped, "webhook"))
	}
	if t.total == (count{}) {
		return
	}
	var labels []string
	for _, age := range ages {
		labels = append(labels, age.label)
	}
	printTable(out, "HOST", t.hosts(), t.byHost, skipping)
	printTable(out, "DUE FOR", append(labels, ancient, undated), t.byAge, skipping)
	if t.oldest > day && !skipping {
		fmt.Fprintf(out, "\nThe oldest has been due for %s. To skip old webhooks, add a limit such as --skip-older-than 7d.\n",
			terminal.Counted(int(t.oldest/day), "day"))
	}
}

func printTable(out io.Writer, title string, labels []string, counts map[string]count, skipping bool) {
	fmt.Fprintln(out)
	table := terminal.NewTable(out)
	defer table.Flush()
	add := func(label, sent, skipped string) {
		if skipping {
			table.Add(label, sent, skipped)
		} else {
			table.Add(label, sent)
		}
	}
	add(title, "TO SEND", "TO SKIP")
	for _, label := range labels {
		if c := counts[label]; c != (count{}) {
			add(label, humanize.Comma(int64(c.sent)), humanize.Comma(int64(c.skipped)))
		}
	}
}
