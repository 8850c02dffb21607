package faults

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
)

// The engine obeys SQL, so SQL can make it break each promise on purpose.
func TestTheLedgerCatchesALostAndARepeatedWebhook(t *testing.T) {
	t.Parallel()
	w := busyWorld(t, rig.Stack{})
	w.awaitAccepted(lightLoad)
	w.stopLoad()
	w.awaitRest()
	restart := w.terminate(w.producers[0])

	l := load{ledger: w.ledger, hosts: w.receiver.hosts, db: w.DB}
	l.insertWebhook(0)
	w.Exec(t, "DELETE FROM wp_webhook_queue WHERE status = 'pending'")
	l.insertWebhook(1)
	w.Exec(t, "UPDATE wp_webhook_queue SET status = 'completed', attempts = 1 WHERE status = 'pending'")
	sent := w.Strings(t, "SELECT id FROM wp_webhook_queue WHERE status = 'completed' AND attempts = 1 AND ordering_key IS NULL ORDER BY id LIMIT 2")
	w.Exec(t, "UPDATE wp_webhook_queue SET status = 'pending', next_attempt_at = NULL WHERE id = ?", sent[0])
	w.Exec(t, "DELETE FROM wp_webhook_attempts WHERE queue_id = ?", sent[1])
	restart()
	require.NoError(t, w.producers[0].AwaitReady())

	r := w.audit()
	require.ElementsMatch(t, []string{"lost", "lost", "repeated", "log"}, append(kinds(r), slices.Repeat([]string{"repeated"}, r.inStalls)...))
}

func TestTheAuditNamesEachKindOfFault(t *testing.T) {
	start := time.Now()
	first, second := webhook{0, "/a"}, webhook{1, "/a"}
	again := func(l *ledger, after time.Duration) {
		repeat := l.arrivals[second][0]
		repeat.began, repeat.ended = repeat.began.Add(after), repeat.ended.Add(after)
		l.arrive(second, repeat)
	}
	watch := func(l *ledger, w webhook, wait time.Duration) {
		l.entries[w.serial].watched, l.entries[w.serial].acceptedAt = true, l.arrivals[w][0].began.Add(-wait)
	}
	for name, test := range map[string]struct {
		spoil func(*ledger, map[webhook][]row)
		want  []string
	}{
		"nothing wrong":     {func(*ledger, map[webhook][]row) {}, nil},
		"fanned out twice":  {func(_ *ledger, t map[webhook][]row) { t[second] = append(t[second], t[second]...) }, []string{"doubled"}},
		"rolled back, sent": {func(l *ledger, _ map[webhook][]row) { l.entries[1].verdict = rolledBack }, []string{"stranger", "stranger"}},
		"other bytes":       {func(l *ledger, _ map[webhook][]row) { l.arrivals[first][0].payload += " " }, []string{"altered"}},
		"one id for two":    {func(l *ledger, _ map[webhook][]row) { l.arrivals[second][0].id = l.arrivals[first][0].id }, []string{"identity"}},
		"failed after 200":  {func(_ *ledger, t map[webhook][]row) { t[first][0].status = "failed" }, []string{"ending"}},
		"overtaken":         {func(l *ledger, _ map[webhook][]row) { l.arrivals[first][0].ended = start.Add(time.Hour) }, []string{"order"}},
		"repeat of what a fault caught": {func(l *ledger, _ map[webhook][]row) {
			l.excuse(blow{at: start.Add(time.Second)})
			again(l, time.Minute)
		}, nil},
		"repeat of what was done long before a fault and a stall": {func(l *ledger, _ map[webhook][]row) {
			l.stalls = []span{{start.Add(10 * time.Second), start.Add(20 * time.Second)}}
			l.excuse(blow{at: start.Add(10 * time.Second)})
			again(l, time.Minute)
		}, []string{"repeated"}},
		"repeat of a result that was kept for the database until a fault": {func(l *ledger, _ map[webhook][]row) {
			l.noteUnwritable(span{start, start.Add(10 * time.Second)})
			l.excuse(blow{at: start.Add(11 * time.Second)})
			again(l, time.Minute)
		}, nil},
		"repeat of a result that was kept for the database, with no other fault": {func(l *ledger, _ map[webhook][]row) {
			l.noteUnwritable(span{start, start.Add(10 * time.Second)})
			again(l, time.Minute)
		}, []string{"repeated"}},
		"repeat of a result that was written before the database's fault": {func(l *ledger, _ map[webhook][]row) {
			l.noteUnwritable(span{start.Add(5 * time.Second), start.Add(10 * time.Second)})
			l.excuse(blow{at: start.Add(11 * time.Second)})
			again(l, time.Minute)
		}, []string{"repeated"}},
		"sent to another tenant's endpoint": {func(l *ledger, _ map[webhook][]row) {
			l.arrive(webhook{first.serial, "/acme/plain"}, l.arrivals[first][0])
		}, []string{"stranger"}},
		"bystander held up":             {func(l *ledger, _ map[webhook][]row) { watch(l, first, time.Minute) }, []string{"waited"}},
		"bystander held up as promised": {func(l *ledger, _ map[webhook][]row) { watch(l, first, longestWait) }, nil},
		"held up behind its key":        {func(l *ledger, _ map[webhook][]row) { watch(l, second, time.Minute) }, nil},
		"held up by a lock on its own row": {func(l *ledger, _ map[webhook][]row) {
			watch(l, first, time.Minute)
			l.noteBlocked(first.serial)
		}, nil},
		"bystander held up in a stall": {func(l *ledger, _ map[webhook][]row) {
			watch(l, first, time.Minute)
			l.stalls = []span{{start.Add(-20 * time.Second), start.Add(-10 * time.Second)}}
		}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			l, table := newLedger(), map[webhook][]row{}
			for _, w := range []webhook{first, second} {
				e := l.enter(entry{key: "k", urls: []string{w.url}, verdict: accepted}, sqlPayload)
				table[w] = deliver(l, w, e.payload, start.Add(time.Duration(w.serial)*time.Second))
			}
			test.spoil(l, table)
			require.Equal(t, test.want, kinds(l.audit(table)))
		})
	}
}

