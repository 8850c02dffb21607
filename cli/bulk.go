package cli

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hookqueue/hookqueue/cli/client"
	"github.com/hookqueue/hookqueue/cli/internal/terminal"
	"github.com/hookqueue/hookqueue/shared/wire"
)

// tally is the answer of any route that changes many rows, or the sum of several answers.
type tally struct {
	wire.Outcome
	Attempts *int `json:"attempts,omitempty"` // nil, like Events, unless the engine counted them
	Events   *int `json:"events,omitempty"`
}

func (t *tally) add(step tally) {
	t.Add(step.Outcome)
	if step.Attempts != nil {
		t.Attempts = new(orZero(t.Attempts) + *step.Attempts)
		t.Events = new(orZero(t.Events) + orZero(step.Events))
	}
}

// inBulk repeats a call until it has covered every row: the API stops each call after a time limit.
func (s session) inBulk(route string, body client.Object) (tally, error) {
	body = maps.Clone(body)
	var total tally
	for {
		var step tally
		if err := s.call(route, body, &step); err != nil {
			if body["cursor"] != nil {
				err = fmt.Errorf("stopped after %s: %w", terminal.Counted(total.Count, "webhook"), err)
			}
			return total, err
		}
		total.add(step)
		if step.NextCursor == "" {
			break
		}
		body["cursor"] = step.NextCursor
		s.cmd.PrintErrf("%s so far…\n", terminal.Counted(total.Count, "webhook"))
	}
	if total.Count == 0 {
		tenant, _ := body["tenant"].(string)
		return total, s.checkTenant(tenant)
	}
	return total, nil
}

// choice is the flags with which retry and cancel choose many webhooks.
type choice struct {
	fields
	dryRun *bool
}

func choiceFlags(cmd *cobra.Command) choice {
	c := choice{filterFlags(cmd), cmd.Flags().Bool("dry-run", false, "only count the webhooks that match, and change nothing")}
	c.add("max-id", "max_id", asID, "only webhooks up to this `id`; --dry-run prints the id to use")
	return c
}

// run makes the change, and prints a line such as "Cancelled 3 webhooks."
func (c choice) run(s session, route, verb, dryRunVerb string) error {
	if *c.dryRun {
		c.given["dry_run"], verb = true, dryRunVerb
	}
	total, err := s.inBulk(route, c.given)
	if err != nil {
		return err
	}
	lines := append([]string{verb + " " + terminal.Counted(total.Count, "webhook") + "."}, c.details(total)...)
	s.print(total, terminal.PrintableLines(strings.Join(lines, "\n")))
	return nil
}

func (c choice) details(t tally) (lines []string) {
	var reasons []string
	for _, reason := range slices.Sorted(maps.Keys(t.ByReason)) {
		reasons = append(reasons, fmt.Sprint(t.ByReason[reason], " ", reason))
	}
	if len(reasons) > 0 {
		lines = append(lines, "By reason: "+strings.Join(reasons, ", ")+".")
	}
	note := func(count int, format string) {
		if count > 0 {
			lines = append(lines, fmt.Sprintf(format, count))
		}
	}
	note(t.Held, "Held by a paused or disabled endpoint: %d. "+c.howToResume())
	note(t.InFlight, "Already being sent, so they may still arrive: %d.")
	note(t.SkippedCancelled, "Left out, because somebody cancelled them: %d.")
	note(t.Unsendable, "Left out, because their endpoint is deleted or their URL is invalid: %d. "+
		"To send one: hookqueue retry ID --to URL")
	if t.MaxID > 0 {
		lines = append(lines, fmt.Sprintf("To run it without including newer webhooks, replace --dry-run with --max-id %d.", t.MaxID))
	}
	return lines
}

func (c choice) howToResume() string {
	if id, given := c.given["endpoint_id"]; given {
		return fmt.Sprint("To send them: hookqueue endpoint resume ", id)
	}
	return "Find the endpoint with 'hookqueue endpoint list" + c.sameTenant() + "', then run: hookqueue endpoint resume ID"
}
