package doctor

import (
	"fmt"

	"github.com/dustin/go-humanize"
)

func (c *checkup) checkPacket(packet, payload int) {
	detail := fmt.Sprintf("max_allowed_packet is %s, which limits a payload to %s",
		humanize.IBytes(uint64(packet)), humanize.IBytes(uint64(payload)))
	if payload < c.cfg.MaxPayload {
		neededMiB := 2*c.cfg.MaxPayload/(1<<20) + 2 // Escaping can double a payload.
		c.warn("packet size", detail, fmt.Sprintf("set max_allowed_packet = %dM, or lower HOOKQUEUE_MAX_PAYLOAD", neededMiB))
	} else {
		c.ok("packet size", detail)
	}
}
