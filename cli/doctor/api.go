package doctor

import (
	"context"
	"errors"
	"net/http"

	"github.com/hookqueue/hookqueue/cli/client"
	"github.com/hookqueue/hookqueue/shared/wire"
)

func (c *checkup) checkAPI(ctx context.Context) {
	var overview wire.Overview
	api, err := client.New(c.cfg)
	if err == nil {
		err = api.Call(ctx, "GET /v1/overview", nil, &overview)
	}
	if problem, ok := errors.AsType[*client.ProblemError](err); ok && problem.Status == http.StatusServiceUnavailable {
		c.problem("API", api.URL().Redacted()+" answers, but cannot use its database", "the producer's log says why")
		return
	}
	if err != nil {
		c.failed("API", err, "set HOOKQUEUE_URL to a producer's address, and HOOKQUEUE_API_TOKEN to a token that can read")
		return
	}
	c.ok("API", api.URL().Redacted()+" answers, and accepts the token")
	if overview.BrokerError != "" {
		c.warn("API", "the producer cannot read the queues: "+overview.BrokerError,
			"check the producer's HOOKQUEUE_AMQP_URL, and read its log")
	}
	c.checkBacklog(overview)
	c.checkSetAside(overview)
	c.checkDestinations(overview)
}
