// Package faults breaks the engine's processes, servers and links under load, and then audits a ledger of what
// was accepted against what arrived, the table and the attempt log. docs/guarantees.md describes what it proves.
package faults

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"strconv"
	"sync"
	"testing"

	"github.com/go-sql-driver/mysql"
	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
)

// seed decides the receiver's answers and the faults of a random round. HQ_SEED changes it.
var seed uint64

// Tests that hurt no server share these two.
var (
	sharedMariaDB = sync.OnceValues(func() (*rig.MySQL, error) {
		return closeAtExit(rig.StartMariaDB("--max-connections=1000", "--innodb-flush-log-at-trx-commit=0"))
	})
	sharedRabbit = sync.OnceValues(func() (*rig.Rabbit, error) { return closeAtExit(rig.StartRabbit(rig.Rabbit3)) })
	toClose      = make(chan func(), 2)
)

func TestMain(m *testing.M) {
	var err error
	if seed, err = strconv.ParseUint(cmp.Or(os.Getenv("HQ_SEED"), "1"), 10, 64); err != nil {
		fmt.Fprintln(os.Stderr, "HQ_SEED must be a whole number")
		os.Exit(2)
	}
	// The test's own connections break whenever it kills the database.
	_ = mysql.SetLogger(&mysql.NopLogger{})
	// A scenario spends its time waiting for leases and time-outs, so more of them fit than there are cores.
	_ = flag.Set("test.parallel", "6")
	go watchForStalls()
	m.Run()
	for len(toClose) > 0 {
		(<-toClose)()
	}
}

func closeAtExit[S interface{ Close() }](server S, err error) (S, error) {
	if err == nil {
		toClose <- server.Close
	}
	return server, err
}

func sharedStack(t *testing.T) rig.Stack {
	t.Helper()
	var booting sync.WaitGroup
	booting.Go(func() { _, _ = sharedRabbit() })
	defer booting.Wait()
	database, err := sharedMariaDB()
	require.NoError(t, err)
	broker, err := sharedRabbit()
	require.NoError(t, err)
	return rig.Stack{MySQL: database, Rabbit: broker}
}

func ownDatabase(t *testing.T, start func(...string) (*rig.MySQL, error), options ...string) *rig.MySQL {
	t.Helper()
	database, err := start(options...)
	require.NoError(t, err)
	t.Cleanup(database.Close)
	return database
}
