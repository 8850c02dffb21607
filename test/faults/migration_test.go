package faults

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
)

// oldWorld has the table that users had before the engine, with rows waiting in it.
func oldWorld(t *testing.T) *world {
	t.Helper()
	w := newWorld(t, sharedStack(t))
	w.Exec(t, rig.UsersTable)
	l := load{ledger: w.ledger, hosts: w.receiver.hosts, db: w.DB}
	for tick := range 100 {
		l.insertWebhook(tick)
	}
	return w
}

// schema lists every column and index.
func (w *world) schema() string {
	return strings.Join(w.Strings(w.t, `
		SELECT CONCAT_WS(' ', table_name, column_name, column_type) FROM information_schema.columns WHERE table_schema = DATABASE()
		UNION SELECT CONCAT_WS(' ', table_name, index_name, column_name) FROM information_schema.statistics WHERE table_schema = DATABASE()
		ORDER BY 1`), "\n")
}

func migratedSchema(t *testing.T) string {
	t.Helper()
	w := newWorld(t, sharedStack(t))
	w.Exec(t, rig.UsersTable)
	w.Start(t, "producer").Kill()
	return w.schema()
}

func TestAMigrationKilledAtEveryStepEndsTheSame(t *testing.T) {
	t.Parallel()
	w, want := oldWorld(t), migratedSchema(t)
	w.producersToDatabase.slow(t, 10)
	w.spawn("producer", "consumer")
	kills := 0
	for schema := w.schema(); schema != want; kills++ {
		rig.Eventually(t, "the migration takes a step", func() bool { return w.schema() != schema })
		w.producers[0].Kill()
		schema = w.schema()
		w.respawn(w.producers[0])
	}
	require.GreaterOrEqual(t, kills, 3)
	require.NoError(t, w.producers[0].AwaitReady())
	require.Equal(t, want, w.schema())
	w.verify()
}

func TestProducersThatMigrateAtOnceAgree(t *testing.T) {
	t.Parallel()
	w, want := oldWorld(t), migratedSchema(t)
	w.producersToDatabase.slow(t, 10)
	w.spawn("producer", "producer", "producer", "consumer")
	w.startLoad()
	require.Equal(t, want, w.schema())
	w.verify()
}

func TestMigratingALargeTableNeverHoldsUpAnInsert(t *testing.T) {
	t.Parallel()
	adoptLargeTable(t, 200_000)
}

// adoptLargeTable migrates behind a transaction that stays open, as a backup's does: an ALTER waits for it, and
// every INSERT would wait behind the ALTER.
func adoptLargeTable(t *testing.T, size int) {
	w := newWorld(t, sharedStack(t))
	w.Exec(t, rig.UsersTable)
	w.Exec(t, `INSERT INTO wp_webhook_queue (url, payload, status, attempts)
		SELECT ?, JSON_OBJECT('text', REPEAT('x', 200)), 'completed', 1 FROM seq_1_to_`+strconv.Itoa(size), historyURL)
	backup, err := w.DB.Begin()
	require.NoError(t, err)
	_, err = backup.Exec("SELECT id FROM wp_webhook_queue LIMIT 1")
	require.NoError(t, err)

	stopInserting := w.insertWithoutPause()
	w.spawn("producer", "consumer")
	rig.Eventually(t, "the migration waits for the table", func() bool {
		return w.Int(t, "SELECT COUNT(*) FROM information_schema.processlist WHERE db = DATABASE() AND info LIKE 'ALTER%' AND state LIKE '%metadata lock'") > 0
	})
	time.Sleep(4 * time.Second)
	require.NoError(t, backup.Rollback())
	require.NoError(t, w.producers[0].AwaitReady())
	stopInserting()

	require.Equal(t, size, w.Count(t, "url = ? AND status = 'completed' AND attempts = 1", historyURL))
	w.verify()
}
