package faults

import (
	"database/sql"
	"slices"
	"strings"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
)

// historyURL marks rows that were finished before the ledger began.
const historyURL = "https://example.com/history"

// verify ends the scenario, and fails the test if any promise was broken.
func (w *world) verify() report {
	w.t.Helper()
	r := w.audit()
	if len(r.findings) > 0 {
		w.t.Fatalf("%d findings with HQ_SEED=%d, among them:\n%s", len(r.findings), seed, sample(r.findings))
	}
	require.Positive(w.t, r.completed)
	w.t.Logf("%d completed, %d failed, %d requests, %d repeats, and %d more in stalls", r.completed, r.failed, r.requests, r.repeats, r.inStalls)
	if r.bystanders > 0 {
		w.t.Logf("the longest wait of %d bystanders was %s", r.bystanders, r.longestWait.Round(time.Millisecond))
	}
	return r
}

func sample(findings []string) string {
	var some []string
	for part := range slices.Chunk(findings, len(findings)/15+1) {
		some = append(some, part[0])
	}
	return strings.Join(some, "\n")
}

// audit stops the load, waits for the table to come to rest, and stops the engine, so that nothing more can arrive.
func (w *world) audit() report {
	w.t.Helper()
	w.stopLoad()
	w.awaitRest()
	w.requireRunning()
	for _, n := range w.nodes() {
		require.NoError(w.t, n.Stop())
	}
	return w.auditNewRows()
}

func (w *world) auditNewRows() report {
	w.ledger.stalls = stallsSoFar()
	return w.ledger.audit(w.readNewRows())
}

// awaitRest waits for as long as rows keep ending, so that it tells a stuck row from a slow machine.
func (w *world) awaitRest() {
	w.t.Helper()
	const unfinished = "status IN ('pending', 'processing')"
	left, since := -1, time.Now()
	for ; left != 0; time.Sleep(100 * time.Millisecond) {
		w.hasten()
		// Events first: one that is fanned out between the two queries is then counted twice, and not missed.
		now := w.Int(w.t, "SELECT COUNT(*) FROM wp_webhook_events WHERE status = 'pending'")
		if now += w.Count(w.t, unfinished); now != left {
			left, since = now, time.Now()
		}
		if time.Since(since) > rig.Patience {
			w.t.Fatalf("%d rows and events are stuck; the first rows:\n%s", left, strings.Join(w.Strings(w.t, `
				SELECT CONCAT_WS(' ', id, status, 'attempts', attempts, 'next', next_attempt_at, 'key', ordering_key, 'destination', destination,
					'parked', parked, 'in_broker', in_broker, 'holder', holder, 'lease', lease_until)
				FROM wp_webhook_queue WHERE `+unfinished+" ORDER BY id LIMIT 20"), "\n"))
		}
	}
}

// hasten brings each last attempt forward by SQL, as an operator can. It touches a row once, so it frees none that is stuck.
func (w *world) hasten() {
	began := time.Now()
	if began.Before(w.nextHasten) {
		return
	}
	const inLastWait = "status = 'pending' AND attempts = ?"
	ids := w.Strings(w.t, "SELECT id FROM wp_webhook_queue WHERE "+inLastWait, maxAttempts-1)
	// The query reads the whole backlog, and must leave the database to the engine.
	w.nextHasten = began.Add(10 * time.Since(began))
	for _, id := range ids {
		if seen, known := w.lastWaits[id]; !known {
			w.lastWaits[id] = time.Now()
		} else if !seen.IsZero() && time.Since(seen) > shortestDelay {
			result, err := w.DB.Exec("UPDATE wp_webhook_queue SET next_attempt_at = NULL WHERE id = ? AND "+inLastWait, id, maxAttempts-1)
			require.NoError(w.t, err)
			if changed, _ := result.RowsAffected(); changed > 0 {
				w.lastWaits[id] = time.Time{}
			}
		}
	}
}

func (w *world) readNewRows() map[webhook][]row {
	logs := map[int64][]logged{}
	const selectAttempts = `SELECT queue_id, number, COALESCE(status_code, 0), kind, counted
		FROM wp_webhook_attempts WHERE queue_id > ? ORDER BY number`
	w.each(selectAttempts, w.lastAudited, func(rows *sql.Rows) error {
		var id int64
		var line logged
		err := rows.Scan(&id, &line.number, &line.status, &line.kind, &line.counted)
		logs[id] = append(logs[id], line)
		return err
	})
	table := map[webhook][]row{}
	const selectRows = `SELECT id, url, payload, status, COALESCE(reason, ''), attempts
		FROM wp_webhook_queue WHERE id > ? AND url <> '` + historyURL + "'"
	w.each(selectRows, w.lastAudited, func(rows *sql.Rows) error {
		var r row
		var url, payload string
		err := rows.Scan(&r.id, &url, &payload, &r.status, &r.reason, &r.attempts)
		r.log, w.lastAudited = logs[r.id], max(w.lastAudited, r.id)
		hook := webhook{serialOf(payload), url}
		table[hook] = append(table[hook], r)
		return err
	})
	return table
}

func (w *world) each(query string, after int64, scan func(*sql.Rows) error) {
	rows, err := w.DB.Query(query, after)
	require.NoError(w.t, err)
	defer rows.Close()
	for rows.Next() {
		require.NoError(w.t, scan(rows))
	}
	require.NoError(w.t, rows.Err())
}
