package doctor

import (
	"fmt"

	"github.com/hookqueue/hookqueue/shared/wire"
)

// mostNamed keeps the report to one screen.
const mostNamed = 5

func (c *checkup) checkSetAside(overview wire.Overview) {
	const cure = "end the transaction that locks the row (see SHOW PROCESSLIST), or correct the trigger or constraint; " +
		"the engine then continues with the row automatically"
	rows := overview.SetAside
	for _, row := range rows[:min(len(rows), mostNamed)] {
		detail := fmt.Sprintf("cannot %s id %d of %swebhook_%s: %s", row.Step, row.ID, c.cfg.TablePrefix, row.Table, row.Cause)
		c.problem("set aside", detail, cure)
	}
	if len(rows) > mostNamed {
		c.problem("set aside", fmt.Sprintf("and %d more", len(rows)-mostNamed), "GET /v1/overview lists them")
	}
}
