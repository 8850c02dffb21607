package webhook

import (
	"bytes"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"unicode/utf8"
)

// jsonMistakes are the usual ones. Each is known by the text that starts at the first wrong byte.
var jsonMistakes = []struct {
	at    *regexp.Regexp
	cause string
}{
	{regexp.MustCompile(`^(/[/*]|#)`), "JSON has no comments; remove this one"},
	{regexp.MustCompile("^```"), "this is a Markdown fence; remove it"},
	{regexp.MustCompile(`^['‘’“”]`), `names and strings need straight double quotes (")`},
	{regexp.MustCompile(`^(NaN|Infinity)`), "JSON has no NaN or Infinity; write null"},
	{regexp.MustCompile(`^(True|False|None|NULL)\b`), "write true, false and null in lowercase"},
	{regexp.MustCompile(`^[\r\n\t]`), `a string has no closing quote, or has a line break or tab; write those as \n and \t`},
	{regexp.MustCompile(`^[\p{Zs}\p{Cf}]`), "there is a wrong space, perhaps a no-break or invisible one; remove it"},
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
	return line, column, jsonMistake(before, rest)
}

func jsonMistake(before, rest []byte) string {
	for _, s := range jsonMistakes {
		if s.at.Match(rest[:min(len(rest), 10)]) {
			return s.cause
		}
	}
	switch {
	case bytes.HasSuffix(bytes.TrimSpace(before), []byte(",")) && (rest[0] == '}' || rest[0] == ']'):
		return "a comma comes before the closing bracket; remove it"
	case json.Valid(before):
		return "there is more text after the JSON value; remove it"
	default:
		return "check the quotes, commas and brackets there"
	}
}

// position is that of the character that follows a text.
func position(before []byte) (line, column int) {
	return 1 + bytes.Count(before, []byte("\n")), 1 + utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:])
}
