package doctor

import (
	"fmt"
	"time"

	"github.com/hookqueue/hookqueue/shared/store"
)

func (c *checkup) checkTimeZone(server store.Diagnosis, now time.Time) {
	zone := now.In(time.FixedZone("", int(server.ZoneOffset.Seconds()))).Format("UTC-07:00")
	if queue := server.Queue; queue != nil && len(queue.Shifted) > 0 {
		c.warn("time zone",
			"the database uses "+zone+", but next_attempt_at seems to use another time zone in "+someRows(queue.Shifted),
			"if those rows should not wait, remove next_attempt_at from your INSERT, or set it with NOW()")
	} else {
		c.ok("time zone", "the database uses "+zone+"; if you write next_attempt_at, use the same time zone")
	}
}

func (c *checkup) checkClock(server store.Diagnosis, now time.Time) {
	if skew := server.Now.Sub(now).Abs(); skew > time.Minute {
		detail := fmt.Sprintf("the clocks of this machine and the database differ by %v; at 5 minutes, receivers reject signatures",
			skew.Round(time.Second))
		c.warn("clock", detail, "turn on time synchronisation (NTP) on both machines")
	}
}
