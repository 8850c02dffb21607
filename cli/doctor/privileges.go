package doctor

import (
	"context"
	"fmt"
	"strings"

	"github.com/hookqueue/hookqueue/shared/store"
)

func (c *checkup) checkPrivileges(server store.Diagnosis) {
	switch {
	case server.ReadOnly:
		c.problem("privileges", "the server is read-only", store.ReadOnlyCure)
	case len(server.Lacking) > 0:
		user, lacking := c.cfg.MySQL.User, strings.Join(server.Lacking, ", ")
		grant := fmt.Sprintf("GRANT %s ON `%s`.* TO the account of %s, or the same on each table %swebhook_*",
			lacking, c.cfg.MySQL.DBName, user, c.cfg.TablePrefix)
		c.problem("privileges", user+" lacks "+lacking, grant)
	default:
		c.ok("privileges", "SELECT, INSERT, UPDATE and DELETE")
	}
}

// checkGrants only warns, since webhooks go out without the tables that came after the first release.
func (c *checkup) checkGrants(ctx context.Context, db *store.Store) {
	if grants, _ := db.MissingGrants(ctx); len(grants) > 0 {
		c.warn("grants", "the database user cannot use the tables of tenants, the portal or the catalogue; everything else works",
			"run `hookqueue migrate` as a user who can create tables, and then run this SQL: "+strings.Join(grants, " "))
	}
}
