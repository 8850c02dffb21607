package cli

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"

	"github.com/dustin/go-humanize"
)

// printable writes as JSON escapes the characters that a terminal would obey rather than show.
func printable(text string) string {
	var out strings.Builder
	for _, r := range text {
		switch {
		case r == '\n':
			out.WriteString(`\n`)
		case unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp):
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

// printableLines is printable, but keeps line breaks and indentation.
func printableLines(text string) string {
	lines := strings.Split(strings.ReplaceAll(text, "\t", "  "), "\n")
	for i, line := range lines {
		lines[i] = printable(line)
	}
	return strings.Join(lines, "\n")
}

// oneLine is well-formed JSON, with the same value, on one line that a terminal only shows.
func oneLine(raw []byte) string {
	var compact bytes.Buffer
	_ = json.Compact(&compact, raw)
	return printable(compact.String())
}

func printJSON(out io.Writer, value any) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	fmt.Fprintln(out, oneLine(text.Bytes()))
}

// indented lays out JSON for reading, and leaves other text as it is.
func indented(text []byte) string {
	var out bytes.Buffer
	if json.Indent(&out, bytes.TrimSpace(text), "", "  ") != nil {
		return printableLines(string(text))
	}
	return printableLines(out.String())
}

// table aligns rows once it is flushed.
type table struct{ *tabwriter.Writer }

func newTable(out io.Writer) table { return table{tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)} }

func (t table) add(cells ...any) {
	texts := make([]string, len(cells))
	for i, cell := range cells {
		texts[i] = cmp.Or(printable(fmt.Sprint(cell)), "-")
	}
	fmt.Fprintln(t, strings.Join(texts, "\t"))
}

// field adds a named value, unless it is empty or zero.
func (t table) field(name string, value any) {
	if text := fmt.Sprint(value); text != "" && text != "0" {
		t.add(name, text)
	}
}

func clip(text string, most int) string {
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most-1]) + "…"
	}
	return text
}

// clock is a time in this machine's zone; relative adds the zone, and how far off it is.
func clock(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.Local().Format(time.DateTime)
}

func relative(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return fmt.Sprintf("%s %s (%s)", clock(t), t.Local().Format("MST"), humanize.Time(t))
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return humanize.Comma(int64(n)) + " " + noun
}
