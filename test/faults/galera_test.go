//go:build long

package faults

import (
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
)

// startGalera makes a cluster of one node, all of whose addresses are on loopback.
func startGalera(t *testing.T) *rig.MySQL {
	t.Helper()
	group, transfer := rig.FreeAddr(), rig.FreeAddr()
	return ownDatabase(t, rig.StartMariaDB,
		"--wsrep-on=ON", "--wsrep-provider=/usr/lib/galera/libgalera_smm.so", "--wsrep-cluster-address=gcomm://",
		"--wsrep-node-address="+group, "--wsrep-node-incoming-address=127.0.0.1", "--wsrep-sst-receive-address="+rig.FreeAddr(),
		"--wsrep-provider-options=gmcast.listen_addr=tcp://"+group+";ist.recv_addr="+transfer+";ist.recv_bind=127.0.0.1",
		"--binlog-format=ROW", "--innodb-autoinc-lock-mode=2")
}

func TestLongAdoptionOnGaleraIsLeftToMigrateUnlessTheTableIsSmall(t *testing.T) {
	t.Parallel()
	stack, receiver := rig.Stack{MySQL: startGalera(t)}, rig.NewReceiver(t)
	oldSite := func(history int) *rig.Site {
		s := rig.NewSite(t, stack)
		s.Exec(t, rig.UsersTable)
		s.Exec(t, `INSERT INTO wp_webhook_queue (url, payload, status)
			SELECT ?, '{}', 'failed' FROM seq_1_to_`+strconv.Itoa(history), historyURL)
		s.Insert(t, receiver.URL, "{}")
		return s
	}

	small := oldSite(1000)
	small.Start(t, "serve")
	small.AwaitCount(t, 1, "status = 'completed'")

	large := oldSite(300_000)
	large.Exec(t, "INSERT INTO wp_webhook_queue (url, payload, created_at) VALUES (?, '{}', NOW() - INTERVAL 400 DAY)", receiver.URL)
	engine := large.Spawn(t, "serve")
	rig.Eventually(t, "the producer warns", func() bool { return strings.Contains(engine.Log(), "Galera") })
	require.Regexp(t, `"level":"warning".*hookqueue migrate`, engine.Log())
	require.Equal(t, 7, large.Int(t, "SELECT COUNT(*) FROM information_schema.columns WHERE table_schema = DATABASE()"))
	for _, command := range []string{"doctor", "migrate --dry-run", "migrate --skip-older-than 7d"} {
		output, _ := large.Run(t, engine.Settings, strings.Fields(command)...)
		require.Contains(t, output, "Galera", command)
	}

	require.NoError(t, engine.AwaitReady())
	large.AwaitCount(t, 1, "status = 'completed'")
	require.Equal(t, 1, large.Count(t, "reason = 'too_old'"))
	require.Equal(t, 2, receiver.Count())
}
