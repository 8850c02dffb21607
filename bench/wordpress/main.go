// Command wordpress measures what the plugin adds to saving a post, placing an order and renaming a term. One site
// serves every request, and a header decides whether the plugin is loaded, so that both sides meet the same conditions.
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
	{name: "fpm", serve: (*wp.Site).Serve},
	{name: "mod_php", serve: (*wp.Site).ServeWithApache},
	{name: "shared", shared: true, serve: (*wp.Site).Serve},
}

// A table is one kind of measurement, with lines for each setup.
type table struct {
	name, head string
	report     func(setup, io.Writer, *wp.Core) error
}

var (
	posts   = flag.Int("posts", 60, "saves: posts for each side of each line; each is published, then edited")
	orders  = flag.Int("orders", 20, "orders: orders for each side of each line")
	tagged  = flag.Int("tagged", 10_000, "renames: posts that have the term")
	renames = flag.Int("renames", 25, "renames: renames for each side of each line")
	only    = flag.String("setup", "", "only the setup of this name: fpm, mod_php or shared")
)

var tables = []table{
	{"saves", "Engine\tPublish, ms: without, with\tRatio\tEdit, ms: without, with\tRatio\tArrival, ms: median, worst", setup.reportSaves},
	{"orders", "Orders in\tPlace an order, ms: without, with\tRatio\tArrival, ms: median, worst", setup.reportOrders},
	{"renames", "Posts\tRename, ms: without, with\tRatio\tAll events arrive, s\tPeak memory of PHP, MiB", setup.reportRenames},
}

func main() {
	name := flag.String("table", "saves", "saves, renames, or orders, which needs the real WooCommerce in HQ_PLUGINS")
	flag.Parse()
	chosen := slices.IndexFunc(tables, func(t table) bool { return t.name == *name })
	setups = slices.DeleteFunc(setups, func(s setup) bool { return *only != "" && s.name != *only })
	if chosen < 0 || len(setups) == 0 || min(*posts, *orders, *tagged/10, *renames) < 1 {
		log.Fatal("give a table and a setup that exist, and counts of 1 or more (10 for -tagged); see -help")
	}
	if err := run(tables[chosen]); err != nil {
		log.Fatal(err)
	}
}

func run(t table) error {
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

	out := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	defer out.Flush()
	fmt.Fprintln(out, "Setup\t"+t.head)
	for _, s := range setups {
		if err := t.report(s, out, core); err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
	}
	return nil
}

func (s setup) reportSaves(table io.Writer, core *wp.Core) error {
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
		got, err := b.measure(*posts, state.name == "up")
		if err != nil {
			return err
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", s.name, state.name, compare(got.publish), compare(got.edit), spread(got.arrival))
	}
	return nil
}

func compare(times map[bool][]time.Duration) string {
	without, with := median(times[false]), median(times[true])
	return fmt.Sprintf("%.1f, %.1f\t%.2f", without, with, with/without)
}

func spread(times []time.Duration) string {
	if len(times) == 0 {
		return "-"
	}
	return fmt.Sprintf("%.0f, %.0f", median(times), slices.Max(times).Seconds()*1000)
}

// median is in milliseconds.
func median(times []time.Duration) float64 {
	return slices.Sorted(slices.Values(times))[len(times)/2].Seconds() * 1000
}
