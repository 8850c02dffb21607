package doctor

import (
	"context"
	"fmt"

	"github.com/hookqueue/hookqueue/shared/mail"
)

func (c *checkup) checkMail(ctx context.Context) {
	server := c.cfg.SMTP
	if server == nil {
		return
	}
	name := fmt.Sprintf("%s:%d", server.Host, server.Port)
	if err := mail.Check(ctx, c.cfg); err != nil {
		c.problem("mail", name+": "+err.Error(),
			"check the login in HOOKQUEUE_SMTP_URL. Use smtp:// for port 587, or smtps:// for 465. "+
				"For a private certificate, set HOOKQUEUE_CA_FILE. For a server without TLS, add ?starttls=false")
		return
	}
	c.ok("mail", fmt.Sprintf("%s accepts the connection; alerts come from %s", name, c.cfg.AlertFrom.Address))
	if c.cfg.PublicURL == "" {
		c.warn("mail", "alerts have no link to the dashboard", "set HOOKQUEUE_PUBLIC_URL")
	}
}
