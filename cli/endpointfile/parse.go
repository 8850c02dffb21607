package endpointfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

var jsonString = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

// requoted rewrites the strings of JSON for the YAML parser, which refuses some escapes that PHP writes, such as \/.
func requoted(text []byte) []byte {
	return jsonString.ReplaceAllFunc(text, func(quoted []byte) []byte {
		var plain string
		_ = json.Unmarshal(quoted, &plain)
		return strconv.AppendQuoteToASCII(nil, plain)
	})
}

func parse(text []byte) (*yaml.Node, error) {
	for i, line := range bytes.Split(text, []byte("\n")) {
		if !utf8.Valid(line) {
			return nil, fmt.Errorf("line %d: it is not UTF-8; save the file as UTF-8", i+1)
		}
	}
	if json.Valid(text) {
		text = requoted(text)
	}
	var document yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	err := decoder.Decode(&document)
	if errors.Is(err, io.EOF) {
		return nil, errors.New("it is empty; for no endpoints, write endpoints: []")
	}
	if err == nil {
		// Only decoding finds a repeated field, and an alias that expands without end.
		err = document.Decode(new(any))
	}
	if err != nil {
		return nil, explained(err, text)
	}
	if !isAtEnd(decoder) {
		return nil, errors.New("it has more than one YAML document; put all endpoints in one list")
	}
	return document.Content[0], nil
}

// isAtEnd allows an empty last document, which is what a final --- makes.
func isAtEnd(decoder *yaml.Decoder) bool {
	var next yaml.Node
	if err := decoder.Decode(&next); err != nil {
		return errors.Is(err, io.EOF)
	}
	return next.Content[0].Tag == "!!null"
}

// commonMistakes are hard to see, and the parser's own message does not name them.
var commonMistakes = []struct {
	*regexp.Regexp
	cure string
}{
	{regexp.MustCompile("(?m)^```"), "remove the lines of ``` around the file"},
	{regexp.MustCompile(`(?m)(^ *|[:-])\x{a0}`), "replace the no-break space with a plain one"},
	{regexp.MustCompile(`(?m)^\s*//`), "remove the // comment"},
	{regexp.MustCompile(`(?m)^ *\t`), "indent YAML with spaces, not tabs"},
	{regexp.MustCompile(`(?m)(: |- |\[|, )\*(\W|$)`), "put a value that starts with * in quotes"},
	{regexp.MustCompile(`(?m)(: |- )[\[{][^"'\n]*\$\{`), "put a ${NAME} that is inside { } or [ ] in quotes"},
}

func explained(err error, text []byte) error {
	message := strings.TrimSpace(strings.TrimPrefix(strings.TrimPrefix(err.Error(), "yaml: "), "unmarshal errors:"))
	// The parser's message has no line here, and quotes what may be a secret.
	if alias, found := strings.CutPrefix(message, "unknown anchor '"); found {
		start := bytes.Index(text, []byte("*"+strings.TrimSuffix(alias, "' referenced")))
		return fmt.Errorf("line %d: a value starts with *, but no anchor has that name; put the value in quotes", lineAt(text, start))
	}
	for _, mistake := range commonMistakes {
		if found := mistake.FindIndex(text); found != nil {
			return fmt.Errorf("%s; at line %d, %s", message, lineAt(text, found[1]-1), mistake.cure)
		}
	}
	return errors.New(message)
}

func lineAt(text []byte, offset int) int { return bytes.Count(text[:max(offset, 0)], []byte("\n")) + 1 }
