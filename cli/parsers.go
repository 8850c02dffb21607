package cli

import (
	"encoding/json"
	"errors"
	"maps"
	"math"
	"strconv"
	"strings"
)

// once refuses a repeated flag, which would silently drop the first value.
func once[T any](parse func(string) (T, error)) fieldParser {
	return func(text string, soFar any) (any, error) {
		if soFar != nil {
			return nil, errors.New("it can be given only once")
		}
		return parse(text)
	}
}

var (
	asText = once(func(text string) (string, error) { return text, nil })

	// An empty filter would match everything, and is usually a shell variable that was not set.
	asFilledText = once(func(text string) (string, error) {
		text = strings.TrimSpace(text)
		if text == "" {
			return "", errors.New("it is empty; give a value, or remove the flag")
		}
		return text, nil
	})

	asID = once(func(text string) (json.Number, error) {
		id, err := parseID(text)
		return json.Number(id), err
	})

	asStatusCode = once(func(text string) (json.Number, error) {
		code, err := strconv.Atoi(strings.TrimSpace(text))
		if err != nil || code < 100 || code > 999 {
			return "", errors.New("it must be an HTTP status, such as 500")
		}
		return json.Number(strconv.Itoa(code)), nil
	})

	asNumber = once(func(text string) (float64, error) {
		number, err := strconv.ParseFloat(text, 64)
		if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
			return 0, errors.New("it must be a number, such as 10")
		}
		return number, nil
	})

	asJSON = once(func(text string) (json.RawMessage, error) {
		if !json.Valid([]byte(text)) {
			return nil, errors.New(`it must be JSON, in single quotes for the shell, such as '{"plan": "pro"}'`)
		}
		return json.RawMessage(text), nil
	})

	asList = listOf(func(word string) (string, error) { return word, nil })

	asStatusCodes = listOf(func(word string) (int, error) {
		code, err := strconv.Atoi(word)
		if err != nil {
			return 0, errors.New("it must be HTTP statuses separated by commas, such as 400,422")
		}
		return code, nil
	})

	asHeaders = pairsOf(cutHeader, "'Name: value'")
	asParams  = pairsOf(cutParam, "name=value, such as audience=https://api.example.com")
)

// listOf reads values separated by commas. A repeated flag adds to the list, and an empty text gives the empty list.
func listOf[T any](parse func(string) (T, error)) fieldParser {
	return func(text string, soFar any) (any, error) {
		earlier, _ := soFar.([]T)
		list := append([]T{}, earlier...)
		for word := range strings.FieldsSeq(strings.ReplaceAll(text, ",", " ")) {
			value, err := parse(word)
			if err != nil {
				return nil, err
			}
			list = append(list, value)
		}
		return list, nil
	}
}

// pairsOf reads one name and its value. A repeated flag adds to the map, and an empty text adds nothing.
func pairsOf(cut func(string) (name, value string, found bool), form string) fieldParser {
	return func(text string, soFar any) (any, error) {
		earlier, _ := soFar.(map[string]string)
		pairs := map[string]string{}
		maps.Copy(pairs, earlier)
		if name, value, found := cut(text); found {
			pairs[name] = value
		} else if text != "" {
			return nil, errors.New("it must be " + form)
		}
		return pairs, nil
	}
}

func cutHeader(text string) (name, value string, found bool) {
	name, value, found = strings.Cut(text, ":")
	return strings.TrimSpace(name), strings.TrimSpace(value), found
}

func cutParam(text string) (name, value string, found bool) { return strings.Cut(text, "=") }

func asConditions(text string, soFar any) (any, error) {
	if path, _, ok := strings.Cut(text, "="); !ok || path == "" {
		return nil, errors.New("it must be path=value, such as data.user_id=42")
	}
	list, _ := soFar.([]string)
	return append(list, text), nil
}
