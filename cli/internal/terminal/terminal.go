// Package terminal formats values for people. It escapes control characters, so that no payload or response can drive the terminal.
package terminal

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode"
)

// Printable writes as JSON escapes the characters that a terminal would obey rather than show.
func Printable(text string) string {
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

// PrintableLines is Printable, but keeps line breaks and indentation.
func PrintableLines(text string) string {
	lines := strings.Split(strings.ReplaceAll(text, "\t", "  "), "\n")
	for i, line := range lines {
		lines[i] = Printable(line)
	}
	return strings.Join(lines, "\n")
}

// OneLine is well-formed JSON, with the same value, on one line that a terminal only shows.
func OneLine(raw []byte) string {
	var compact bytes.Buffer
	_ = json.Compact(&compact, raw)
	return Printable(compact.String())
}

func PrintJSON(out io.Writer, value any) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	fmt.Fprintln(out, OneLine(text.Bytes()))
}

// Indented lays out JSON for reading, and leaves other text as it is.
func Indented(text []byte) string {
	var out bytes.Buffer
	if json.Indent(&out, bytes.TrimSpace(text), "", "  ") != nil {
		return PrintableLines(string(text))
	}
	return PrintableLines(out.String())
}
