package cli

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/hookqueue/hookqueue/cli/client"
	"github.com/hookqueue/hookqueue/cli/internal/terminal"
	"github.com/hookqueue/hookqueue/shared/batch"
	"github.com/hookqueue/hookqueue/shared/wire"
)

// rateWait is how long a tenant's rate limit takes to refill.
const rateWait = time.Second

// flush returns once every line of the batch has its result, so no later line overtakes one that waits for its tenant's rate.
func (u *upload) flush() error {
	lines := u.batch
	u.batch, u.bytes, u.due = nil, 0, nil
	for len(lines) > 0 {
		limited, wait, err := u.post(lines)
		if err != nil {
			return u.stoppedAt(lines[0], err)
		}
		u.progress.show("Accepted " + terminal.Counted(u.accepted, "line") + "…")
		lines = limited
		if len(lines) > 0 {
			if err := u.pause(max(wait, rateWait)); err != nil {
				return u.stoppedAt(lines[0], err)
			}
		}
	}
	return nil
}

// post records the lines' results. It gives back those that were over a tenant's rate, and the wait that the API asked for.
func (u *upload) post(lines []inputLine) (limited []inputLine, wait time.Duration, err error) {
	items := bytes.Join(batch.Map(lines, func(line inputLine) []byte { return line.text }), []byte(","))
	body := client.Object{u.noun + "s": json.RawMessage(slices.Concat([]byte("["), items, []byte("]")))}
	var answer wire.Results
	err = u.call("POST /v1/"+u.noun+"s/batch", body, &answer)
	problem, refused := errors.AsType[*client.ProblemError](err)
	switch {
	case refused && problem.Status == http.StatusTooManyRequests:
		return lines, problem.RetryAfter, nil
	case refused && problem.Status == http.StatusRequestEntityTooLarge && len(lines) == 1:
		u.record(lines[0].number, 0, err)
		return nil, 0, nil
	case err != nil:
		return nil, 0, err
	case len(answer.Results) != len(lines):
		return nil, 0, fmt.Errorf("got %d results for %d lines", len(answer.Results), len(lines))
	}
	for i, result := range answer.Results {
		switch {
		case result.Error == nil:
			u.record(lines[i].number, result.ID, nil)
		case result.Error.Status == http.StatusTooManyRequests:
			limited = append(limited, lines[i])
		default:
			u.record(lines[i].number, 0, &client.ProblemError{Problem: *result.Error})
		}
	}
	return limited, 0, nil
}

func (u *upload) pause(wait time.Duration) error {
	if !u.saidWhyItWaits {
		u.saidWhyItWaits = true
		u.progress.clear()
		u.cmd.PrintErrln("The tenant has reached its publish rate, so the remaining lines are sent more slowly.")
	}
	select {
	case <-time.After(wait):
		return nil
	case <-u.cmd.Context().Done():
		return u.cmd.Context().Err()
	}
}

func (u *upload) stoppedAt(line inputLine, cause error) error {
	if u.lastAccepted > line.number {
		return fmt.Errorf("stopped at line %d, though other tenants' lines up to %d were accepted: %w", line.number, u.lastAccepted, cause)
	}
	return fmt.Errorf("stopped; the engine confirmed nothing from line %d on: %w", line.number, cause)
}

func (u *upload) record(number int, id int64, refusal error) {
	result := map[string]any{"line": number, "id": id}
	if refusal == nil {
		u.accepted, u.lastAccepted = u.accepted+1, max(u.lastAccepted, number)
	} else {
		u.refused++
		result = map[string]any{"line": number, "error": refusal.Error()}
		u.progress.clear()
		u.cmd.PrintErrf("line %d: %s\n", number, terminal.Printable(refusal.Error()))
	}
	if u.json {
		u.progress.clear()
		terminal.PrintJSON(u.out, result)
	}
}
