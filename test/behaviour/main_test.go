// Package behaviour_test holds the engine to its promises from outside: through the built binary, its API and its tables.
package behaviour_test

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
)

// The stacks, by the names that HQ_STACKS takes.
const (
	embedded = "embedded" // SQLite, no broker
	mariadb  = "mariadb"  // MariaDB, no broker
	rabbit3  = "rabbit3"  // MariaDB and the system's RabbitMQ
	rabbit4  = "rabbit4"  // MySQL and RabbitMQ 4.2
)

var (
	everyStack = []string{embedded, mariadb, rabbit3, rabbit4}
	everyPart  = []string{embedded, rabbit3, rabbit4} // each store and each transport, once
	everyStore = []string{embedded, mariadb, rabbit4}
	everyMySQL = []string{mariadb, rabbit4}
	brokers    = []string{rabbit3, rabbit4}

	chosen = strings.Split(cmp.Or(os.Getenv("HQ_STACKS"), strings.Join(everyStack, ",")), ",")
)

// Each server starts when a test first needs it. The databases and the engine are in three different zones,
// so that every test would notice a mix-up of clocks.
var (
	sharedMariaDB = shared(func() (*rig.MySQL, error) { return rig.StartMariaDB(databaseOptions("-03:00")...) })
	sharedMySQL   = shared(func() (*rig.MySQL, error) { return rig.StartMySQL(databaseOptions("+09:00")...) })
	sharedRabbit3 = shared(func() (*rig.Rabbit, error) { return rig.StartRabbit(rig.Rabbit3, brokerConfig(rabbit3)...) })
	sharedRabbit4 = shared(func() (*rig.Rabbit, error) { return rig.StartRabbit(rig.Rabbit4, brokerConfig(rabbit4)...) })

	started   = make(chan interface{ Close() }, 4)
	amqpsAddr = map[string]string{rabbit3: rig.FreeAddr(), rabbit4: rig.FreeAddr()}
	authority certificates
)

const engineZone = "Asia/Kolkata"

func TestMain(m *testing.M) {
	// The tests mostly wait, so many more than one a core can run at once. The command line still wins.
	_ = flag.Set("test.parallel", "12")
	if err := run(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(m *testing.M) error {
	for _, name := range chosen {
		if !slices.Contains(everyStack, name) {
			return fmt.Errorf("HQ_STACKS names %q; choose among %v", name, everyStack)
		}
	}
	if _, err := rig.Binary(); err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "hq-tls-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if authority, err = newCertificates(dir); err != nil {
		return err
	}
	m.Run()
	close(started)
	for server := range started {
		server.Close()
	}
	return nil
}

func shared[S interface{ Close() }](start func() (S, error)) func(*testing.T) S {
	once := sync.OnceValues(func() (S, error) {
		server, err := start()
		if err == nil {
			started <- server
		}
		return server, err
	})
	return func(t *testing.T) S {
		server, err := once()
		require.NoError(t, err)
		return server
	}
}

func databaseOptions(zone string) []string {
	return []string{
		"--default-time-zone=" + zone, "--max-connections=1000", "--performance-schema=OFF", "--max-allowed-packet=16M",
		"--innodb-flush-log-at-trx-commit=0", "--sync-binlog=0", // No test here crashes the database.
		"--ssl-cert=" + authority.certFile, "--ssl-key=" + authority.keyFile, "--ssl-ca=" + authority.caFile,
	}
}

func brokerConfig(stack string) []string {
	return []string{
		"listeners.ssl.1 = " + amqpsAddr[stack],
		"ssl_options.certfile = " + authority.certFile,
		"ssl_options.keyfile = " + authority.keyFile,
		"ssl_options.cacertfile = " + authority.caFile,
		"ssl_options.verify = verify_peer",
		"ssl_options.fail_if_no_peer_cert = false",
		"auth_mechanisms.1 = PLAIN",
		"auth_mechanisms.2 = EXTERNAL",
	}
}

// on runs the test on each of the stacks, in parallel, with a site of its own.
func on(t *testing.T, stacks []string, test func(t *testing.T, s *site)) {
	t.Parallel()
	aloneOn(t, stacks, test)
}

// aloneOn is on for a test that boots a RabbitMQ of its own. Beside the other tests, that can take minutes.
func aloneOn(t *testing.T, stacks []string, test func(t *testing.T, s *site)) {
	stacks = slices.DeleteFunc(slices.Clone(stacks), func(name string) bool { return !slices.Contains(chosen, name) })
	if len(stacks) == 0 {
		t.Skip("HQ_STACKS leaves out this test's stacks")
	}
	for _, name := range stacks {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, newSite(t, name))
		})
	}
}

// anywhere gives a site to a test that does not depend on the stack.
func anywhere(t *testing.T) *site {
	t.Parallel()
	return newSite(t, chosen[0])
}

func servers(t *testing.T, stack string) rig.Stack {
	switch stack {
	case mariadb:
		return rig.Stack{MySQL: sharedMariaDB(t)}
	case rabbit3:
		return rig.Stack{MySQL: sharedMariaDB(t), Rabbit: sharedRabbit3(t)}
	case rabbit4:
		return rig.Stack{MySQL: sharedMySQL(t), Rabbit: sharedRabbit4(t)}
	default:
		return rig.Stack{}
	}
}
