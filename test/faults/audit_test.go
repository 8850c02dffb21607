package faults

import (
	"fmt"
	"net/http"
	"slices"
	"time"
)

// margin is how long before its request a webhook may be claimed, and how long after its answer the result may be
// unwritten, on a busy machine. For that long it still counts as in flight.
const margin = 1500 * time.Millisecond

// A row is what the table and the attempt log say of one webhook.
type row struct {
	id             int64
	status, reason string
	attempts       int
	log            []logged
}

func (r row) isMerged() bool {
	return r.status == "completed" && r.reason == "merged" && r.attempts == 0 && len(r.log) == 0
}

type logged struct {
	number, status int
	kind           string
	counted        bool
}

// A report is the outcome of an audit. Each finding is a broken promise, and starts with its kind.
type report struct {
	findings                                      []string
	completed, failed, requests, repeats, ordered int
	// Merged webhooks are not among the completed. The other four count the webhooks that arrived.
	merged, ofTenants, scripted, withToken, debounced int
	// inStalls counts the repeats that a stall of the machine explains, and no fault does.
	inStalls int
	// longestWait is the longest of any bystander, from its acceptance to its first arrival.
	longestWait time.Duration
	bystanders  int
}

func (r *report) find(format string, args ...any) {
	r.findings = append(r.findings, fmt.Sprintf(format, args...))
}

// A keyAt names the webhooks of one ordering key at one URL.
type keyAt struct{ key, url string }

// audit compares the ledger with the rows since the last audit, while nothing is published and the table is at rest.
// Its report covers the earlier audits too. Whatever arrives later for an audited webhook is a stranger.
func (l *ledger) audit(table map[webhook][]row) report {
	l.mu.Lock()
	defer l.mu.Unlock()
	r := &l.report
	known, ids := map[webhook]bool{}, map[string]webhook{}
	lastSent, lastMerged := map[keyAt]webhook{}, map[keyAt]webhook{}
	for _, e := range l.entries {
		stored := slices.ContainsFunc(e.urls, func(url string) bool { return len(table[webhook{e.serial, url}]) > 0 })
		if e.verdict == rolledBack || e.verdict == unsure && !stored {
			continue
		}
		for _, url := range e.urls {
			w, key := webhook{e.serial, url}, keyAt{e.key, url}
			known[w] = true
			rows, arrivals := table[w], l.arrivals[w]
			slices.SortFunc(arrivals, func(a, b arrival) int { return a.began.Compare(b.began) })
			switch {
			case len(rows) > 1:
				r.find("doubled: %v has %d rows", w, len(rows))
				continue
			case len(rows) == 1 && len(arrivals) == 0 && e.mayBeMerged() && rows[0].isMerged():
				r.merged++
				lastMerged[key] = w
				continue
			case len(rows) == 0 || len(arrivals) == 0:
				r.find("lost: %v has the rows %+v and arrived %d times", w, rows, len(arrivals))
				continue
			}
			if other, taken := ids[arrivals[0].id]; taken {
				r.find("identity: %v has the webhook-id of %v", w, other)
			}
			ids[arrivals[0].id] = w
			r.countFeatures(w, e)
			r.checkRequests(w, e.bodyOf(w), arrivals)
			r.checkRow(w, rows[0], arrivals, l)
			r.checkRepeats(w, rows[0], arrivals, l)
			r.checkWait(w, e, arrivals[0], l.stalls)
			if before, ok := lastSent[key]; ok && e.key != "" {
				r.checkOrder(w, arrivals[0], l.arrivals[before], l.blows)
			}
			lastSent[key] = w
			delete(lastMerged, key)
		}
	}
	for _, w := range lastMerged {
		r.find("lost: %v was merged, and no newer one of its key arrived", w)
	}
	findStrangers(r, "has a row", table, known)
	findStrangers(r, "arrived", l.arrivals, known)

	l.audited += len(l.entries)
	l.entries, l.arrived = nil, l.accepted
	clear(l.arrivals)
	clear(l.keys)
	return *r
}

// findStrangers finds what was never committed, and what went to a wrong URL, such as that of another tenant.
func findStrangers[T any](r *report, what string, seen map[webhook]T, known map[webhook]bool) {
	for w := range seen {
		if !known[w] {
			r.find("stranger: %v %s, but was never committed for that URL", w, what)
		}
	}
}

func (r *report) checkRequests(w webhook, payload string, arrivals []arrival) {
	r.requests += len(arrivals)
	for _, a := range arrivals {
		if a.payload != payload || !a.signed {
			r.find("altered: %v arrived as %s, with a valid signature: %t", w, a.payload, a.signed)
		}
		if a.id == "" || a.id != arrivals[0].id {
			r.find("identity: %v arrived as %q and as %q", w, arrivals[0].id, a.id)
		}
	}
}

