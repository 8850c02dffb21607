package cli_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
)

// troubles gives what the doctor finds amiss, a line each.
func (sh shell) troubles(code int) string {
	sh.t.Helper()
	stdout, _ := sh.exits(code, "doctor", "--json")
	require.NotContains(sh.t, stdout, "hush", "a password")
	report := decode[struct {
		OK       bool
		Findings []struct{ Check, Level, Detail, Cure string }
	}](sh.t, stdout)
	require.Equal(sh.t, code == 0, report.OK)
	var lines strings.Builder
	for _, f := range report.Findings {
		if f.Level != "ok" {
			require.NotEmpty(sh.t, f.Cure, f.Detail)
			fmt.Fprintf(&lines, "%s %s: %s → %s\n", f.Level, f.Check, f.Detail, f.Cure)
		}
	}
	return lines.String()
}

func (sh shell) awaitConsumer() {
	rig.Eventually(sh.t, "a consumer is live", func() bool { return sh.Int(sh.t, "SELECT COUNT(*) FROM wp_webhook_consumers WHERE live_until > 0") > 0 })
}

func TestTheDoctorNamesEveryWrongSetting(t *testing.T) {
	t.Parallel()
	found := newShell(t, rig.Stack{}, settings{"RETRY_DELAY": "1s", "TIMEOUT": "15"}).troubles(1)

	require.Contains(t, found, "→ did you mean HOOKQUEUE_RETRY_DELAYS?")
	require.Contains(t, found, "problem settings: HOOKQUEUE_TIMEOUT")
}

func TestTheDoctorPassesAHealthyEngineEvenWithAWarning(t *testing.T) {
	sh := serving(t)
	sh.awaitConsumer()

	require.Empty(t, sh.troubles(0))
	require.Regexp(t, `WARNING +settings .*\n +→ list only`, sh.with(settings{"ALLOW_NETWORKS": "0.0.0.0/0"}).ok("doctor"))
}

func onBothServers(t *testing.T, test func(*testing.T, shell)) {
	t.Parallel()
	for name, server := range map[string]func(*testing.T) *rig.MySQL{"mariadb": mariaDB, "mysql": mySQL} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, newShell(t, rig.Stack{MySQL: server(t)}, settings{"MAX_PAYLOAD": "12MiB"}))
		})
	}
}

func TestTheDoctorsCuresMendAnOldTable(t *testing.T) { onBothServers(t, mendAnOldTable) }

func mendAnOldTable(t *testing.T, sh shell) {
	url := rig.NewReceiver(t).URL + "/"
	sh.Exec(t, strings.Replace(rig.UsersTable, "ENGINE=InnoDB", "ENGINE=MyISAM CHARSET=latin1", 1))
	sh.Exec(t, "INSERT INTO wp_webhook_queue (url, payload, status) VALUES (RPAD(?, 255, 'x'), '1', 'failed')", url)
	sh.Exec(t, "INSERT INTO wp_webhook_queue (url, payload, next_attempt_at) VALUES (?, '1', UTC_TIMESTAMP()), (?, '1', NOW() + INTERVAL 100 MINUTE)", url, url)

	found := sh.troubles(1)
	for _, want := range []string{
		"problem tables: wp_webhook_queue is MyISAM", "wp_webhook_* are missing or out of date", "warning charset: url is latin1", "url holds only 255",
		"cut at 255 characters in 1 row, such as id 1",
		"UTC-03:00, but next_attempt_at seems to use another time zone in 1 row, such as id 2",
	} {
		require.Contains(t, found, want)
	}
	require.Equal(t, []string{"wp_webhook_queue"}, sh.Strings(t, "SHOW TABLES"), "the doctor changes nothing")

	sh.Exec(t, regexp.MustCompile("ALTER TABLE .*").FindString(found))
	sh.ok("migrate")
	require.Contains(t, sh.troubles(1), "problem consumers")
	sh.Start(t, "serve")
	sh.ok("retry", "1", "--to", url)
	sh.ok("retry", "2")
	sh.awaitConsumer()
	require.Regexp(t, "^warning packet size: max_allowed_packet is 16 MiB.*= 26M.*\n$", sh.troubles(0))
}

