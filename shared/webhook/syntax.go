package webhook

import (
	"bytes"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"unicode/utf8"
)

// slips are the usual reasons, told by the text from the first wrong byte on.
var slips = []struct {
	at    *regexp.Regexp
	cause string
}{
	{regexp.MustCompile(`^(/[/*]|#)`), "JSON has no comments; remove this one"},
	{regexp.MustCompile("^```"), "this is a Markdown fence; remove it"},
	{regexp.MustCompile(`^['‘’“”]`), `names and texts need straight double quotes (")`},
	{regexp.MustCompile(`^(NaN|Infinity)`), "JSON has no NaN or Infinity; write null"},
	{regexp.MustCompile(`^(True|False|None|NULL)\b`), "write true, false and null in small letters"},
	{regexp.MustCompile(`^[\r\n\t]`), `a text lacks its closing quote, or holds a line break or tab that must be written \n or \t`},
	{regexp.MustCompile(`^[\p{Zs}\p{Cf}]`), "a space, perhaps a no-break or invisible one, is out of place; remove it"},
}

// SyntaxFault says where a text stops being JSON, and why, without quoting it. The cause is empty for JSON.
func SyntaxFault(text []byte) (line, column int, cause string) {
	if json.Valid(text) {
		return 0, 0, ""
	}
	// A NUL is wrong everywhere, so a text that only lacks its end fails right there.
	syntax, _ := errors.AsType[*json.SyntaxError](json.Unmarshal(slices.Concat(text, []byte{0}), new(json.RawMessage)))
	if syntax.Offset > int64(len(text)) {
		line, column = position(bytes.TrimRight(text, " \t\r\n"))
		return line, column, "it ends too soon; a closing quote or bracket is missing"
	}
	before, rest := text[:syntax.Offset-1], text[syntax.Offset-1:]
	line, column = position(before)
	return line, column, slip(before, rest)
}

func slip(before, rest []byte) string {
	for _, s := range slips {
		if s.at.Match(rest[:min(len(rest), 10)]) {
			return s.cause
		}
	}
	switch {
	case bytes.HasSuffix(bytes.TrimSpace(before), []byte(",")) && (rest[0] == '}' || rest[0] == ']'):
		return "a comma comes before the closing bracket; remove it"
	case json.Valid(before):
		return "more follows the end of the value"
	default:
		return "check the quotes, commas and brackets there"
	}
}

// position is that of the character that follows a text.
func position(before []byte) (line, column int) {
	return 1 + bytes.Count(before, []byte("\n")), 1 + utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:])
}
