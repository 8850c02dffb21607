package cli

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/hookqueue/hookqueue/cli/internal/terminal"
)

const eraseRoute = "POST /v1/webhooks/erase"

func eraseCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "erase",
		Short: "Delete webhooks and events permanently, such as for a privacy request",
		Long: `Delete the webhooks that match the filters, in any status, with their attempts.
Also delete the events that match, and the events whose last webhook is deleted. You cannot undo this.

Without --yes, the command deletes nothing. It shows the newest 20 matches, and counts all of them.`,
		Example: `  hookqueue erase --value ana@example.com
  hookqueue erase --value ana@example.com --yes`,
		Args: arguments(0, 0),
	}
	filters := filterFlags(cmd)
	yes := cmd.Flags().Bool("yes", false, "really delete them")
	return calling(cmd, func(s session, _ []string) error {
		switch {
		case len(filters.given) == 0:
			return usageError{errors.New("give at least one filter, such as --value ana@example.com")}
		case len(filters.given) == 1 && filters.tenant() != "":
			return usageError{errors.New("give another filter with --tenant; " +
				"to delete all of a tenant's data, use 'hookqueue tenant delete'")}
		case !*yes:
			return previewErasure(s, filters)
		}
		receipt, err := s.inBulk(eraseRoute, filters.given)
		if err == nil {
			s.print(receipt, "Erased "+erasedText(receipt)+".")
		}
		return err
	})
}

func previewErasure(s session, filters fields) error {
	var preview struct {
		Items []json.RawMessage `json:"items"`
		tally
	}
	preview.Items = []json.RawMessage{}
	newest := webhookList(filters, 20)
	_, err := newest.eachPage(s, func(items []json.RawMessage, first bool) error {
		preview.Items = append(preview.Items, items...)
		if s.json {
			return nil
		}
		return newest.printRows(s.out, items, first)
	})
	if err != nil {
		return err
	}
	filters.given["dry_run"] = true
	if preview.tally, err = s.inBulk(eraseRoute, filters.given); err != nil {
		if s.json {
			terminal.PrintJSON(s.out, map[string]any{"items": preview.Items})
		}
		return fmt.Errorf("nothing was erased, and the engine could not count the matches: %w", err)
	}
	s.print(preview, "Would erase "+erasedText(preview.tally)+".")
	if preview.Count == 0 && orZero(preview.Events) == 0 {
		return errors.New("nothing was erased, because nothing matches")
	}
	return errors.New("nothing was erased; add --yes to delete everything that matches")
}

func erasedText(t tally) string {
	webhooks := terminal.Counted(t.Count, "webhook")
	if t.Attempts == nil {
		return webhooks
	}
	return fmt.Sprintf("%s, %s and %s", webhooks, terminal.Counted(*t.Attempts, "attempt"), terminal.Counted(*t.Events, "event"))
}