func TestTheAuditWantsTheScriptsResultAndTheNewestOfABurst(t *testing.T) {
	const merged = ""
	for name, test := range map[string]struct {
		url    string
		bodies []string
		want   []string
	}{
		"the script's result":         {scriptedPath, []string{`{"n":0,"twice":0}`, `{"n":1,"twice":2}`}, nil},
		"the script left out":         {scriptedPath, []string{`{"n": 0}`}, []string{"altered"}},
		"merged into the newest":      {debouncedPath, []string{merged, merged, `{"n": 2}`}, nil},
		"merged into an older one":    {debouncedPath, []string{merged, `{"n": 1}`, merged}, []string{"lost"}},
		"merged though not debounced": {barePath, []string{merged, `{"n": 1}`}, []string{"lost"}},
	} {
		t.Run(name, func(t *testing.T) {
			l, table := newLedger(), map[webhook][]row{}
			for _, body := range test.bodies {
				w := webhook{l.enter(entry{key: "k", urls: []string{test.url}, verdict: accepted}, sqlPayload).serial, test.url}
				table[w] = []row{{status: "completed", reason: "merged"}}
				if body != merged {
					table[w] = deliver(l, w, body, time.Now())
				}
			}
			require.Equal(t, test.want, kinds(l.audit(table)))
		})
	}
}

// deliver has the webhook arrive at its first attempt, and gives the row that says so.
func deliver(l *ledger, w webhook, body string, at time.Time) []row {
	l.arrive(w, arrival{id: w.String(), attempt: 1, status: http.StatusOK, payload: body, signed: true, began: at, ended: at})
	return []row{{status: "completed", attempts: 1, log: []logged{{number: 1, status: http.StatusOK, counted: true}}}}
}

func kinds(r report) (all []string) {
	for _, finding := range r.findings {
		kind, _, _ := strings.Cut(finding, ":")
		all = append(all, kind)
	}
	return all
}
