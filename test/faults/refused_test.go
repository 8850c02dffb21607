package faults

import (
	"fmt"
	"strings"

	"github.com/hookqueue/hookqueue/test/rig"
)

// In these faults a user's trigger keeps the engine from changing a few rows. They excuse nothing.
var (
	refuseByTrigger = fault{"rows refused by a trigger", tables, 0, func(w *world) func() {
		return w.refuseRows("SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'the auditor objects'", "the auditor objects")
	}}
	// The constraint is on the table that the trigger writes to, since adding one to the queue would copy it.
	refuseByConstraint = fault{"rows refused by a constraint", tables, 0, func(w *world) func() {
		w.Exec(w.t, "CREATE TABLE IF NOT EXISTS audit (id BIGINT, CONSTRAINT nothing_passes CHECK (id < 0))")
		return w.refuseRows("INSERT INTO audit VALUES (OLD.id)", "nothing_passes")
	}}
)

// refuseRows picks rows in flight, rows that wait for a retry, and rows that are yet to be published.
func (w *world) refuseRows(statement, serversWords string) (mend func()) {
	w.t.Helper()
	ids := w.newest(2, "wp_webhook_queue", "status = 'processing' AND holder <> 0")
	ids = append(ids, w.newest(1, "wp_webhook_queue", "status = 'pending' AND attempts IN (1, 2)")...)
	last := w.Int(w.t, "SELECT MAX(id) FROM wp_webhook_queue")
	ids = append(ids, fmt.Sprint(last+100), fmt.Sprint(last+200))
	list := "(" + strings.Join(ids, ", ") + ")"

	awaitRefusal := w.expectInLog(serversWords)
	w.lockingTables("CREATE TRIGGER refuse BEFORE UPDATE ON wp_webhook_queue FOR EACH ROW IF OLD.id IN " + list + " THEN " + statement + "; END IF")
	awaitRefusal()
	return func() {
		w.lockingTables("DROP TRIGGER refuse")
		for _, payload := range w.Strings(w.t, "SELECT payload FROM wp_webhook_queue WHERE id IN "+list) {
			w.ledger.noteBlocked(serialOf(payload))
		}
		// The engine tries a refused row ever less often. Until then a consumer keeps its result, which the next fault could destroy.
		rig.Eventually(w.t, "the refused results are written", func() bool {
			return w.Count(w.t, "id IN "+list+" AND holder <> 0") == 0
		})
	}
}

// lockingTables runs a statement for which the server locks tables while it waits for the writes that have begun.
func (w *world) lockingTables(statement string) {
	w.t.Helper()
	w.ledger.noteTablesLocked()
	w.Exec(w.t, statement)
	w.ledger.noteTablesUnlocked()
}
