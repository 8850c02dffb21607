// Package store_test holds shared/store to its promises on SQLite, MariaDB and MySQL.
package store_test

import (
	"context"
	"flag"
	"sync"
	"testing"
	"time"

	"github.com/go-sql-driver/mysql"
	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/shared/config"
	"github.com/hookqueue/hookqueue/shared/retry"
	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/test/rig"
	"github.com/hookqueue/hookqueue/test/store/machine"
)

var (
	everyStore = []string{"sqlite", "mariadb", "mysql"}
	everyMySQL = everyStore[1:]
)

// Each server starts when a test first needs it. Their zones differ from UTC and their ids step by 3,
// so that every test would notice a mix-up of clocks or a computed id.
var (
	servers = map[string]func() (*rig.MySQL, error){
		"sqlite":  func() (*rig.MySQL, error) { return nil, nil },
		"mariadb": shared(rig.StartMariaDB, "-03:00"),
		"mysql":   shared(rig.StartMySQL, "+09:00"),
	}
	started = make(chan *rig.MySQL, len(everyMySQL))
)

func TestMain(m *testing.M) {
	_ = flag.Set("test.parallel", "6") // The command line still wins.
	machine.Defaults("100")
	m.Run()
	close(started)
	for server := range started {
		server.Close()
	}
}

func shared(start func(...string) (*rig.MySQL, error), zone string) func() (*rig.MySQL, error) {
	return sync.OnceValues(func() (*rig.MySQL, error) {
		server, err := start("--default-time-zone="+zone, "--auto-increment-increment=3", "--performance-schema=OFF",
			"--innodb-flush-log-at-trx-commit=0", "--skip-log-bin", "--innodb-doublewrite=0", "--innodb-file-per-table=0",
			"--innodb-monitor-enable=module_icp")
		if err == nil {
			started <- server
		}
		return server, err
	})
}

// db is a store, and plain SQL on the same database.
type db struct {
	*store.Store
	sql *rig.Site
	cfg config.Config
	t   *testing.T
	ctx context.Context
}

// on runs the test on each of the stores, in parallel, with tables of its own.
func on(t *testing.T, stores []string, test func(t *testing.T, d *db)) {
	beforeMigration(t, stores, func(t *testing.T, d *db) {
		require.NoError(t, d.Migrate(d.ctx, false))
		test(t, d)
	})
}

// beforeMigration is on, with an empty database.
func beforeMigration(t *testing.T, stores []string, test func(t *testing.T, d *db)) {
	t.Parallel()
	for _, name := range stores {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server, err := servers[name]()
			require.NoError(t, err)
			test(t, newDB(t, server))
		})
	}
}

func newDB(t *testing.T, server *rig.MySQL) *db {
	site := rig.NewSite(t, rig.Stack{MySQL: server})
	d := &db{sql: site, t: t, ctx: t.Context(), cfg: config.Config{
		DataDir: site.Settings["DATA_DIR"], TablePrefix: "wp_", MaxPayload: 4 << 20,
		Lease: time.Minute, RetryDelays: retry.Schedule{time.Minute, time.Hour},
	}}
	if server != nil {
		d.cfg.MySQL = must(mysql.ParseDSN("root@tcp(" + server.Addr + ")/" + site.Database))(t)
	}
	d.Store = d.open(func(*config.Config) {})
	return d
}

// open is another process's store on the same database.
func (d *db) open(change func(*config.Config)) *store.Store {
	cfg := d.cfg
	change(&cfg)
	s := must(store.Open(cfg))(d.t)
	d.t.Cleanup(func() { require.NoError(d.t, s.Close()) })
	return s
}

// must gives the value of a call that has to succeed: must(call())(t).
func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		require.NoError(t, err)
		return value
	}
}
