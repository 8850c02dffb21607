package doctor

import (
	"fmt"

	"github.com/hookqueue/hookqueue/shared/wire"
)

func (c *checkup) checkDestinations(overview wire.Overview) {
	if overview.DestinationsDown > 0 {
		c.warn("destinations", fmt.Sprintf("%d down; their webhooks wait", overview.DestinationsDown),
			"the dashboard's page Destinations shows the last error of each; tell the receiver's owner")
	}
}