func TestTheDoctorTellsAnAbsentServerAWrongPasswordAndMissingPrivileges(t *testing.T) {
	onBothServers(t, tellWhyThereIsNoAccess)
}

func tellWhyThereIsNoAccess(t *testing.T, sh shell) {
	sh.ok("migrate")
	sh.Exec(t, "CREATE USER clerk@localhost IDENTIFIED BY 'hush', clerk@'127.0.0.1' IDENTIFIED BY 'hush'")
	sh.Exec(t, "GRANT SELECT, INSERT ON "+sh.Database+".* TO clerk@localhost, clerk@'127.0.0.1'")
	as := func(password, address string) string {
		return sh.with(settings{"DATABASE_URL": "mysql://clerk:" + password + "@" + address + "/" + sh.Database}).troubles(1)
	}

	require.Regexp(t, "problem database: .*refused → start the server", as("hush", rig.FreeAddr()))
	require.Regexp(t, "problem database: .*Access denied.* → check the user, password", as("hush-wrong", sh.MySQL.Addr))
	require.Contains(t, as("hush", sh.MySQL.Addr), "problem privileges: clerk lacks UPDATE, DELETE → GRANT UPDATE, DELETE")
}

func TestTheDoctorChecksTheBrokerAndItsQueues(t *testing.T) {
	t.Parallel()
	sh := newShell(t, rig.Stack{Rabbit: rabbit(t), MySQL: mariaDB(t)}, settings{"RETRY_DELAYS": "1s"})
	require.Regexp(t, "problem broker: .*password", sh.with(settings{"AMQP_URL": "amqp://guest:hush@" + sh.Rabbit.Addr + "/"}).troubles(1))
	require.Contains(t, sh.troubles(1), "problem topology: queue "+sh.Queue("deliver")+" is missing")
	require.Equal(t, -1, sh.Rabbit.Depth(t, sh.Queue("deliver")), "the doctor changes nothing")

	sh.Start(t, "producer")
	rig.Eventually(t, "the queues exist", func() bool { return sh.Rabbit.Depth(t, sh.Queue("invalid")) == 0 })
	require.Contains(t, sh.troubles(1), "no consumer reads "+sh.Queue("deliver"))

	sh.Start(t, "consumer")
	sh.awaitConsumer()
	require.Empty(t, sh.troubles(0))
	absent := rig.FreeAddr()
	require.Regexp(t, "^warning broker: "+absent+": .*refused.*\n$", sh.with(settings{"AMQP_URL": "amqp://guest:hush@" + absent + "/," + sh.Rabbit.URL()}).troubles(0))

	sh.Rabbit.Publish(t, sh.Queue("deliver"), "hello")
	rig.Eventually(t, "the stranger is set aside", func() bool { return sh.Rabbit.Depth(t, sh.Queue("invalid")) == 1 })
	require.Contains(t, sh.troubles(0), "holds 1 message from another program")

	_, err := sh.Rabbit.Channel(t).QueueDeclare(sh.Queue("retry.2s"), true, false, false, false, nil)
	require.NoError(t, err)
	require.Contains(t, sh.with(settings{"RETRY_DELAYS": "2s"}).troubles(1), sh.Queue("retry.2s")+" exists with other arguments → delete it")
}

func TestTheDoctorAndTheLogNameAnAlarmOfTheBroker(t *testing.T) {
	t.Parallel()
	alarmed, err := rig.StartRabbit(rig.Rabbit4, "vm_memory_high_watermark.absolute = 1MB")
	require.NoError(t, err)
	t.Cleanup(alarmed.Close)
	sh := newShell(t, rig.Stack{Rabbit: alarmed}, settings{"RETRY_DELAYS": "1s"})
	engine := sh.Start(t, "serve")
	sh.awaitConsumer()

	require.Contains(t, sh.troubles(1), "problem broker: RabbitMQ has an alarm (low on memory), and takes no messages → give it more")
	rig.Eventually(t, "the log names it", func() bool { return strings.Contains(engine.Log(), "has an alarm (low on memory)") })
}
