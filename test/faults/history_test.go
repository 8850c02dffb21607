package faults

import (
	"cmp"
	"fmt"
	"strings"
)

// A history is the finished webhooks, with their events and attempts, in the columns that they had when it was made.
type history struct {
	*world
	columns              map[string][]string
	lastRow, lastEventID int
}

// makeHistory audits what the load has published so far, and then copies it until the queue has that many rows.
func (w *world) makeHistory(rows int) history {
	w.t.Helper()
	w.publishing.Lock()
	defer w.publishing.Unlock()
	w.awaitRest()
	w.auditNewRows()

	h := history{world: w, columns: map[string][]string{}}
	for _, table := range []string{"queue", "events", "attempts"} {
		h.columns[table] = w.Strings(w.t, `SELECT column_name FROM information_schema.columns
			WHERE table_schema = DATABASE() AND table_name = ? ORDER BY ordinal_position`, "wp_webhook_"+table)
	}
	h.findEnd()
	for have := w.Count(w.t, "TRUE"); have < rows; have *= 2 {
		h.copyFirst(min(have, rows-have))
		h.findEnd()
	}
	w.lastAudited = int64(h.lastRow)
	return h
}

func (h *history) findEnd() {
	h.lastRow = h.Int(h.t, "SELECT MAX(id) FROM wp_webhook_queue")
	h.lastEventID = h.Int(h.t, "SELECT MAX(id) FROM wp_webhook_events")
}

// copyFirst gives the copies of the first n rows new ids and keys.
func (h *history) copyFirst(n int) {
	plus := func(column string, offset int) string { return fmt.Sprint(column, " + ", offset) }
	duplicate := func(table, which string, changed map[string]string) {
		var values []string
		for _, column := range h.columns[table] {
			if strings.HasSuffix(column, "_key") {
				changed[column] = fmt.Sprintf("CONCAT(%s, '.%x')", column, h.lastRow)
			}
			values = append(values, cmp.Or(changed[column], column))
		}
		h.Exec(h.t, fmt.Sprintf("INSERT INTO wp_webhook_%s SELECT %s FROM wp_webhook_%[1]s %[3]s", table, strings.Join(values, ", "), which))
	}
	duplicate("queue", fmt.Sprint("ORDER BY id LIMIT ", n),
		map[string]string{"id": plus("id", h.lastRow), "event_id": plus("event_id", h.lastEventID)})
	duplicate("events", "WHERE "+plus("id", h.lastEventID)+" <= (SELECT MAX(event_id) FROM wp_webhook_queue)",
		map[string]string{"id": plus("id", h.lastEventID)})
	duplicate("attempts", "WHERE "+plus("queue_id", h.lastRow)+" <= (SELECT MAX(id) FROM wp_webhook_queue)",
		map[string]string{"queue_id": plus("queue_id", h.lastRow)})
}

// checksums changes if any of its rows is changed or deleted.
func (h *history) checksums() (sums []string) {
	sum := func(table, id string, last int) {
		sums = append(sums, h.Strings(h.t, fmt.Sprintf(
			"SELECT CONCAT(COUNT(*), ' in %s: ', SUM(CRC32(CONCAT_WS('|', %s)))) FROM wp_webhook_%[1]s WHERE %[3]s <= ?",
			table, strings.Join(h.columns[table], ", "), id), last)...)
	}
	sum("queue", "id", h.lastRow)
	sum("events", "id", h.lastEventID)
	sum("attempts", "queue_id", h.lastRow)
	return sums
}
