package faults

import (
	"database/sql"
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
)

// In these faults the database answers, but somebody else keeps the engine from writing. None excuses a repeat.
var (
	lockRows = fault{"rows locked by a user", tables, 0, func(w *world) func() {
		// At this level a lock by primary key takes no gap, so it stops no INSERT.
		tx, err := w.DB.BeginTx(w.t.Context(), &sql.TxOptions{Isolation: sql.LevelReadCommitted})
		require.NoError(w.t, err)
		w.lockSome(tx, 2, "wp_webhook_queue", "status = 'processing' AND holder <> 0")
		w.lockSome(tx, 1, "wp_webhook_events", "status = 'pending'")
		w.lockSome(tx, 2, "wp_webhook_queue", "status = 'pending' AND attempts = 0")
		w.lockSome(tx, 1, "wp_webhook_queue", "status = 'pending' AND attempts IN (1, 2)")
		return func() { require.NoError(w.t, tx.Commit()) }
	}}
	// A mysqldump does this, unless it is given --single-transaction.
	lockTables = fault{"tables locked for reading", tables, refusals, func(w *world) func() {
		names := w.Strings(w.t, "SHOW TABLES")
		dump, err := w.DB.Conn(w.t.Context())
		require.NoError(w.t, err)
		w.ledger.noteTablesLocked()
		_, err = dump.ExecContext(w.t.Context(), "LOCK TABLES "+strings.Join(names, " READ, ")+" READ")
		require.NoError(w.t, err)
		return func() {
			_, err := dump.ExecContext(w.t.Context(), "UNLOCK TABLES")
			require.NoError(w.t, errors.Join(err, dump.Close()))
			w.ledger.noteTablesUnlocked()
		}
	}}
	// It needs a MySQL of its own: the setting is the whole server's, and MariaDB's does not bind root.
	makeReadOnly = fault{"database read-only", tables, refusals, func(w *world) func() {
		w.lockingTables("SET GLOBAL super_read_only = ON")
		return func() { w.Exec(w.t, "SET GLOBAL read_only = OFF") }
	}}
)

// lockSome locks the table's newest rows that meet the condition, until it holds n that still do.
func (w *world) lockSome(tx *sql.Tx, n int, table, condition string) {
	w.t.Helper()
	held := map[string]bool{}
	rig.Eventually(w.t, "rows of "+table+" are locked where "+condition, func() bool {
		for _, id := range w.newest(n, table, condition) {
			var payload string
			var meets bool
			// Waiting for a row that the engine has locked could end in a deadlock.
			lock := "SELECT payload, " + condition + " FROM " + table + " WHERE id = " + id + " FOR UPDATE SKIP LOCKED"
			err := tx.QueryRow(lock).Scan(&payload, &meets)
			if errors.Is(err, sql.ErrNoRows) {
				continue
			}
			require.NoError(w.t, err)
			w.ledger.noteBlocked(serialOf(payload))
			if meets {
				held[id] = true
			}
		}
		return len(held) >= n
	})
}

// newest gives ids. It sorts by an expression, or the server might walk the whole table in the order of its ids.
func (w *world) newest(n int, table, condition string) []string {
	return w.Strings(w.t, "SELECT id FROM "+table+" WHERE "+condition+" ORDER BY -id LIMIT ?", n)
}

// It runs alone: finding the locks takes half of what a bystander may wait, and the other scenarios' load can take the rest.
func TestRowsThatAUserHasLockedHoldUpNoOthers(t *testing.T) {
	w := busyWorld(t, sharedStack(t))
	w.suffer(2*longestWait+margin, lockRows)
	require.Positive(t, w.verify().bystanders)
}

func TestTablesLockedByADumpRepeatNothing(t *testing.T) {
	t.Parallel()
	w := busyWorld(t, sharedStack(t))
	w.suffer(2*lease, lockTables)
	w.suffer(2*lease, lockTables)
	w.verify()
}

func TestAReadOnlySpellRepeatsNothing(t *testing.T) {
	t.Parallel()
	w := busyWorld(t, rig.Stack{MySQL: ownDatabase(t, rig.StartMySQL), Rabbit: sharedStack(t).Rabbit})
	// When writes return, the results race with the rescue of their rows, and may win once by chance.
	for range 3 {
		w.suffer(lease+lease/2, makeReadOnly)
	}
	w.verify()
}
