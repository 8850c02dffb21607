package doctor

import (
	"cmp"
	"fmt"

	"github.com/hookqueue/hookqueue/shared/store"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

const migrateCure = "run `hookqueue migrate` at a time with little traffic"

func (c *checkup) queueTable() string { return c.cfg.TablePrefix + "webhook_queue" }

func (c *checkup) checkStorageEngine(q store.QueueDiagnosis) {
	if q.Engine != "InnoDB" {
		c.problem("tables", c.queueTable()+" is "+q.Engine+", which has no transactions", migrateCure)
	}
}

func (c *checkup) checkCharset(q store.QueueDiagnosis) {
	const narrow = "%s is %s, which cannot hold every character"
	alter := "at a time with little traffic, run: ALTER TABLE " + c.queueTable()
	switch {
	case q.PayloadCharset != "" && q.PayloadCharset != "utf8mb4":
		c.warn("charset", fmt.Sprintf(narrow, "payload", q.PayloadCharset), alter+" MODIFY payload JSON NOT NULL")
	case q.URLCharset != "utf8mb4":
		// Widening is a finding of its own, and an index may forbid it.
		modify := fmt.Sprintf(" MODIFY url VARCHAR(%d) CHARACTER SET utf8mb4 NOT NULL", min(q.URLWidth, webhook.MaxURL))
		c.warn("charset", fmt.Sprintf(narrow, "url", q.URLCharset), alter+modify)
	default:
		c.ok("charset", "utf8mb4")
	}
}

func (c *checkup) checkURLs(q store.QueueDiagnosis) {
	if q.URLWidth < webhook.MaxURL {
		c.warn("URLs", fmt.Sprintf("url holds only %d characters, and WordPress silently cuts a longer one", q.URLWidth),
			cmp.Or(q.URLObstacle, migrateCure))
	}
	if len(q.CutURLs) > 0 {
		c.warn("URLs", "the URL looks cut at 255 characters in "+someRows(q.CutURLs),
			"send each one to its complete URL: hookqueue retry ID --to URL")
	} else {
		c.ok("URLs", "no URL looks cut at 255 characters")
	}
}
