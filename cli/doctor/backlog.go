package doctor

import (
	"fmt"
	"time"

	"github.com/hookqueue/hookqueue/shared/wire"
)

// lateAfter is how long a due webhook may wait before it is worth a warning.
const lateAfter = 5 * time.Minute

func (c *checkup) checkBacklog(overview wire.Overview) {
	oldestDue := time.Duration(overview.OldestDueSeconds) * time.Second
	if oldestDue > lateAfter {
		c.warn("backlog", fmt.Sprintf("the oldest due webhook has waited %v", oldestDue),
			"look in the dashboard for a destination that is down or paused; if there is none, add consumers")
	} else {
		c.ok("backlog", fmt.Sprintf("%d pending, none late", overview.Pending))
	}
}
