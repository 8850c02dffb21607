package main

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
)

func report(o options, machine string, columns []*column) string {
	return resultsTable(columns) + "\n" + cpuTable(columns) + "\n" + notes(o, machine, columns)
}

func resultsTable(columns []*column) string {
	rows := [][]string{{"Measure"}}
	for _, c := range columns {
		rows[0] = append(rows[0], c.title)
		if c.built != nil {
			rows[0] = append(rows[0], "built / "+c.binary)
		}
	}
	rows[0] = append(rows[0], "Must", "Goal")
	for _, f := range allFigures() {
		var cells []string
		for _, c := range columns {
			cells = append(cells, cell(c, f))
			if c.built != nil {
				cells = append(cells, ratio(c.built, c, f))
			}
		}
		if strings.Join(cells, "") != "" {
			rows = append(rows, slices.Concat([]string{f.label}, cells, []string{target(f, f.must), target(f, f.goal)}))
		}
	}
	return table(rows)
}

func cell(c *column, f *figure) string {
	value, measured := c.value(f)
	if !measured {
		return ""
	}
	text := withUnit(value, f.unit)
	if f.of != nil {
		reference, measured := c.value(f.of)
		if !measured {
			return text + " (no reference)"
		}
		value /= reference
		text += fmt.Sprintf(" (%.3f)", value)
	}
	if c.stack == mariaDB && f.must != 0 && !f.meets(value, f.must) {
		text += " **missed**"
	}
	return text
}

func ratio(built, other *column, f *figure) string {
	ours, measured := built.value(f)
	theirs, _ := other.value(f)
	if !measured || theirs == 0 {
		return ""
	}
	return fmt.Sprintf("%.3f", ours/theirs)
}

// references are the short names of the figures that others have as their target.
var references = map[*figure]string{
	ceiling: "the ceiling", drained: "the plain drain", oneConsumer: "one", withOneEndpoint: "1 endpoint",
	betweenBrowsing: "the other spells", betweenSearches: "the other spells", acceptedOfOne: "1 tenant",
}

func target(f *figure, value float64) string {
	switch {
	case value == 0:
		return ""
	case f.of != nil && f.unit == perSecond:
		return fmt.Sprintf("%g × %s", value, references[f.of])
	case f.of != nil:
		return fmt.Sprintf("≤ %g × %s", value, references[f.of])
	default:
		return strings.TrimSpace("≤ " + humanize.Commaf(value) + " " + f.unit)
	}
}

func cpuTable(columns []*column) string {
	rows := [][]string{slices.Concat([]string{"CPU µs a webhook", "Stack"}, spenders)}
	for _, c := range columns {
		for _, f := range allFigures() {
			if len(c.cpu[cost{f, "bench"}]) == 0 {
				continue
			}
			row := []string{f.label, c.title}
			for _, spender := range spenders {
				text := ""
				if samples := c.cpu[cost{f, spender}]; len(samples) > 0 {
					text = fmt.Sprintf("%.0f", percentile(samples, 50))
				}
				row = append(row, text)
			}
			rows = append(rows, row)
		}
	}
	return table(rows)
}

func notes(o options, machine string, columns []*column) string {
	count := func(n int) string { return humanize.Comma(int64(n)) }
	lines := []string{
		"Machine: " + machine + ", shared by every process. Targets are for " + mariaDB + ".",
		fmt.Sprintf("Medians of %d; memory is the highest seen. The million-row and 4 MiB measures ran once, "+
			"and the finished million is the drained one. An overview, list or search is the slowest of three requests.", o.rounds),
		fmt.Sprintf("Sizes: the ceiling and the drains %s rows, but fan-out and the drain beside a million %s; "+
			"events, publishing and ordering %s; a million is %s; %s payloads of 4 MiB; steady loads last %s.",
			count(o.rows), count(o.rows/2), count(o.rows/4), count(o.million), count(o.large), o.window),
	}
	if len(o.against) > 0 {
		lines = append(lines, "The binaries took turns on the same servers. A ratio above 1 favours the built one in a rate, "+
			"and the other elsewhere. The ceiling runs no engine, so its ratio shows the noise.")
	}
	if len(o.settings) > 0 {
		lines = append(lines, fmt.Sprint("Changed settings: ", o.settings))
	}
	for _, c := range columns {
		verdict := "every expected webhook arrived once"
		if len(c.failed) > 0 {
			verdict = "**failed, so do not trust: " + strings.Join(c.failed, ", ") + "**"
		}
		lines = append(lines, fmt.Sprintf("%s: %s; %s.", c.title, c.description, verdict))
	}
	return "- " + strings.Join(lines, "\n- ") + "\n"
}

func withUnit(value float64, unit string) string {
	number := fmt.Sprintf("%.1f", value)
	if value >= 100 || unit == "" {
		number = humanize.Comma(int64(math.Round(value)))
	}
	if unit == perSecond || unit == "" {
		return number + unit
	}
	return number + " " + unit
}

func table(rows [][]string) string {
	if len(rows) == 1 {
		return ""
	}
	var text strings.Builder
	for _, row := range slices.Insert(rows, 1, slices.Repeat([]string{"---"}, len(rows[0]))) {
		text.WriteString("| " + strings.Join(row, " | ") + " |\n")
	}
	return text.String()
}
