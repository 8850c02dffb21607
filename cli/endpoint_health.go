package cli

import (
	"cmp"
	"fmt"

	"github.com/hookqueue/hookqueue/cli/client"
	"github.com/hookqueue/hookqueue/cli/internal/terminal"
	"github.com/hookqueue/hookqueue/shared/wire"
)

// healthWord is empty if the health only repeats the status, or if the engine is too old to report it.
func (e endpointView) healthWord() string {
	if e.Health.State == string(e.Status) {
		return ""
	}
	return e.Health.State
}

func (e endpointView) healthText() string {
	word := e.healthWord()
	switch since := cmp.Or(e.Health.DownSince, e.Health.FailingSince); {
	case word == "untried":
		return "not tried yet"
	case word != "" && since != nil:
		return word + " since " + terminal.Relative(*since)
	default:
		return word
	}
}

func (e endpointView) lastError() string {
	if e.Health.State == "up" {
		return ""
	}
	return orZero(e.Health.LastError)
}

func (s session) printStatus(e endpointView) {
	fmt.Fprintf(s.out, "Endpoint %d is %s.\n", e.ID, terminal.Printable(string(e.Status)))
}

func (s session) printPaused(e endpointView) {
	s.printStatus(e)
	fmt.Fprintf(s.out, "Its webhooks wait. To send them: hookqueue endpoint resume %d\n", e.ID)
}

func (s session) printResumed(e endpointView) {
	s.printStatus(e)
	if health := e.healthText(); health != "" {
		fmt.Fprintln(s.out, "Health:", terminal.Printable(health))
	}
	if last := e.lastError(); last != "" {
		fmt.Fprintln(s.out, "Last error:", terminal.Printable(last))
	}
	if e.Health.State != "" { // An engine that is too old to report health has no dry run either.
		s.printStillFailed(e.ID)
	}
}

func (s session) printStillFailed(endpointID int64) {
	dryRun := client.Object{"endpoint_id": endpointID, "skip_cancelled": true, "dry_run": true}
	failed, err := s.inBulk("POST /v1/webhooks/retry", dryRun)
	switch {
	case err != nil:
		s.cmd.PrintErrln("Its failed webhooks could not be counted:", terminal.Printable(err.Error()))
	case failed.Count > 0:
		fmt.Fprintf(s.out, "Still failed: %s. To send them: hookqueue retry --endpoint %d --skip-cancelled\n",
			terminal.Counted(failed.Count, "webhook"), endpointID)
	}
}

// printQueued follows a test or an example with its verdict, since the receipt does not say whether it must wait.
func (s session) printQueued(receipt wire.Receipt) {
	accepted("webhook")(s.out, receipt)
	var w wire.Webhook
	if s.call(fmt.Sprint("GET /v1/webhooks/", receipt.ID), nil, &w) == nil {
		printVerdict(s.out, w)
	}
}
