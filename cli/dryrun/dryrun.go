// Package dryrun says what `migrate` would do, and what an engine would then send. It only reads.
package dryrun

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/hookqueue/hookqueue/cli/internal/terminal"
	"github.com/hookqueue/hookqueue/shared/config"
	"github.com/hookqueue/hookqueue/shared/store"
)

// Run prints the report. With a skip of zero, no webhook is too old.
func Run(ctx context.Context, out io.Writer, cfg config.Config, skip time.Duration) error {
	db, err := store.OpenExisting(cfg)
	if errors.Is(err, fs.ErrNotExist) {
		fmt.Fprintf(out, "Dry run: nothing is changed.\n\n%s holds no store. `hookqueue migrate` would create an empty one there.\n"+
			"To look at a table in MySQL, set HOOKQUEUE_DATABASE_URL.\n", cfg.DataDir)
		return nil
	}
	if err != nil {
		return err
	}
	defer db.Close()
	if err := report(ctx, out, cfg, db, skip); err != nil {
		return fmt.Errorf("reading %s: %w", terminal.DatabaseName(cfg), err)
	}
	return nil
}

func report(ctx context.Context, out io.Writer, cfg config.Config, db *store.Store, skip time.Duration) error {
	plan, err := db.Plan(ctx)
	if err != nil {
		return err
	}
	now, err := db.Now(ctx)
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "Dry run on %s: nothing is changed.\n\n", terminal.DatabaseName(cfg))
	printSteps(out, plan)

	unsent := newTally(now)
	if err := db.EachUnsent(ctx, skip, unsent.add); err != nil {
		return err
	}
	unsent.print(out, skip > 0)
	if plan.Adopts {
		printDifferences(out, cfg)
	}
	return nil
}

func printSteps(out io.Writer, plan store.Plan) {
	if len(plan.Changes()) == 0 {
		fmt.Fprintln(out, "The tables are up to date.")
	} else {
		fmt.Fprintln(out, "Steps:")
	}
	for _, change := range plan.Changes() {
		fmt.Fprintln(out, "  -", change.Summary)
	}
	if plan.URLObstacle != "" {
		fmt.Fprintf(out, "\nurl is left as it is: %s\n", terminal.Printable(plan.URLObstacle))
	}
	if plan.BlocksCluster {
		fmt.Fprintf(out, "\nWarning: %v. Run `hookqueue migrate` at a time with little traffic.\n", store.ErrBlocksCluster)
	}
}

func printDifferences(out io.Writer, cfg config.Config) {
	fmt.Fprint(out, `
If a PHP worker sent these rows with wp_remote_post, its receivers will get a different request:
  - Content-Type becomes application/json. By default, WordPress sends application/x-www-form-urlencoded.
    A PHP receiver that reads $_POST will find it empty, and may still answer 200.
  - The body is the payload's JSON. If your worker passed an array as the body, WordPress sent form fields.
    Changing a header does not fix that: the receiver must read php://input.
  - hookqueue does not follow a redirect, such as 301 or 307, so the attempt fails. Store the final URL.
  - User-Agent becomes hookqueue/VERSION. Headers that the worker added, such as a token, are no longer sent.

To keep the old headers, set this on every consumer, with your worker's values:
  HOOKQUEUE_DEFAULT_HEADERS='{"Content-Type": "application/x-www-form-urlencoded", "User-Agent": "WordPress/6.1; https://example.com"}'
`)
	if names := slices.Sorted(maps.Keys(cfg.DefaultHeaders)); len(names) > 0 {
		fmt.Fprintf(out, "Your HOOKQUEUE_DEFAULT_HEADERS already sets %s.\n", strings.Join(names, ", "))
	}
}
