package api

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"

	"github.com/hookqueue/hookqueue/producer/internal/manage"
	"github.com/hookqueue/hookqueue/shared/webhook"
)

var decoding = json.JoinOptions(anyText, json.WithUnmarshalers(boundedLists),
	json.RejectUnknownMembers(true), json.MatchCaseInsensitiveNames(true), jsonv1.MatchCaseSensitiveDelimiter(true))

// decode reads one JSON object strictly. Its errors name the field, and never quote a value.
func decode(text []byte, into any) error {
	if len(bytes.TrimSpace(text)) == 0 {
		return nil
	}
	err := json.Unmarshal(text, into, decoding)
	if tooLong, ok := errors.AsType[*manage.Refusal](err); ok {
		return tooLong
	}
	if !utf8.Valid(text) && (err != nil || !isBatch(into)) {
		return newProblem(http.StatusUnprocessableEntity, "body", "is not valid UTF-8; encode it as UTF-8")
	}
	if wrong, ok := errors.AsType[*json.SemanticError](err); ok && webhook.IsJSON(text) {
		return wrongField(wrong)
	}
	if err != nil {
		return notJSON(text)
	}
	return nil
}

func wrongField(wrong *json.SemanticError) error {
	path := slices.Collect(wrong.JSONPointer.Tokens())
	if len(path) == 0 {
		return newProblem(http.StatusUnprocessableEntity, "body", "must be a JSON object, not "+articles[wrong.JSONKind])
	}
	// Only these have fields of their own. Whatever else lies deeper is part of the first field's value.
	field := cmp.Or(path[0], `""`)
	if len(path) > 1 && slices.Contains([]string{"oauth2", "tls", "signature"}, field) {
		field += "." + path[1]
	}
	if errors.Is(wrong, json.ErrUnknownName) {
		return newProblem(http.StatusUnprocessableEntity, fmt.Sprintf("%.60s", field),
			"is not a known field; the fields are "+strings.Join(fieldNames(wrong.GoType), ", "))
	}
	return newProblem(http.StatusUnprocessableEntity, field, "has "+articles[wrong.JSONKind]+" where "+kindOf(wrong.GoType)+" belongs")
}

func notJSON(text []byte) error {
	if first, err := jsontext.NewDecoder(bytes.NewReader(text), decoding).ReadValue(); err == nil && first.Kind() == '{' {
		return newProblem(http.StatusBadRequest, "body", "has more text after its JSON object; send one object, or use the batch route")
	}
	line, column, cause := webhook.SyntaxFault(text)
	return newProblem(http.StatusBadRequest, "body", fmt.Sprintf("is not valid JSON at line %d, column %d: %s", line, column, cause))
}

var articles = map[jsontext.Kind]string{
	'"': "text", '0': "a number", 't': "true or false", 'f': "true or false", '[': "a list", '{': "an object",
}

func kindOf(t reflect.Type) string {
	switch t.Kind() {
	case reflect.String:
		return "text in quotes"
	case reflect.Slice:
		return "a list"
	case reflect.Int, reflect.Int32, reflect.Int64:
		return "a whole number"
	case reflect.Float64:
		return "a number"
	case reflect.Bool:
		return "true or false"
	default:
		return "an object"
	}
}

func fieldNames(t reflect.Type) (names []string) {
	for _, field := range reflect.VisibleFields(t) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" {
			names = append(names, name)
		}
	}
	return names
}
