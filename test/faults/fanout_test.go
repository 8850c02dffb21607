package faults

import (
	"database/sql"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
)

func TestProducersKilledMidwayFanEachEventOutOnce(t *testing.T) {
	t.Parallel()
	w := newWorld(t, sharedStack(t))
	w.producersToDatabase.slow(t, 15)
	w.spawn("producer", "producer", "consumer")
	l := w.subscribe()
	batches := 0
	for range 3 {
		rig.Eventually(t, "a fan-out is half done", func() bool {
			// The moment is short, so there are more events whenever it was missed.
			if w.Int(t, "SELECT COUNT(*) FROM wp_webhook_events WHERE status = 'pending'") == 0 {
				batches++
				w.insertEvents(l, 150, fmt.Sprint("batch-", batches))
			}
			return w.rowsAt(sql.LevelReadUncommitted) > w.rowsAt(sql.LevelReadCommitted)
		})
		restart := w.kill(w.producers...)
		restart()
	}
	require.Positive(t, w.verify().ordered)
}

// insertEvents commits n events at once, in runs of three with one ordering key.
func (w *world) insertEvents(l load, n int, key string) {
	var entries []*entry
	var args []any
	for i := range n {
		e := l.event(i, fmt.Sprint(key, "-", i/3), sqlPayload)
		entries, args = append(entries, e), append(args, e.eventType, e.payload, e.key)
	}
	w.Exec(w.t, "INSERT INTO wp_webhook_events (type, payload, ordering_key) VALUES (?, ?, ?)"+strings.Repeat(", (?, ?, ?)", n-1), args...)
	w.ledger.settle(accepted, entries...)
}

func (w *world) rowsAt(isolation sql.IsolationLevel) (n int) {
	tx, err := w.DB.BeginTx(w.t.Context(), &sql.TxOptions{Isolation: isolation})
	require.NoError(w.t, err)
	require.NoError(w.t, tx.QueryRow("SELECT COUNT(*) FROM wp_webhook_queue").Scan(&n))
	require.NoError(w.t, tx.Rollback())
	return n
}
