//go:build long

package faults

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
)

func startReplica(t *testing.T) (primary, replica *rig.MySQL) {
	t.Helper()
	primary = ownDatabase(t, rig.StartMariaDB, "--server-id=1", "--log-bin=log")
	replica = ownDatabase(t, rig.StartMariaDB, "--server-id=2", "--read-only")
	host, port, _ := net.SplitHostPort(primary.Addr)
	const follow = "CHANGE MASTER TO MASTER_HOST='%s', MASTER_PORT=%s, MASTER_USER='root'; START SLAVE"
	require.NoError(t, replica.Exec(fmt.Sprintf(follow, host, port)))
	return primary, replica
}

func TestLongAProxyThatSendsReadsToAReplicaIsNamed(t *testing.T) {
	t.Parallel()
	primary, replica := startReplica(t)
	site := rig.NewSite(t, rig.Stack{MySQL: primary}, rig.Settings{"LISTEN": rig.FreeAddr()})
	rig.Eventually(t, "the replica has the database", func() bool { return replica.Exec("USE "+site.Database) == nil })
	through := func(reader *rig.MySQL) rig.Settings {
		return rig.Settings{"DATABASE_URL": "mysql://root@" + startSplitter(t, primary, reader) + "/" + site.Database}
	}
	const cause = "a proxy sends SELECTs to a replica"

	engine := site.Spawn(t, "serve", through(replica))
	rig.Eventually(t, "the log names the cause", func() bool { return strings.Contains(engine.Log(), cause) })
	said, code := site.Run(t, through(replica), "doctor")
	require.Equal(t, 1, code)
	require.Regexp(t, `PROBLEM +database +`+cause+`.*server_id 2.*server_id 1.*\n +→ .*send every statement of the user root there`, said)
	require.NotContains(t, said, "read-only", "that is only the replica")
	engine.Kill()

	engine = site.Start(t, "serve", through(primary))
	engine.AwaitWebhook(t, site.Insert(t, rig.NewReceiver(t).URL, "{}"), "completed", 1)
	said, _ = site.Run(t, through(primary), "doctor")
	require.NotContains(t, said+engine.Log(), cause)
}

// bootWithDefinitions starts three nodes, one after the other, that each load the site's definitions.
func bootWithDefinitions(t *testing.T, config ...string) (site *rig.Site, nodes []*rig.Rabbit) {
	t.Helper()
	site = rig.NewSite(t, rig.Stack{}, rig.Settings{"LISTEN": rig.FreeAddr(), "RETRY_DELAYS": "1m"})
	cmd, err := rig.Command(site.Settings, "definitions", "--user", "guest")
	require.NoError(t, err)
	cmd.Stdin = strings.NewReader("guest")
	definitions, err := cmd.Output()
	require.NoError(t, err)
	file := filepath.Join(t.TempDir(), "definitions.json")
	require.NoError(t, os.WriteFile(file, definitions, 0o600))

	nodes = startCluster(t, append(config, "definitions.import_backend = local_filesystem", "definitions.local.path = "+file)...)
	site.Settings["AMQP_URL"], site.Settings["AMQP_MANAGEMENT_URL"] = nodes[0].URL(), "http://"+nodes[0].ManagementAddr
	return site, nodes
}

func awaitFromDoctor(t *testing.T, site *rig.Site, pattern string) (match []string) {
	t.Helper()
	rig.Eventually(t, "the doctor says "+pattern, func() bool {
		said, _ := site.Run(t, nil, "doctor")
		match = regexp.MustCompile(pattern).FindStringSubmatch(said)
		return match != nil
	})
	return match
}

const onEveryNode = "each queue is on 3 or more of 3 nodes"

func TestLongTheDoctorsCureGivesQueuesFromTheBootAllTheirReplicas(t *testing.T) {
	site, nodes := bootWithDefinitions(t)

	for _, members := range []string{"1", "2"} {
		cure := awaitFromDoctor(t, site, "WARNING +replicas .*on only "+members+" of 3 nodes.*\n +→ run `rabbitmq-queues (.*)`")[1]
		_, err := nodes[0].Tool("rabbitmq-queues", strings.Fields(cure)...)
		require.NoError(t, err)
	}

	awaitFromDoctor(t, site, onEveryNode)
}

func TestLongTheClusterSizeHintGivesQueuesFromTheBootAllTheirReplicas(t *testing.T) {
	site, _ := bootWithDefinitions(t, "cluster_formation.target_cluster_size_hint = 3")

	awaitFromDoctor(t, site, onEveryNode)
}
