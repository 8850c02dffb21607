package webhook

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/net/http/httpguts"
)

// Limits on what is published.
const (
	MaxKey         = 255 // bytes of an ordering key, an idempotency key or an event type
	MaxHeaders     = 32
	maxHeaderBytes = 8 << 10
	maxNesting     = 31 // the most that MariaDB stores
)

var reservedHeaders = []string{
	"host", "content-length", "transfer-encoding", "connection", "keep-alive", "proxy-connection",
	"upgrade", "te", "trailer", "expect", "webhook-id", "webhook-timestamp", "webhook-signature",
	"hookqueue-attempt", "hookqueue-event-type",
}

// CheckHeaders refuses extra headers that would break or forge the request. Its errors never quote a value.
func CheckHeaders(headers map[string]string) error {
	if len(headers) > MaxHeaders {
		return fmt.Errorf("has %d headers; send at most %d", len(headers), MaxHeaders)
	}
	size, seen := 0, map[string]bool{}
	for name, value := range headers {
		lower := strings.ToLower(name)
		size += len(name) + len(value)
		switch {
		case size > maxHeaderBytes:
			return fmt.Errorf("is over %d bytes; move the data to the payload", maxHeaderBytes)
		case !httpguts.ValidHeaderFieldName(name):
			return fmt.Errorf("has the name %q; use letters, digits and hyphens", name)
		case slices.Contains(reservedHeaders, lower):
			return fmt.Errorf("has %q, which hookqueue controls; remove it", name)
		case !httpguts.ValidHeaderFieldValue(value):
			return fmt.Errorf("has a line break or control character in the value of %q; remove it", name)
		case seen[lower]:
			return fmt.Errorf("has %q twice; keep one", lower)
		}
		seen[lower] = true
	}
	return nil
}

// IsJSON is json.Valid, several times faster.
func IsJSON(text []byte) bool {
	return jsontext.Value(text).IsValid(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
}

// CheckPayload refuses well-formed JSON that one of the databases would refuse, so that all of them accept the same.
func CheckPayload(payload []byte) error {
	if len(payload) == 0 || string(payload) == "null" {
		return errors.New(`is required; send any JSON value, such as {"user_id": 42}`)
	}
	if !utf8.Valid(payload) {
		return errors.New("is not valid UTF-8; encode it as UTF-8")
	}
	depth, quoted := 0, false
	for i := 0; i < len(payload); i++ {
		switch c := payload[i]; {
		case c == '\\':
			width := escapeWidth(payload[i:])
			if width == 0 {
				return errors.New(`has half of a surrogate pair, such as \ud83d alone; a text was probably cut inside a character, so cut it with mb_substr()`)
			}
			i += width - 1
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '{' || c == '[':
			if depth++; depth > maxNesting {
				return fmt.Errorf("is nested more than %d deep; use fewer levels of objects and lists", maxNesting)
			}
		case c == '}' || c == ']':
			depth--
		}
	}
	return nil
}

// escapeWidth is how many bytes to skip at a backslash, or zero at a lone surrogate.
func escapeWidth(s []byte) int {
	first := codeUnit(s)
	switch {
	case !utf16.IsSurrogate(first):
		return 2
	case utf16.DecodeRune(first, codeUnit(s[6:])) == utf8.RuneError:
		return 0
	default:
		return 12
	}
}

func codeUnit(s []byte) rune {
	if len(s) < 6 || s[0] != '\\' || s[1] != 'u' {
		return 0
	}
	unit, _ := strconv.ParseUint(string(s[2:6]), 16, 16)
	return rune(uint16(unit))
}
