package doctor

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hookqueue/hookqueue/cli/internal/terminal"
	"github.com/hookqueue/hookqueue/shared/store"
)

func (c *checkup) checkMySQL(server store.Diagnosis) {
	now := time.Now()
	c.checkVersion(server.Version)
	c.checkPrivileges(server)
	c.checkDurability(server)
	c.checkTimeZone(server, now)
	c.checkClock(server, now)
	if queue := server.Queue; queue != nil {
		c.checkStorageEngine(*queue)
		c.checkCharset(*queue)
		c.checkURLs(*queue)
	}
}

func (c *checkup) checkVersion(version string) {
	if tooOld(version) {
		c.problem("database", "version "+version+" has no JSON functions", "upgrade to MySQL 5.7, MariaDB 10.3 or later")
	} else {
		c.ok("database", terminal.DatabaseName(c.cfg)+", version "+version)
	}
}

func tooOld(version string) bool {
	have, least := make([]int, 2), []int{5, 7}
	if strings.Contains(version, "MariaDB") {
		least = []int{10, 3}
	}
	_, err := fmt.Sscanf(version, "%d.%d", &have[0], &have[1])
	return err == nil && slices.Compare(have, least) < 0
}

func (c *checkup) checkDurability(server store.Diagnosis) {
	if !server.Durable {
		c.warn("durability", "a power failure can lose the last second of accepted webhooks", "set innodb_flush_log_at_trx_commit = 1")
	}
}
