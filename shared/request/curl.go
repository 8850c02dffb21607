package request

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"unicode"

	"github.com/hookqueue/hookqueue/shared/webhook"
)

// Curl writes a recorded request as a command for a POSIX shell. Secrets stay as Mask.
// The payload is the body, unless the request had another.
func Curl(sent webhook.Exchange, payload []byte) string {
	method := cmp.Or(sent.Method, http.MethodPost)
	lines := []string{"curl --globoff --request " + shellWord(method) + " --url " + shellWord(sent.URL)}
	body := sent.RequestBody
	if body == "" && method != http.MethodGet {
		body = string(payload)
	}
	headers := sent.RequestHeaders
	if len(headers) == 0 && body != "" { // A plain success records none.
		headers = map[string]string{"Content-Type": "application/json"}
	}
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		if !strings.EqualFold(name, "Content-Length") {
			lines = append(lines, "--header "+shellWord(name+": "+headers[name]))
		}
	}
	if body != "" {
		lines = append(lines, "--data-raw "+shellWord(body)) // The other --data options read a file after an @.
	}
	return strings.Join(lines, " \\\n  ")
}

// shellWord quotes text as one word. What a terminal would obey is left for printf to write.
func shellWord(text string) string {
	var word strings.Builder
	for _, r := range text {
		switch {
		case r == '\'':
			word.WriteString(`'\''`)
		case r != '\n' && unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp):
			word.WriteString(`'"$(printf '` + octal(string(r)) + `')"'`)
		default:
			word.WriteRune(r)
		}
	}
	return "'" + word.String() + "'"
}

func octal(text string) string {
	var escapes []byte
	for _, b := range []byte(text) {
		escapes = fmt.Appendf(escapes, `\%03o`, b)
	}
	return string(escapes)
}
