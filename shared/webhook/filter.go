package webhook

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
)

const maxFilterBytes = 4 << 10

// Filter is a JSON object that a payload must contain. It may use operators. An empty one lets everything through.
type Filter map[string]any

// ParseFilter reads a filter; null and nothing are the empty one.
func ParseFilter(raw []byte) (Filter, error) {
	if len(raw) > maxFilterBytes {
		return nil, fmt.Errorf("is over %d bytes; name fewer fields", maxFilterBytes)
	}
	if len(raw) == 0 || string(raw) == "null" {
		return nil, nil
	}
	filter, ok := Decode(raw).(map[string]any)
	if !ok {
		return nil, errors.New(`must be a JSON object that the payload contains, such as {"data": {"post_type": "product"}}`)
	}
	if err := checkFilter(filter, nesting{}); err != nil {
		return nil, err
	}
	return filter, nil
}

// nesting is what surrounds a part of a filter.
type nesting struct{ inField, belowIn bool }

func checkFilter(want any, around nesting) error {
	list, _ := want.([]any)
	for _, item := range list {
		if err := checkFilter(item, around); err != nil {
			return err
		}
	}
	object, _ := want.(map[string]any)
	for key, wanted := range object {
		if err := checkKey(key, wanted, around); err != nil {
			return err
		}
	}
	return nil
}

func checkKey(key string, wanted any, around nesting) error {
	takes, isOperator := operands[key]
	outer, inner, dotted := strings.Cut(key, ".")
	switch {
	case isOperator && !takes.fits(wanted):
		return fmt.Errorf("has %s, which needs %s", key, takes.example)
	case key == "$in" && around.belowIn: // Each level would double the time that matching takes.
		return errors.New("has $in inside another $in; use $or in place of the outer one")
	case dotted && !around.inField: // At the top, a dot is nearly always meant as a path.
		return fmt.Errorf("has the key %q, but a dot does not make a path; nest it: {%q: {%q: …}}", key, outer, inner)
	}
	return checkFilter(wanted, nesting{inField: around.inField || !isOperator, belowIn: around.belowIn || key == "$in"})
}

// UnmarshalJSON keeps large integers exact, as ParseFilter does.
func (f *Filter) UnmarshalJSON(raw []byte) error {
	*f, _ = Decode(raw).(map[string]any)
	return nil
}

// Decode reads JSON for Matches, keeping large integers exact. It gives nil for anything else.
func Decode(raw []byte) (value any) {
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	if decoder.Decode(&value) != nil {
		return nil
	}
	return value
}

// Matches reports whether a decoded payload has every field of the filter, and every element of its arrays.
func (f Filter) Matches(payload any) bool { return len(f) == 0 || contains(payload, map[string]any(f)) }

func contains(have, want any) bool {
	switch want := want.(type) {
	case map[string]any:
		_, isObject := have.(map[string]any)
		for key, wanted := range want {
			if !meets(have, key, wanted) {
				return false
			}
		}
		return isObject || len(want) > 0
	case []any:
		array, ok := have.([]any)
		for _, wanted := range want {
			if !slices.ContainsFunc(array, func(value any) bool { return contains(value, wanted) }) {
				return false
			}
		}
		return ok
	case json.Number:
		number, ok := have.(json.Number)
		return ok && sameNumber(number, want)
	default:
		return have == want
	}
}

// missing is the value of a field that the payload does not have.
type missing struct{}

// meets applies one key of a filter: an operator, or the name of a field.
func meets(have any, key string, wanted any) bool {
	if takes, isOperator := operands[key]; isOperator && takes.fits(wanted) {
		return operate(key, have, wanted)
	}
	object, _ := have.(map[string]any)
	if value, present := object[key]; present {
		return contains(value, wanted)
	}
	return contains(missing{}, wanted)
}

// sameNumber compares integers digit by digit, and the rest by value, since MySQL rewrites 1.10 as 1.1.
func sameNumber(a, b json.Number) bool {
	if !strings.ContainsAny(string(a+b), ".eE") {
		return a == b
	}
	x, _ := a.Float64()
	y, _ := b.Float64()
	return x == y
}