// checkRow holds the row's status, count and log against what the receiver really answered.
func (r *report) checkRow(w webhook, row row, arrivals []arrival, l *ledger) {
	answered := func(attempt, status int) bool {
		return slices.ContainsFunc(arrivals, func(a arrival) bool { return a.attempt == attempt && a.status == status })
	}
	// A fault may hit the script during the last attempt, which then makes no request.
	scriptHit := w.goesTo(scriptedPath) && anyBetween(arrivals[len(arrivals)-1].ended, time.Now(), slices.Concat(l.scriptsHit, l.stalls))
	exhausted := row.reason == "attempts_exhausted" || row.reason == "script_failed" && scriptHit
	switch f := fateOf(w); {
	case row.status == "completed" && row.reason == "" && answered(row.attempts, http.StatusOK):
		r.completed++
	case row.status == "failed" && row.reason == "gone" && answered(row.attempts, http.StatusGone),
		row.status == "failed" && exhausted && row.attempts == maxAttempts && f.failures > 0:
		r.failed++
	default:
		r.find("ending: %v, whose fate is %+v, has the row %+v after %v", w, f, row, arrivals)
	}
	counted := 0
	for _, line := range row.log {
		if line.counted {
			counted++
		}
		if line.counted && line.number != counted || line.status != hangUp && !answered(line.number, line.status) {
			r.find("log: %v has the log %+v after %v", w, row.log, arrivals)
		}
	}
	if counted != row.attempts {
		r.find("log: %v has %d attempts, and its log counts %d", w, row.attempts, counted)
	}
}

// checkRepeats allows a second request only as the retry of a failure, or for what a blow caught in flight.
func (r *report) checkRepeats(w webhook, row row, arrivals []arrival, l *ledger) {
	for i, next := range arrivals[1:] {
		last := arrivals[i]
		// A probe and an early send come before their time, and one that fails is not counted.
		unscheduled := slices.ContainsFunc(row.log, func(line logged) bool {
			return (line.kind == "probe" || line.kind == "early") && (line.number == last.attempt || line.number == next.attempt)
		})
		switch {
		case last.status != http.StatusOK && unscheduled:
		case last.status != http.StatusOK && next.attempt > last.attempt:
			wait := next.began.Sub(last.ended)
			if wait < shortestDelay*9/10 && !l.caught(last, next) && !anyBetween(last.ended, next.began, l.hurried) {
				r.find("early: %v was retried after %s: %+v after %v", w, wait, row, arrivals)
			}
		case l.caught(last, next):
			r.repeats++
		case stalled(last, l.stalls):
			r.inStalls++
		default:
			r.find("repeated: %v was not in flight at a fault: %+v after %v", w, row, arrivals)
		}
	}
}

// checkOrder wants the webhook before this one to have had its last answer.
func (r *report) checkOrder(w webhook, first arrival, before []arrival, blows []blow) {
	r.ordered++
	for _, a := range before {
		if a.ended.After(first.began) && !sentOnWaking(a, blows) {
			r.find("order: %v arrived as %v, and the one before it as %v", w, first, before)
			return
		}
	}
}

// caught says whether a blow struck while the first of the two requests was in flight.
func (l *ledger) caught(last, next arrival) bool {
	written := l.writtenBy(last)
	return sentOnWaking(last, l.blows) || sentOnWaking(next, l.blows) || slices.ContainsFunc(l.blows, func(b blow) bool {
		return b.at.Add(b.lasts).After(last.began.Add(-margin)) && b.at.Before(written)
	})
}

// writtenBy is when the request's result must be in the table. A consumer keeps those that it cannot write.
func (l *ledger) writtenBy(a arrival) time.Time {
	written := a.ended.Add(margin)
	for _, s := range l.unwritable {
		if s.from.Before(written) && s.to.Add(margin).After(written) {
			written = s.to.Add(margin)
		}
	}
	return written
}

// sentOnWaking says whether a frozen process may have been about to write the request, which no fence can stop.
func sentOnWaking(a arrival, blows []blow) bool {
	return slices.ContainsFunc(blows, func(b blow) bool { return a.began.After(b.woke) && a.began.Before(b.woke.Add(margin)) })
}

func (a arrival) String() string {
	return fmt.Sprintf("attempt %d from %s to %s, answered %d;", a.attempt, a.began.Format(clock), a.ended.Format(clock), a.status)
}
