package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hookqueue/hookqueue/shared/request"
	"github.com/hookqueue/hookqueue/shared/webhook"
	"github.com/hookqueue/hookqueue/shared/wire"
)

// printCurl prints the attempt with that number, or the last one for zero.
// After a retry the numbers start again, so it takes the newest match.
func (s session) printCurl(id string, number int) error {
	var w wire.Webhook
	if err := s.call("GET /v1/webhooks/"+id, nil, &w); err != nil {
		return err
	}
	slices.Reverse(w.AttemptLog)
	i := slices.IndexFunc(w.AttemptLog, func(a wire.Attempt) bool { return number == 0 || a.Number == number })
	switch {
	case len(w.AttemptLog) == 0:
		return fmt.Errorf("webhook %s has no attempt in its log; 'hookqueue show %[1]s' says why", id)
	case i < 0:
		return fmt.Errorf("webhook %s has no attempt %d; 'hookqueue show %[1]s' lists them", id, number)
	}
	a := w.AttemptLog[i]
	if a.URL == nil || a.Method == nil {
		return fmt.Errorf("no request was recorded for attempt %d of webhook %s", a.Number, id)
	}
	sent := webhook.Exchange{URL: *a.URL, Method: *a.Method, RequestHeaders: a.RequestHeaders, RequestBody: orZero(a.RequestBody)}
	command := request.Curl(sent, w.Payload)
	fmt.Fprintln(s.out, command)
	if strings.Contains(command, wire.Masked) {
		s.cmd.PrintErrf("Replace each %s with its secret.\n", wire.Masked)
	}
	if len(a.RequestHeaders) == 0 {
		s.cmd.PrintErrln("This attempt's headers were not recorded, so the command has no signature.")
	} else {
		s.cmd.PrintErrln("The command repeats the attempt's signature. A receiver that verifies signatures may reject it.")
	}
	return nil
}
