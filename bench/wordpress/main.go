// Command wordpress measures what the plugin adds to saving a post and to renaming a term. One site serves
// every request, and a header decides whether the plugin is loaded, so that both sides meet the same conditions.
package main

import (
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"slices"
	"syscall"
	"text/tabwriter"
	"time"

	"github.com/hookqueue/hookqueue/test/rig"
	"github.com/hookqueue/hookqueue/test/wordpress/wp"
)

// A setup is one way of running the plugin.
type setup struct {
	name   string
	shared bool
	serve  func(*wp.Site) error
}

var setups = []setup{
	{name: "endpoint", serve: (*wp.Site).Serve},
	{name: "endpoint, by a request of its own", serve: (*wp.Site).ServeWithApache},
	{name: "shared database", shared: true, serve: (*wp.Site).Serve},
}

func main() {
	posts := flag.Int("posts", 200, "posts for each side of each line; each is published, then edited")
	tagged := flag.Int("tagged", 10_000, "posts that have the term which is renamed")
	renames := flag.Int("renames", 100, "renames for each side of each line")
	flag.Parse()
	if min(*posts, *tagged, *renames) < 0 {
		log.Fatal("a count cannot be negative; -posts 0 and -renames 0 leave a table out")
	}
	if err := run(*posts, *tagged, *renames); err != nil {
		log.Fatal(err)
	}
}

func run(posts, tagged, renames int) error {
	mysql, err := rig.StartMariaDB()
	if err != nil {
		return err
	}
	defer mysql.Close()
	core, err := wp.NewCore(mysql)
	if err != nil {
		return err
	}
	defer core.Close()

	if posts > 0 {
		const head = "Engine\tPublish, ms: without, with\tRatio\tEdit, ms: without, with\tRatio\tArrival, ms: median, worst"
		if err := printTable(head, func(s setup, table io.Writer) error { return s.reportSaves(table, core, posts) }); err != nil {
			return err
		}
	}
	if renames > 0 {
		const head = "Posts\tRename, ms: without, with\tRatio\tAll events arrive, s\tPeak memory of PHP, MiB"
		return printTable(head, func(s setup, table io.Writer) error { return s.reportRenames(table, core, tagged, renames) })
	}
	return nil
}

func printTable(head string, report func(setup, io.Writer) error) error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	defer table.Flush()
	fmt.Fprintln(table, "Handed over by\t"+head)
	for _, s := range setups {
		if err := report(s, table); err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
	}
	return nil
}

func (s setup) reportSaves(table io.Writer, core *wp.Core, posts int) error {
	b := &blog{}
	defer b.close()
	if err := b.open(core, s); err != nil {
		return err
	}
	const warmUp = 10
	if _, err := b.measure(warmUp, true); err != nil {
		return err
	}
	for _, state := range []struct {
		name  string
		enter func()
	}{
		{"up", func() {}},
		{"hanging", func() { b.engine.Signal(syscall.SIGSTOP) }},
		{"down", b.engine.Kill},
	} {
		log.Printf("%s, engine %s", s.name, state.name)
		state.enter()
		got, err := b.measure(posts, state.name == "up")
		if err != nil {
			return err
		}
		arrival := "-"
		if len(got.arrival) > 0 {
			arrival = fmt.Sprintf("%.0f, %.0f", median(got.arrival), slices.Max(got.arrival).Seconds()*1000)
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", s.name, state.name, compare(got.publish), compare(got.edit), arrival)
	}
	return nil
}

func compare(times map[bool][]time.Duration) string {
	without, with := median(times[false]), median(times[true])
	return fmt.Sprintf("%.1f, %.1f\t%.2f", without, with, with/without)
}

// median is in milliseconds.
func median(times []time.Duration) float64 {
	return slices.Sorted(slices.Values(times))[len(times)/2].Seconds() * 1000
}
