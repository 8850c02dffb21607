package webhook

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/unicode/norm"
)

// Value is what somebody looks for in payloads without knowing where it is, such as an order number or an e-mail address.
type Value string

// ParseValue drops what comes along when a value is copied from a page or a spreadsheet, and writes accents in one way.
func ParseValue(text string) Value { return Value(norm.NFC.String(strings.TrimFunc(text, invisible))) }

// In reports whether a payload has the whole value at any path: as a text in any letter case, or as a number.
// It also looks into a text that is JSON itself, as WordPress's custom fields often are. A field's name is no value.
func (v Value) In(payload []byte) bool {
	isNumber := plainNumber.MatchString(string(v))
	decoder := jsontext.NewDecoder(bytes.NewBuffer(payload), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	for {
		token, err := decoder.ReadToken()
		if err != nil {
			return false
		}
		within, place := decoder.StackIndex(decoder.StackDepth())
		switch kind := token.Kind(); {
		case kind == '"' && within == '{' && place%2 == 1: // It is a field's name.
		case kind == '"' || kind == 't' || kind == 'f':
			if v.inText(string(ParseValue(token.String())), isNumber) {
				return true
			}
		case kind == '0' && isNumber && sameNumber(json.Number(token.String()), json.Number(v)):
			return true
		}
	}
}

func (v Value) inText(text string, isNumber bool) bool {
	switch {
	case strings.EqualFold(text, string(v)):
		return true
	case isNumber && withoutTrailingZeros(text) == withoutTrailingZeros(string(v)): // WooCommerce writes a price in quotes.
		return true
	default:
		return strings.IndexAny(text, "{[") == 0 && IsJSON([]byte(text)) && v.In([]byte(text))
	}
}

// withoutTrailingZeros turns 19.90 into 19.9, and 20.00 into 20. It changes no other kind of text.
func withoutTrailingZeros(text string) string {
	if !strings.Contains(text, ".") || !plainNumber.MatchString(text) {
		return text
	}
	return strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
}

var (
	plainNumber = regexp.MustCompile(`^-?\d+(\.\d+)?$`)
	// neverEscaped is what every JSON writer leaves as it is. Writers differ on accents, slashes, quotes and signs such as + and &.
	neverEscaped = regexp.MustCompile(`[A-Za-z0-9@. -]+`)
)

// Clue is a text that every payload with the value has in its JSON, in some letter case. It may be empty.
// The database can look for it much faster than it can read the JSON.
func (v Value) Clue() (longest string) {
	for _, run := range neverEscaped.FindAllString(withoutTrailingZeros(string(v)), -1) {
		if len(run) > len(longest) {
			longest = run
		}
	}
	return longest
}
