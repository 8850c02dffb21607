package doctor

import (
	"context"

	"github.com/hookqueue/hookqueue/shared/store"
)

// checkTables gets an empty diagnosis for the embedded database, which has no server.
func (c *checkup) checkTables(ctx context.Context, db *store.Store, server store.Diagnosis) {
	if err := db.Load(ctx); err != nil {
		if !store.NeedsMigrating(err) || c.checkAdoption(ctx, db) {
			c.explainUnloaded(err)
		}
		return
	}
	c.ok("tables", c.cfg.TablePrefix+"webhook_* are up to date")
	if c.cfg.MySQL != nil {
		c.checkPacket(server.Packet, db.Limits().Payload)
	}
	c.checkGrants(ctx, db)
	c.hasTables = true
	c.checkProcesses(ctx, db)
}

func (c *checkup) explainUnloaded(err error) {
	if store.NeedsMigrating(err) {
		c.problem("tables", c.cfg.TablePrefix+"webhook_* are missing or out of date",
			"start a producer, or run `hookqueue migrate`; "+
				"if a producer is running, check that this command has the same HOOKQUEUE_TABLE_PREFIX")
	} else {
		c.failed("tables", err, "correct it, and run this again")
	}
}
